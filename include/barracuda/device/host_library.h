/* host_library.h - what device code gets from <iostream>, <vector> and the other host-only headers of C++. */
#pragma once
#include <errno.h>
#include <stdint.h>

/* host_library.h - what device code gets from <iostream>, <vector> and the other host-only headers of C++. */
#pragma once
#include <errno.h>
#include <stdint.h>

#include <barracuda/device/function_objects.h>
#include <barracuda/device/opaque.h>
#include <barracuda/device/range_access.h>

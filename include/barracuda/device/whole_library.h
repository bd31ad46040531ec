/* whole_library.h - the same, for the host-only headers that also include <tuple> or <algorithm>. */
#pragma once
#include <barracuda/device/host_library.h>
#include <float.h>
#include <functional>

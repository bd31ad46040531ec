/* device_double_functions.h - kept for programs that include it. A CUDA file has its contents without any include. */
#pragma once
#include "driver_types.h"
#include "vector_types.h"

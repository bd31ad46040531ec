#pragma once
#include "guarded.h"
int once = __INCLUDE_LEVEL__;

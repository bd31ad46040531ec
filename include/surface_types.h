/* surface_types.h - part of texture_types.h. */
#include "texture_types.h"

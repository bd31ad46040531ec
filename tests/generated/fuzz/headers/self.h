#if __INCLUDE_LEVEL__ < DEPTH
#include "self.h"
#endif
BODY

/* Another name for cusparse.h. */
#include "cusparse.h"

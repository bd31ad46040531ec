/* refused.h - tells a user whose header is missing that it belongs to a library which barracuda does not provide. */
#ifndef BARRACUDA_DRIVER_REFUSED_H
#define BARRACUDA_DRIVER_REFUSED_H
#include "driver/driver.h"

/* After device code failed to preprocess: looks at the #include lines of the files that were read. */
void refused_explain_sources(Driver *driver);
/* After host code did: looks at a make rule, which lists a missing header as it was written. */
void refused_explain_rule(Driver *driver, const char *rule);
#endif

/* study.h - the passes as the user names them. */
#ifndef BARRACUDA_DRIVER_STUDY_H
#define BARRACUDA_DRIVER_STUDY_H
#include "driver/driver.h"

/* Prints each pass once, with its summary. */
void study_list_passes(Driver *driver);
/* Whether the passes that the options name exist, and can do what is asked of them. Reports those that cannot. */
bool study_check_options(Driver *driver);
#endif

/* plan.h - what -v and --dryrun print. CMake and other tools learn the toolkit's folders from these lines. */
#ifndef BARRACUDA_DRIVER_PLAN_H
#define BARRACUDA_DRIVER_PLAN_H
#include "driver/driver.h"

void plan_print_settings(Driver *driver);
/* The steps that a run would take. It reads no input and writes no file. */
void plan_print_steps(Driver *driver);
#endif

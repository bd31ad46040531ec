/* program.h - the actions that nvcc has: preprocessing, objects, libraries and whole programs. */
#ifndef BARRACUDA_DRIVER_PROGRAM_H
#define BARRACUDA_DRIVER_PROGRAM_H
#include "driver/driver.h"

/* What the object made of one input is called, and what the one output of them all is. */
const char *program_object_name(const Driver *driver, const char *input);
const char *program_output_name(const Driver *driver);
void program_run_action(Driver *driver);
#endif

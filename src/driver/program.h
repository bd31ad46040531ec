/* program.h - the actions that nvcc has: preprocessing, objects, libraries and whole programs. */
#ifndef BARRACUDA_DRIVER_PROGRAM_H
#define BARRACUDA_DRIVER_PROGRAM_H
#include "driver/driver.h"

/* For -v: where the installation is, in the form that CMake reads from nvcc. */
void program_print_settings(Driver *driver);
void program_run_action(Driver *driver);
#endif

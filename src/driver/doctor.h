/* doctor.h - --doctor: what this machine has and lacks, how to get the rest, and whether a kernel gives right answers.
 */
#ifndef BARRACUDA_DRIVER_DOCTOR_H
#define BARRACUDA_DRIVER_DOCTOR_H
#include "driver/driver.h"

/* A missing GPU is no failure, since the simulator stands in. A test that fails sets the exit status. */
void doctor_run(Driver *driver);
#endif

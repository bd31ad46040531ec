/* query.h - the questions that people and build files ask of the compiler, which need no input. */
#ifndef BARRACUDA_DRIVER_QUERY_H
#define BARRACUDA_DRIVER_QUERY_H
#include "driver/driver.h"

/* If the command line is such a question, answers it and returns true. */
bool query_answer(Driver *driver);
#endif

/* machine.h - what the compiler learns from the machine that it runs on. */
#ifndef BARRACUDA_DRIVER_MACHINE_H
#define BARRACUDA_DRIVER_MACHINE_H
#include "base/arena.h"

/* The installation: the folder that holds this program's bin/, and lib/ and include/ beside it. */
const char *machine_root(Arena *arena, const char *program);
/* The folder in it that is shaped like a CUDA toolkit; see toolkit.sh. */
const char *machine_toolkit(Arena *arena, const char *program);
double machine_seconds(void);
#endif

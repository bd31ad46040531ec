/* machine.h - what the compiler learns from the machine that it runs on. */
#ifndef BARRACUDA_DRIVER_MACHINE_H
#define BARRACUDA_DRIVER_MACHINE_H
#include "base/arena.h"
#include "target/isa/processor.h"

/* Where the kernel's driver lists the GPUs. */
#define MACHINE_TOPOLOGY "/sys/class/kfd/kfd/topology/nodes"

/* The first GPU there that we compile for, or NULL. */
const Processor *machine_processor(Arena *arena, const char *topology);
/* The installation: the folder that holds this program's bin/, and lib/ and include/ beside it. */
const char *machine_root(Arena *arena, const char *program);
double machine_seconds(void);
#endif

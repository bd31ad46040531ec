#include "driver/machine.h"
#include "base/file.h"

#include <stdlib.h>
#include <time.h>

const char *machine_root(Arena *arena, const char *program)
{
    char *real = realpath("/proc/self/exe", NULL);
    if (!real)
        real = realpath(program, NULL);
    const char *root = path_folder(arena, path_folder(arena, real ? real : program));
    free(real);
    return root;
}

double machine_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

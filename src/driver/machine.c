/* machine.c - where barracuda is installed, and the time. */
#include "driver/machine.h"
#include "base/file.h"

#include <stdlib.h>
#include <time.h>

#define TOOLKIT_FOLDER "toolkit"

const char *machine_root(Arena *arena, const char *program)
{
    char *real = realpath("/proc/self/exe", NULL);
    if (!real)
        real = realpath(program, NULL);
    const char *root = path_folder(arena, path_folder(arena, real ? real : program));
    bool is_in_toolkit = !strcmp(path_name(real ? real : program), "nvcc") && !strcmp(path_name(root), TOOLKIT_FOLDER);
    free(real);
    return is_in_toolkit ? path_folder(arena, root) : root;
}

const char *machine_toolkit(Arena *arena, const char *program)
{
    return path_join(arena, machine_root(arena, program), TOOLKIT_FOLDER);
}

double machine_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

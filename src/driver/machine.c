#include "driver/machine.h"
#include "base/file.h"

#include <stdlib.h>
#include <time.h>

enum { MOST_NODES = 64 };

const Processor *machine_processor(Arena *arena, const char *topology)
{
    static const char label[] = "gfx_target_version ";
    /* A container may be denied some nodes, so one that cannot be read does not end the search. */
    for (unsigned node = 0; node < MOST_NODES; node++) {
        const char *properties = file_read(arena, arena_printf(arena, "%s/%u/properties", topology, node), NULL);
        if (!properties && !node)
            break;
        const char *field = properties ? strstr(properties, label) : NULL;
        unsigned long version = field ? strtoul(field + strlen(label), NULL, 10) : 0;
        const char *name = arena_printf(arena, "gfx%lu%lx%lx", version / 10000, version / 100 % 100, version % 100);
        if (processor_named(name))
            return processor_named(name);
    }
    return NULL;
}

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

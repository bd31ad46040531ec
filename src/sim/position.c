#include "sim/position.h"

#include <inttypes.h>

void position_name(const Monitor *monitor, uint64_t pc, char name[POSITION_BYTES])
{
    const Image *image = monitor_image_at(monitor, pc);
    snprintf(name, POSITION_BYTES, "0x%" PRIx64, image ? pc - image->base : pc);
    for (uint32_t i = 0; image && i < image->object->definition_count; i++) {
        const HsacoDefinition *function = &image->object->definitions[i];
        uint64_t offset = pc - image->base - function->address;
        if (function->is_function && offset < function->size)
            snprintf(name, POSITION_BYTES, "%.300s+0x%" PRIx64, function->name, offset);
    }
}

bool position_print(const Monitor *monitor, uint64_t pc, FILE *out)
{
    char name[POSITION_BYTES];
    position_name(monitor, pc, name);
    fprintf(out, "    at %s\n", name);
    return false;
}

void position_kernel_name(const Launch *launch, char name[POSITION_BYTES])
{
    const HsacoKernel *kernel = launch_kernel(launch);
    snprintf(name, POSITION_BYTES, "%s", kernel ? kernel->name : "without a name");
}

/* topology.c - each node has a file of properties, with lines such as "gfx_target_version 110001". */
#include "target/isa/topology.h"

#include <stdio.h>
#include <stdlib.h>

static const Processor *processor_numbered(unsigned long major, unsigned long minor, unsigned long stepping)
{
    char name[64];
    snprintf(name, sizeof name, "gfx%lu%lx%lx", major, minor, stepping);
    return processor_named(name);
}

/* The variable has the form 11.0.0. */
static const Processor *processor_for(unsigned long version)
{
    char *text = getenv("HSA_OVERRIDE_GFX_VERSION");
    unsigned long parts[] = {version / 10000, version / 100 % 100, version % 100};
    for (size_t i = 0; version && text && *text && i < COUNT_OF(parts); i++) {
        parts[i] = strtoul(text, &text, 10);
        text += *text == '.';
    }
    return processor_numbered(parts[0], parts[1], parts[2]);
}

static ListedGpu read_node(FILE *file)
{
    static const char *const labels[] = {"gfx_target_version ", "simd_count ", "drm_render_minor "};
    unsigned long values[COUNT_OF(labels)] = {0};
    char line[128];
    while (fgets(line, sizeof line, file))
        for (size_t i = 0; i < COUNT_OF(labels); i++)
            if (!strncmp(line, labels[i], strlen(labels[i])))
                values[i] = strtoul(line + strlen(labels[i]), NULL, 10);
    return (ListedGpu){processor_for(values[0]), (unsigned)values[1] / (SIMDS_PER_WGP / 2), (unsigned)values[2]};
}

Topology topology_read(const char *folder)
{
    Topology topology = {.count = 0};
    /* A container may be denied some nodes, so one that cannot be read does not end the search. */
    for (unsigned node = 0; node < TOPOLOGY_NODES; node++) {
        char path[512];
        snprintf(path, sizeof path, "%s/%u/properties", folder, node);
        FILE *file = fopen(path, "re");
        if (!file && !node)
            break;
        if (!file)
            continue;
        ListedGpu gpu = read_node(file);
        fclose(file);
        if (!gpu.processor)
            continue;
        unsigned place = topology.count++;
        for (; place && topology.gpus[place - 1].compute_units < gpu.compute_units; place--)
            topology.gpus[place] = topology.gpus[place - 1];
        topology.gpus[place] = gpu;
    }
    return topology;
}

/* processor.c - finds a processor, and works out how many waves and blocks fit on it. */
#include "target/isa/processor.h"

static const Processor processors[] = {
#define PROCESSOR(...) {__VA_ARGS__},
#include "isa/processors.def"
#undef PROCESSOR
};

const Processor *processor_at(size_t index)
{
    return index < COUNT_OF(processors) ? &processors[index] : NULL;
}

const Processor *processor_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (!strcmp(processors[i].name, name))
            return &processors[i];
    return NULL;
}

const Processor *processor_with_elf_flags(uint32_t flags)
{
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (processors[i].elf_flags == flags)
            return &processors[i];
    return NULL;
}

uint32_t processor_waves_for_vgprs(const Processor *processor, uint32_t vgprs)
{
    uint32_t allocated = (uint32_t)align_up(MAX(vgprs, 1), processor->vgpr_granule);
    return MIN(processor->vgprs_per_simd / allocated, MAX_WAVES_PER_SIMD);
}

uint32_t processor_vgprs_for_waves(const Processor *processor, uint32_t waves)
{
    uint32_t share = processor->vgprs_per_simd / MAX(waves, 1);
    return MIN(share - share % processor->vgpr_granule, MAX_VGPRS);
}

/* The 32 barriers of a workgroup processor never set the limit, since no more blocks of several waves can fit
 * anyway. */
Occupancy processor_occupancy(const Processor *processor, BlockNeeds needs)
{
    enum { LDS_GRANULE = 1024 };
    uint32_t parts = needs.stays_in_cu ? 2 : 1, simds = SIMDS_PER_WGP / parts;
    uint32_t waves = (needs.threads + WAVE_LANES - 1) / WAVE_LANES, by_size = simds * MAX_WAVES_PER_SIMD / waves;
    uint32_t by_vgprs = simds * processor_waves_for_vgprs(processor, needs.vgprs) / waves;
    uint32_t by_lds = LDS_BYTES_PER_WGP / parts / (uint32_t)align_up(MAX(needs.lds_bytes, 1), LDS_GRANULE);
    uint32_t blocks = MIN(by_vgprs, by_lds);
    const char *limit = "shared memory";
    if (blocks == by_size)
        limit = "block size";
    else if (blocks == by_vgprs)
        limit = "registers";
    return (Occupancy){parts * blocks, parts * blocks * waves,
                       parts * blocks * waves < MAX_WAVES_PER_WGP ? limit : NULL};
}

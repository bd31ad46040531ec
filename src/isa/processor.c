#include "isa/processor.h"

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

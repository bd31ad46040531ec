/* processor.h - the processors of isa/processors.def, and what fits on them. */
#ifndef BARRACUDA_ISA_PROCESSOR_H
#define BARRACUDA_ISA_PROCESSOR_H
#include "base/base.h"

typedef enum { GFX11, GFX12, GENERATION_COUNT } Generation;

enum {
    FEATURE_SALU_FLOAT = 1 << 0,
    FEATURE_GENERIC = 1 << 1,     /* stands for every processor of its generation */
    ERRATUM_INIT16 = 1 << 2,      /* a kernel must have 16 SGPRs preloaded */
    ERRATUM_TRANS_USE = 1 << 3,   /* a transcendental's result has no interlock */
    ERRATUM_MAD_FORWARD = 1 << 4, /* a 64-bit multiply-add must not overwrite a source */
    ERRATUM_TRAP2 = 1 << 5,       /* s_trap 2 may do nothing */
    ERRATA_GFX110X = ERRATUM_TRANS_USE | ERRATUM_MAD_FORWARD | ERRATUM_TRAP2
};

/* The limits that the compiler, the simulator and the runtime share. */
enum {
    WAVE_LANES = 32,
    MAX_VGPRS = 256,
    MAX_WAVES_PER_SIMD = 16,
    MAX_BLOCK_THREADS = 1024,
    MAX_GRID_YZ = 65535, /* in blocks, as in CUDA; X goes to INT32_MAX */
    MAX_LDS_BYTES = 65536,
    MAX_SCRATCH_BYTES = 8387584 / WAVE_LANES /* for a thread: its share of what the HSA runtime can give a wave */
};
/* A workgroup processor is what CUDA calls a multiprocessor. */
enum { SIMDS_PER_WGP = 4, MAX_WAVES_PER_WGP = SIMDS_PER_WGP * MAX_WAVES_PER_SIMD, LDS_BYTES_PER_WGP = 128 << 10 };

typedef struct {
    const char *name;
    Generation generation;
    uint32_t elf_flags;
    uint32_t vgprs_per_simd, vgpr_granule;
    uint32_t traits;
} Processor;

/* 11 or 12, as in the processor's name. */
static inline uint32_t processor_major(const Processor *processor)
{
    return processor->generation == GFX11 ? 11 : 12;
}

/* These return NULL where there is no such processor. */
const Processor *processor_at(size_t index);
const Processor *processor_named(const char *name);
const Processor *processor_with_elf_flags(uint32_t flags);

/* Waves per SIMD when each takes this many VGPRs, and the reverse. */
uint32_t processor_waves_for_vgprs(const Processor *processor, uint32_t vgprs);
uint32_t processor_vgprs_for_waves(const Processor *processor, uint32_t waves);

typedef struct {
    uint32_t threads, vgprs, lds_bytes; /* at least one thread */
    bool stays_in_cu;                   /* it has only half of a workgroup processor to fit in */
} BlockNeeds;

/* What one workgroup processor holds at once. */
typedef struct {
    uint32_t blocks, waves;
    const char *limit; /* "registers", "shared memory" or "block size"; NULL if it is full */
} Occupancy;

Occupancy processor_occupancy(const Processor *processor, BlockNeeds needs);
#endif

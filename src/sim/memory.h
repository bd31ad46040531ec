/* memory.h - what a memory instruction moves, for the interpreter and the translator. */
#ifndef BARRACUDA_SIM_MEMORY_H
#define BARRACUDA_SIM_MEMORY_H
#include "sim/atomic.h"
#include "sim/wave.h"

enum { WHOLE_REGISTER, LOW_HALF, HIGH_HALF };

typedef struct {
    uint8_t bytes;
    uint8_t half;
    bool is_signed;
    uint8_t update;       /* Update */
    uint16_t offset_unit; /* in bytes, if it has two offsets */
} Access;

/* The rows of memory.def. */
extern const Access memory_accesses[ISA_OP_COUNT];

static inline uint64_t lane_value(const Row *rows, unsigned lane, unsigned bytes)
{
    return bytes == 8 ? (uint64_t)rows[1].lane[lane] << 32 | rows[0].lane[lane] : rows[0].lane[lane];
}

static inline int32_t access_offset(const IsaInst *inst, Access access, unsigned part)
{
    return access.offset_unit ? (inst->imm >> 8 * part & 0xff) * access.offset_unit : inst->imm;
}

/* How many addresses each lane has. */
static inline unsigned access_parts(Access access)
{
    return access.offset_unit ? 2 : 1;
}

/* What a compare-and-swap expects. Other atomics get rows that they ignore. */
static inline const Row *access_comparand(const Wave *wave, const IsaInst *inst)
{
    Access access = memory_accesses[inst->op];
    const Row *data = &wave->vgpr[inst->src[1].reg];
    if (access.update != UPDATE_IF_EQUAL)
        return data;
    return isa_info(inst->op)->format == FORMAT_DS ? &wave->vgpr[inst->src[2].reg] : data + access.bytes / 4;
}
#endif

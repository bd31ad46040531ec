/* address.h - from the addresses that an instruction forms to checked places in the host's memory.
 *
 * Every access that the interpreter makes passes through here, before any of its bytes move. */
#ifndef BARRACUDA_SIM_ADDRESS_H
#define BARRACUDA_SIM_ADDRESS_H
#include "sim/observer.h"

/* Where each lane's bytes are; NULL for an inactive lane. */
typedef struct {
    uint8_t *lane[WAVE_LANES];
} Places;

/* A vector instruction's addresses are each lane's two dwords, plus what is added to them all. */
typedef struct {
    const Row *low, *high;
    uint64_t added;
} Addends;

static inline Addends addends_of(const Wave *wave, const IsaInst *inst, int32_t offset)
{
    static const Row zeros;
    const Operand *vector = &inst->src[0];
    const Row *low = vector->kind == OPERAND_VGPR ? &wave->vgpr[vector->reg] : &zeros;
    uint64_t base = isa_info(inst->op)->format == FORMAT_DS ? 0 : wave_read(wave, &inst->src[2]);
    return (Addends){low, vector->width == 2 ? low + 1 : &zeros, base + (uint64_t)(int64_t)offset};
}

static inline uint64_t scalar_address(const Wave *wave, const IsaInst *inst)
{
    return wave_read(wave, &inst->src[0]) + wave_read(wave, &inst->src[1]) + (uint64_t)(int64_t)inst->imm;
}

/* For a vector instruction whose immediate offset comes to `offset` bytes. Returns false after a fault. */
bool address_locate(Wave *wave, const Step *step, int32_t offset, unsigned bytes, Places *places);
/* Whether `reach` bytes from the address of every lane, active or not, lie in LDS. */
bool address_all_in_lds(const Wave *wave, const Row *addresses, uint32_t reach);
/* For a scalar load. Returns NULL after a fault. */
const uint8_t *address_locate_scalar(Wave *wave, const Step *step, unsigned bytes);
/* Gives `accesses` the spaces, lanes and addresses of any instruction, unchecked. Returns how many spaces it is in. */
unsigned address_describe(const Wave *wave, const Step *step, int32_t offset, MemoryAccess *accesses);
/* Whether PCIe can carry what this instruction does: any load or store, but of the atomics only add, swap and CAS. */
bool memory_crosses_bus(IsaOp op);
#endif

/* memory.c - loads, stores and atomics: moves the bytes that memory.def describes. The host is little-endian. */
#include "sim/memory.h"
#include "sim/address.h"
#include "sim/integer.h"

const Access memory_accesses[ISA_OP_COUNT] = {
#define ACCESS(name, ...) [ISA_##name] = {.bytes = __VA_ARGS__},
#include "sim/memory.def"
};

static inline uint32_t read_narrow(const uint8_t *place, Access access)
{
    uint16_t value = *place;
    if (access.bytes == 2)
        memcpy(&value, place, sizeof value);
    return access.is_signed ? (uint32_t)sign_extend(value, 8U * access.bytes) : value;
}

static void load_narrow(Row *row, const Places *places, Access access)
{
    EACH_LANE(i) {
        if (!places->lane[i])
            continue;
        uint32_t value = read_narrow(places->lane[i], access), old = row->lane[i];
        row->lane[i] = access.half == LOW_HALF    ? pack_halves(value, old >> 16)
                       : access.half == HIGH_HALF ? pack_halves(old, value)
                                                  : value;
    }
}

/* Eight bytes move at once, so that another thread never sees half of a 64-bit value. */
static void load(Row *restrict rows, const Places *restrict places, Access access)
{
    unsigned done = 0;
    for (; done + 8 <= access.bytes; done += 8, rows += 2)
        EACH_LANE(i) {
            uint64_t pair;
            if (!places->lane[i])
                continue;
            memcpy(&pair, places->lane[i] + done, sizeof pair);
            rows[0].lane[i] = (uint32_t)pair;
            rows[1].lane[i] = (uint32_t)(pair >> 32);
        }
    if (access.bytes < 4)
        load_narrow(rows, places, access);
    else if (done < access.bytes)
        EACH_LANE(i)
            if (places->lane[i])
                memcpy(&rows->lane[i], places->lane[i] + done, 4);
}

/* Lane by lane, so that of several that write one place the highest wins as a whole. */
static void store(const Row *rows, const Places *places, Access access)
{
    EACH_LANE(i) {
        uint8_t *place = places->lane[i];
        if (!place)
            continue;
        unsigned done = 0;
        for (; done + 8 <= access.bytes; done += 8) {
            uint64_t pair = lane_value(rows + done / 4, i, 8);
            memcpy(place + done, &pair, sizeof pair);
        }
        if (done == access.bytes)
            continue;
        uint32_t rest = rows[done / 4].lane[i] >> (access.half == HIGH_HALF ? 16 : 0);
        if (access.bytes >= 4)
            memcpy(place + done, &rest, 4);
        else if (access.bytes == 2)
            memcpy(place, &rest, 2);
        else
            *place = (uint8_t)rest;
    }
}

static Flow run_transfer(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    Access access = memory_accesses[inst->op];
    unsigned count = access_parts(access);
    Places places[2];
    for (unsigned part = 0; part < count; part++)
        if (!address_locate(wave, step, access_offset(inst, access, part), access.bytes, &places[part]))
            return FLOW_FAULT;
    for (unsigned part = 0; part < count; part++) {
        if (isa_has(inst->op, ISA_LOADS))
            load(&wave->vgpr[inst->dst[0].reg + part * access.bytes / 4], &places[part], access);
        else
            store(&wave->vgpr[inst->src[1 + part].reg], &places[part], access);
    }
    return FLOW_NEXT;
}

static void gather_dwords(Row *restrict row, const uint8_t *restrict base, const Row *restrict offsets)
{
    for (unsigned i = 0; i < WAVE_LANES; i += 4) {
        uint32_t four[4];
        memcpy(&four[0], base + offsets->lane[i], 4);
        memcpy(&four[1], base + offsets->lane[i + 1], 4);
        memcpy(&four[2], base + offsets->lane[i + 2], 4);
        memcpy(&four[3], base + offsets->lane[i + 3], 4);
        memcpy(&row->lane[i], four, sizeof four);
    }
}

/* Tiled kernels spend most of their time loading dwords from LDS in every lane, so that has a path with one check. */
static Flow run_lds_load(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    Access access = memory_accesses[inst->op];
    Row addresses = wave->vgpr[inst->src[0].reg], *result = &wave->vgpr[inst->dst[0].reg];
    int32_t offsets[] = {access_offset(inst, access, 0), access_offset(inst, access, 1)};
    if (wave_exec(wave) != UINT32_MAX ||
        !address_all_in_lds(wave, &addresses, (uint32_t)MAX(offsets[0], offsets[1]) + access.bytes))
        return run_transfer(wave, step);
    for (unsigned part = 0; part < access_parts(access); part++)
        for (unsigned done = 0; done < access.bytes; done += 4)
            gather_dwords(result++, wave->group->lds + offsets[part] + done, &addresses);
    return FLOW_NEXT;
}

bool memory_crosses_bus(IsaOp op)
{
    Update update = memory_accesses[op].update;
    return !isa_has(op, ISA_ATOMIC) || update == UPDATE_ADD || update == UPDATE_SWAP || update == UPDATE_IF_EQUAL;
}

static Flow run_atomic(Wave *wave, const Step *step)
{
    const IsaInst *inst = step->inst;
    Access access = memory_accesses[inst->op];
    Places places;
    if (!address_locate(wave, step, inst->imm, access.bytes, &places))
        return FLOW_FAULT;
    const Row *data = &wave->vgpr[inst->src[1].reg], *comparand = access_comparand(wave, inst);
    EACH_LANE(i) {
        if (!places.lane[i])
            continue;
        if ((uintptr_t)places.lane[i] & (access.bytes - 1U))
            return wave_fault(wave, step->pc, i, SIM_MISALIGNED, "misaligned atomic update of %u bytes", access.bytes);
        uint64_t old = atomic_update(places.lane[i], access.bytes, access.update, lane_value(data, i, access.bytes),
                                     lane_value(comparand, i, access.bytes));
        for (unsigned word = 0; inst->dst[0].kind == OPERAND_VGPR && word < access.bytes / 4U; word++)
            wave->vgpr[inst->dst[0].reg + word].lane[i] = (uint32_t)(old >> 32 * word);
    }
    return FLOW_NEXT;
}

static Flow run_scalar_load(Wave *wave, const Step *step)
{
    Access access = memory_accesses[step->inst->op];
    const uint8_t *place = address_locate_scalar(wave, step, access.bytes);
    uint32_t *result = &wave->sgpr[step->inst->dst[0].reg];
    if (!place)
        return FLOW_FAULT;
    if (access.bytes < 4)
        *result = read_narrow(place, access);
    else
        memcpy(result, place, access.bytes);
    return FLOW_NEXT;
}

unsigned memory_bytes(const Step *step)
{
    return memory_accesses[step->inst->op].bytes;
}

bool memory_is_exchange(const Step *step)
{
    return isa_has(step->inst->op, ISA_ATOMIC) && memory_accesses[step->inst->op].update == UPDATE_SWAP;
}

bool memory_commutes(const Step *step)
{
    switch ((Update)memory_accesses[step->inst->op].update) {
    case UPDATE_ADD:
    case UPDATE_SUBTRACT:
    case UPDATE_MIN:
    case UPDATE_MAX:
    case UPDATE_SIGNED_MIN:
    case UPDATE_SIGNED_MAX:
    case UPDATE_AND:
    case UPDATE_OR:
    case UPDATE_XOR: return true;
    default: return false;
    }
}

bool memory_is_compare_and_swap(const Step *step)
{
    return memory_accesses[step->inst->op].update == UPDATE_IF_EQUAL;
}

uint32_t memory_swapped_bits(const Wave *wave, const Step *step, unsigned lane)
{
    return wave->vgpr[step->inst->src[1].reg].lane[lane] ^ access_comparand(wave, step->inst)->lane[lane];
}

void memory_stored(const Wave *wave, const Step *step, unsigned part, unsigned lane, uint8_t data[MAX_STORED_BYTES])
{
    Access access = memory_accesses[step->inst->op];
    const Row *rows = &wave->vgpr[step->inst->src[1 + part].reg];
    for (unsigned done = 0; done < access.bytes; done += 4) {
        uint32_t word = rows[done / 4].lane[lane] >> (access.half == HIGH_HALF ? 16 : 0);
        memcpy(data + done, &word, sizeof word);
    }
}

unsigned memory_describe(const Wave *wave, const Step *step, MemoryAccess described[MAX_ACCESSES])
{
    const IsaInst *inst = step->inst;
    Access access = memory_accesses[inst->op];
    AccessKind kind = isa_has(inst->op, ISA_ATOMIC)   ? ACCESS_ATOMIC
                      : isa_has(inst->op, ISA_STORES) ? ACCESS_WRITE
                                                      : ACCESS_READ;
    unsigned count = 0;
    for (unsigned part = 0; part < access_parts(access); part++) {
        unsigned end = count + address_describe(wave, step, access_offset(inst, access, part), described + count);
        for (; count < end; count++) {
            described[count].kind = kind;
            described[count].is_scalar = isa_info(inst->op)->unit == UNIT_SMEM;
            described[count].bytes = access.bytes;
            described[count].part = part;
        }
    }
    return count;
}

bool memory_prepare(Step *step)
{
    IsaOp op = step->inst->op;
    IsaUnit unit = isa_info(op)->unit;
    if (unit == UNIT_SMEM)
        step->run = run_scalar_load;
    else if (isa_has(op, ISA_ATOMIC))
        step->run = run_atomic;
    else if (unit == UNIT_LDS && isa_has(op, ISA_LOADS) && memory_accesses[op].bytes >= 4)
        step->run = run_lds_load;
    else
        step->run = run_transfer;
    return memory_accesses[op].bytes != 0;
}

/* address.c - finds the memory that each lane addresses, and words the fault where there is none. */
#include "sim/address.h"
#include <inttypes.h>

/* One instruction's access, and the part of a region where the last lane's could have started. */
typedef struct {
    Wave *wave;
    const Step *step;
    unsigned bytes;
    uint8_t *base;
    uint64_t first, starts;
} Search;

static const char *verb_of(const Search *search)
{
    IsaOp op = search->step->inst->op;
    return isa_has(op, ISA_ATOMIC) ? "atomic update" : isa_has(op, ISA_STORES) ? "write" : "read";
}

static uint8_t *fail_outside(const Search *search, unsigned lane, SimStatus status, uint32_t offset, uint32_t size)
{
    wave_fault(search->wave, search->step->pc, lane, status,
               "%s of %u bytes at offset %" PRId32 ", outside the %" PRIu32 " bytes of %s", verb_of(search),
               search->bytes, (int32_t)offset, size,
               status == SIM_STACK_OVERFLOW ? "the thread's stack" : "the block's shared memory");
    return NULL;
}

static inline uint8_t *in_lds(const Search *search, unsigned lane, uint32_t offset)
{
    uint32_t size = search->wave->launch->lds_bytes;
    if ((uint64_t)offset + search->bytes > size)
        return fail_outside(search, lane, SIM_BAD_ADDRESS, offset, size);
    return search->wave->group->lds + offset;
}

static inline uint8_t *in_scratch(const Search *search, unsigned lane, uint32_t offset)
{
    uint32_t size = search->wave->launch->scratch_bytes;
    if ((uint64_t)offset + search->bytes > size)
        return fail_outside(search, lane, SIM_STACK_OVERFLOW, offset, size);
    return search->wave->scratch + (size_t)lane * size + offset;
}

static bool is_lost_on_bus(const Search *search, const Region *region)
{
    if (region->access & SIM_WITHOUT_ATOMICS)
        return isa_has(search->step->inst->op, ISA_ATOMIC);
    return region->access & SIM_ACROSS_BUS && search->wave->launch->processor->generation == GFX11 &&
           !memory_crosses_bus(search->step->inst->op);
}

static uint8_t *find_region(Search *search, unsigned lane, uint64_t address)
{
    Launch *launch = search->wave->launch;
    postponed_make(search->wave->group->postponed);
    const Region visible = {
        {(uintptr_t)&launch->visible, sizeof launch->visible}, (uint8_t *)&launch->visible, SIM_READ, NULL};
    const Region *region =
        address - visible.range.start < visible.range.size ? &visible : regions_find(launch->regions, address);
    unsigned access = isa_has(search->step->inst->op, ISA_LOADS) ? SIM_READ : SIM_WRITE;
    const char *flaw = "runs past the end of its allocation";
    uint8_t *place = NULL;
    if (!region) {
        flaw = "is in no allocation";
    } else if (!(region->access & access)) {
        flaw = "is in protected memory";
    } else if (is_lost_on_bus(search, region)) {
        flaw = "is of a kind that PCIe does not carry";
    } else if (search->bytes <= range_end(region->range) - address) {
        search->base = region->bytes;
        search->first = region->range.start;
        search->starts = region->range.size - search->bytes + 1;
        return search->base + (address - search->first);
    } else {
        place = regions_reach(launch->regions, address, search->bytes, access);
    }
    if (!place)
        wave_fault(search->wave, search->step->pc, lane, SIM_BAD_ADDRESS, "%s of %u bytes at 0x%" PRIx64 " %s",
                   verb_of(search), search->bytes, address, flaw);
    return place;
}

static inline uint8_t *in_global(Search *search, unsigned lane, uint64_t address)
{
    uint64_t offset = address - search->first;
    return offset < search->starts ? search->base + offset : find_region(search, lane, host_address(address));
}

/* The aperture is chosen before the offset is added. */
static inline uint8_t *in_flat(Search *search, unsigned lane, uint64_t address, uint64_t offset)
{
    if (address >> 32 == SHARED_APERTURE)
        return in_lds(search, lane, (uint32_t)(address + offset));
    if (address >> 32 == PRIVATE_APERTURE)
        return in_scratch(search, lane, (uint32_t)(address + offset));
    return in_global(search, lane, address + offset);
}

bool address_all_in_lds(const Wave *wave, const Row *addresses, uint32_t reach)
{
    uint32_t size = wave->launch->lds_bytes, outside = reach > size;
    EACH_LANE(i)
        outside |= addresses->lane[i] > size - reach;
    return !outside;
}

bool address_locate(Wave *wave, const Step *step, int32_t offset, unsigned bytes, Places *places)
{
    Addends addends = addends_of(wave, step->inst, offset);
    IsaFormat format = isa_info(step->inst->op)->format;
    uint64_t added = addends.added;
    uint32_t exec = wave_exec(wave);
    Search search = {.wave = wave, .step = step, .bytes = bytes};
    EACH_LANE(i) {
        uint64_t address = (uint64_t)addends.high->lane[i] << 32 | addends.low->lane[i];
        uint8_t *place = NULL;
        if (exec >> i & 1) {
            if (format == FORMAT_GLOBAL)
                place = in_global(&search, i, address + added);
            else if (format == FORMAT_DS)
                place = in_lds(&search, i, (uint32_t)(address + added));
            else if (format == FORMAT_SCRATCH)
                place = in_scratch(&search, i, (uint32_t)(address + added));
            else
                place = in_flat(&search, i, address, added);
            if (!place)
                return false;
        }
        places->lane[i] = place;
    }
    return true;
}

const uint8_t *address_locate_scalar(Wave *wave, const Step *step, unsigned bytes)
{
    uint64_t ignored = MIN(bytes, 4) - 1; /* by the hardware */
    Search search = {.wave = wave, .step = step, .bytes = bytes};
    return in_global(&search, wave_first_lane(wave), scalar_address(wave, step->inst) & ~ignored);
}

static void add_offsets(uint64_t *restrict addresses, const Row *restrict low, uint32_t added)
{
    EACH_LANE(i)
        addresses[i] = low->lane[i] + added;
}

static void add_addresses(uint64_t *restrict addresses, const Row *restrict low, const Row *restrict high,
                          uint64_t added)
{
    uint64_t all = 0;
    EACH_LANE(i)
        all |= addresses[i] = ((uint64_t)high->lane[i] << 32 | low->lane[i]) + added;
    if (all >> 63)
        EACH_LANE(i)
            addresses[i] = host_address(addresses[i]);
}

static uint32_t lanes_equal_to(const Row *row, uint32_t value)
{
    uint32_t lanes = 0;
    EACH_LANE(i)
        lanes |= row->lane[i] == value ? lane_bits[i] : 0;
    return lanes;
}

unsigned address_describe(const Wave *wave, const Step *step, int32_t offset, MemoryAccess *accesses)
{
    const IsaInst *inst = step->inst;
    if (isa_info(inst->op)->unit == UNIT_SMEM) {
        unsigned lane = wave_first_lane(wave);
        *accesses = (MemoryAccess){.space = SPACE_GLOBAL, .lanes = 1U << lane};
        accesses->address[lane] = host_address(scalar_address(wave, inst));
        return 1;
    }
    Addends addends = addends_of(wave, inst, offset);
    IsaFormat format = isa_info(inst->op)->format;
    uint32_t exec = wave_exec(wave), lanes[] = {[SPACE_GLOBAL] = 0, [SPACE_SHARED] = 0, [SPACE_LOCAL] = 0};
    if (format == FORMAT_DS || format == FORMAT_SCRATCH) {
        lanes[format == FORMAT_DS ? SPACE_SHARED : SPACE_LOCAL] = exec;
    } else if (format != FORMAT_GLOBAL) {
        lanes[SPACE_SHARED] = exec & lanes_equal_to(addends.high, SHARED_APERTURE);
        lanes[SPACE_LOCAL] = exec & lanes_equal_to(addends.high, PRIVATE_APERTURE);
    }
    lanes[SPACE_GLOBAL] = exec & ~(lanes[SPACE_SHARED] | lanes[SPACE_LOCAL]);
    MemoryAccess *access = accesses;
    for (unsigned space = 0; space < COUNT_OF(lanes); space++) {
        if (!lanes[space])
            continue;
        access->space = (MemorySpace)space;
        access->lanes = lanes[space];
        if (space == SPACE_GLOBAL)
            add_addresses(access->address, addends.low, addends.high, addends.added);
        else
            add_offsets(access->address, addends.low, (uint32_t)addends.added);
        access++;
    }
    return (unsigned)(access - accesses);
}

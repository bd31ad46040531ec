/* x86.c - the encodings of x86-64 instructions. */
#include "sim/translate/x86.h"

enum { REX = 0x40, VEX_3_BYTES = 0xc4, VEX_2_BYTES = 0xc5, HAS_SIB = 4, NO_INDEX = 4, DIRECT = 3 };

static const struct {
    uint8_t form, prefix, map, is_wide;
    uint16_t opcode;
} avx_rows[] = {
#define AVX(name, form, ...) {FORM_##form, __VA_ARGS__},
#include "sim/translate/avx.def"
};

static void put(Assembler *as, uint64_t value, size_t bytes)
{
    as->is_full |= (size_t)(as->end - as->next) < bytes;
    for (size_t i = 0; i < bytes && !as->is_full; i++)
        *as->next++ = (uint8_t)(value >> 8 * i);
}

/* The fourth bit of each of the three register numbers, which a prefix carries. */
static unsigned high_bits(unsigned reg, Place place)
{
    return (reg >> 3 & 1) << 2 | (place.index >> 3 & 1) << 1 | (place.base >> 3 & 1);
}

static void put_operands(Assembler *as, unsigned reg, Place place)
{
    unsigned base = place.base & 7, middle = (reg & 7) << 3;
    if (!place.is_memory) {
        put(as, DIRECT << 6 | middle | base, 1);
        return;
    }
    bool is_near = place.offset == (int8_t)place.offset, has_sib = place.index != NO_REGISTER || base == RSP;
    put(as, (is_near ? 1 : 2) << 6 | middle | (has_sib ? HAS_SIB : base), 1);
    if (has_sib)
        put(as, (place.index == NO_REGISTER ? NO_INDEX : place.index & 7) << 3 | base, 1);
    put(as, (uint32_t)place.offset, is_near ? 1 : 4);
}

/* The prefix is always there for the opcodes of two bytes, since the low bytes of RSI and RDI need one. */
static void put_general(Assembler *as, unsigned opcode, Width width, unsigned reg, Place place)
{
    unsigned rex = (unsigned)width << 3 | high_bits(reg, place);
    if (rex || opcode > 0xff)
        put(as, REX | rex, 1);
    if (opcode > 0xff)
        put(as, opcode >> 8, 1);
    put(as, opcode, 1);
    put_operands(as, reg, place);
}

void x86_op(Assembler *as, X86Op op, Width width, Gpr gpr, Place place)
{
    put_general(as, op, width, gpr, place);
}

void x86_number_op(Assembler *as, X86NumberOp op, Width width, Place place, int32_t number)
{
    put_general(as, op & 0xff, width, (unsigned)op >> 8, place);
    put(as, (uint32_t)number, op == X86_SHL_NUMBER || op == X86_SHR_NUMBER ? 1 : 4);
}

/* `last` has the bits W, L and pp of the prefix's last byte. */
static void put_vex(Assembler *as, unsigned map, unsigned last, unsigned opcode, unsigned reg, unsigned other,
                    Place place)
{
    unsigned high = high_bits(reg, place);
    last |= (~other & 15) << 3;
    if (map == 1 && !(high & 3) && !(last & 0x80))
        put(as, VEX_2_BYTES | ((~high & 4) << 5 | last) << 8, 2);
    else
        put(as, VEX_3_BYTES | ((~high & 7) << 5 | map) << 8 | last << 16, 3);
    put(as, opcode, 1);
    put_operands(as, reg, place);
}

void x86_shift(Assembler *as, X86Shift shift, Gpr shifted, Gpr count)
{
    put_vex(as, 2, 0x80 | shift, 0xf7, shifted, count, in_register(shifted));
}

void x86_load_number(Assembler *as, Gpr gpr, uint64_t number)
{
    bool is_wide = number > UINT32_MAX;
    if (is_wide || gpr >= R8)
        put(as, REX | (unsigned)is_wide << 3 | gpr >> 3, 1);
    put(as, 0xb8 | (gpr & 7), 1);
    put(as, number, is_wide ? 8 : 4);
}

static void put_distance(Assembler *as, const uint8_t *target)
{
    put(as, (uint64_t)(target - as->next - 4), 4);
}

void x86_load_own_address(Assembler *as, Gpr gpr, ptrdiff_t offset)
{
    enum { FROM_NEXT_INSTRUCTION = 5 };
    put(as, REX | 8 | gpr >> 3 << 2, 1);
    put(as, X86_LEA | ((gpr & 7) << 3 | FROM_NEXT_INSTRUCTION) << 8, 2);
    put_distance(as, as->start + offset);
}

static void put_with_register(Assembler *as, unsigned opcode, Gpr gpr)
{
    if (gpr >= R8)
        put(as, REX | 1, 1);
    put(as, opcode | (gpr & 7), 1);
}

void x86_push(Assembler *as, Gpr gpr)
{
    put_with_register(as, 0x50, gpr);
}

void x86_pop(Assembler *as, Gpr gpr)
{
    put_with_register(as, 0x58, gpr);
}

static void put_vzeroupper(Assembler *as)
{
    put(as, 0x77f8c5, 3);
}

void x86_call(Assembler *as, uintptr_t function)
{
    put_vzeroupper(as);
    x86_load_number(as, RAX, function);
    put_general(as, 0xff, BITS_32, 2, in_register(RAX));
}

void x86_return(Assembler *as)
{
    put_vzeroupper(as);
    put(as, 0xc3, 1);
}

void x86_jump(Assembler *as, Condition condition, const uint8_t *target)
{
    if (condition == ALWAYS)
        put(as, 0xe9, 1);
    else
        put(as, 0x0f | (0x80U | condition) << 8, 2);
    put_distance(as, target);
}

uint8_t *x86_leap(Assembler *as, Condition condition)
{
    x86_jump(as, condition, as->next);
    return as->next;
}

void x86_land(Assembler *as, uint8_t *leap)
{
    int32_t distance = (int32_t)(as->next - leap);
    if (!as->is_full)
        memcpy(leap - sizeof distance, &distance, sizeof distance);
}

AvxForm avx_form(AvxOp op)
{
    return avx_rows[op].form;
}

static bool has_number(AvxOp op)
{
    return avx_rows[op].map == 3 || avx_form(op) == FORM_SHIFT || op == AVX_vcmpps || op == AVX_vcmppd ||
           op == AVX_vshufps;
}

void avx_op(Assembler *as, AvxOp op, unsigned result, unsigned first, Place place, unsigned number)
{
    enum { ON_256_BITS = 4 };
    unsigned prefix = avx_rows[op].prefix, map = avx_rows[op].map, opcode = avx_rows[op].opcode;
    unsigned last = (unsigned)avx_rows[op].is_wide << 7 | ON_256_BITS | (prefix == 0xf3 ? 2 : prefix == 0x66);
    switch (avx_form(op)) {
    case FORM_UNARY: put_vex(as, map, last, opcode, result, 0, place); break;
    case FORM_SHIFT: put_vex(as, map, last, opcode, opcode >> 8, result, in_register(first)); break;
    case FORM_REVERSED: put_vex(as, map, last, opcode, first, 0, in_register(result)); break;
    default: put_vex(as, map, last, opcode, result, first, place); break;
    }
    if (has_number(op))
        put(as, avx_form(op) == FORM_BLEND ? number << 4 : number, 1);
}

ptrdiff_t x86_constant(Assembler *as, const void *bytes, size_t size)
{
    for (const uint8_t *old = as->constants; old + size <= as->start; old += YMM_BYTES)
        if (!memcmp(old, bytes, sizeof(uint64_t)) && !memcmp(old, bytes, size))
            return old - as->start;
    as->is_full |= (size_t)(as->constants - as->floor) < size;
    if (!as->is_full)
        memcpy(as->constants -= size, bytes, size);
    return as->constants - as->start;
}

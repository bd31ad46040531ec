/* Sees through code that takes words apart and puts them together in whole bytes. Whatever shifts and masks it uses,
 * any four bytes of two words are one instruction away, and often none.
 *
 *     (x >> 16) | (y & 0xffff0000)       =>    v_perm_b32 y, x, 0x07060302
 *     (x & 0xffff) | (x >> 16 << 16)     =>    x
 */
#include "back/select/patterns.h"

enum { MOST_STEPS = 12, WORD_BYTES = 4, SELECT_ZERO = 12, SELECT_LOW_HALVES = 0x05040100, SELECT_SAME = 0x03020100 };

static bool is_zero_byte(Selector *s, const IrInst *value, unsigned byte)
{
    return ir_is_int(value->type) && (ir_known(&s->facts, value).zeros >> 8 * byte & 0xff) == 0xff;
}

/* Whether each byte of the result is that of one argument, the other's being zero. */
static bool joins_bytes(Selector *s, const IrInst *inst)
{
    if (inst->op != IR_OR && inst->op != IR_XOR && inst->op != IR_ADD)
        return false;
    for (unsigned byte = 0; byte < ir_type_bytes(inst->type); byte++)
        if (!is_zero_byte(s, ir_arg(inst, 0), byte) && !is_zero_byte(s, ir_arg(inst, 1), byte))
            return false;
    return true;
}

/* Where a byte that may not be zero was one instruction earlier; `at` itself if it was made there. */
static ByteSource step_back(Selector *s, ByteSource at)
{
    const IrInst *inst = at.value;
    if (!inst->arg_count || !ir_is_int(inst->type) || !sel_can_look_through(s, inst))
        return at;
    const IrInst *x = ir_arg(inst, 0), *last = ir_arg(inst, inst->arg_count - 1);
    bool moves_bytes = last->op == IR_CONST && last->as.bits % 8 == 0 && last->as.bits < ir_type_bits(inst->type);
    unsigned distance = moves_bytes ? (unsigned)last->as.bits / 8 : 0, higher = at.byte + distance;
    switch (inst->op) {
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_SEXT: return at.byte < ir_type_bits(x->type) / 8 ? (ByteSource){x, at.byte} : at;
    case IR_EXTRACT: return (ByteSource){x, WORD_BYTES * inst->as.index + at.byte};
    case IR_AND:
        return last->op == IR_CONST && (last->as.bits >> 8 * at.byte & 0xff) == 0xff ? (ByteSource){x, at.byte} : at;
    case IR_SHL: return moves_bytes && at.byte >= distance ? (ByteSource){x, at.byte - distance} : at;
    case IR_LSHR:
    case IR_ASHR: return moves_bytes && higher < ir_type_bytes(inst->type) ? (ByteSource){x, higher} : at;
    case IR_FUNNEL: return moves_bytes ? (ByteSource){ir_arg(inst, higher < WORD_BYTES), higher % WORD_BYTES} : at;
    default: return joins_bytes(s, inst) ? (ByteSource){is_zero_byte(s, x, at.byte) ? last : x, at.byte} : at;
    }
}

ByteSource sel_byte_source(Selector *s, const IrInst *value, unsigned byte)
{
    ByteSource at = {value, byte};
    for (unsigned steps = 0; steps < MOST_STEPS; steps++) {
        if (is_zero_byte(s, at.value, at.byte))
            return (ByteSource){0};
        ByteSource earlier = step_back(s, at);
        if (earlier.value == at.value)
            break;
        at = earlier;
    }
    return at;
}

ByteSource sel_half_source(Selector *s, const IrInst *value, unsigned half)
{
    ByteSource first = sel_byte_source(s, value, 2 * half), second = sel_byte_source(s, value, 2 * half + 1);
    bool stays_whole = first.value && first.value == second.value && first.byte % 2 == 0 &&
                       second.byte == first.byte + 1 && first.value->op != IR_CONST;
    return stays_whole ? first : (ByteSource){value, 2 * half};
}

Operand sel_source_word(Selector *s, ByteSource source)
{
    bool is_converted = source.value->op == IR_TO_HALF && source.byte < 2;
    return is_converted ? sel_low_half(s, source.value) : sel_word(s, source.value, source.byte / WORD_BYTES);
}

/* At most two words, and for each byte of the result, which of their eight it is. */
typedef struct {
    ByteSource words[2];
    unsigned count;
    uint32_t selectors;
} Permutation;

static bool take_byte(Permutation *p, ByteSource source, unsigned byte)
{
    unsigned word = 0;
    if (!source.value) {
        p->selectors |= (uint32_t)SELECT_ZERO << 8 * byte;
        return true;
    }
    while (word < p->count &&
           (p->words[word].value != source.value || p->words[word].byte / WORD_BYTES != source.byte / WORD_BYTES))
        word++;
    if (word == COUNT_OF(p->words))
        return false;
    p->words[word] = source;
    p->count = MAX(p->count, word + 1);
    p->selectors |= (uint32_t)(WORD_BYTES * word + source.byte % WORD_BYTES) << 8 * byte;
    return true;
}

/* `whole` is an argument to take as it is, or NULL. */
static bool find_permutation(Selector *s, const IrInst *inst, const IrInst *whole, Permutation *p)
{
    *p = (Permutation){0};
    for (unsigned byte = 0; byte < WORD_BYTES; byte++) {
        const IrInst *arg = ir_arg(inst, is_zero_byte(s, ir_arg(inst, 0), byte));
        if (!take_byte(p, arg == whole ? (ByteSource){arg, byte} : sel_byte_source(s, arg, byte), byte))
            return false;
    }
    return p->count;
}

Operand sel_try_joining_bytes(Selector *s, const IrInst *inst)
{
    Permutation p;
    if (inst->type != IR_I32 || ir_arg(inst, 1)->op == IR_CONST || !joins_bytes(s, inst))
        return NO_OPERAND;
    if (!find_permutation(s, inst, NULL, &p) && !find_permutation(s, inst, ir_arg(inst, 0), &p) &&
        !find_permutation(s, inst, ir_arg(inst, 1), &p))
        return NO_OPERAND;
    Operand low = sel_source_word(s, p.words[0]);
    if (p.selectors == SELECT_SAME)
        return low;
    if (sel_is_scalar(s, inst))
        return NO_OPERAND;
    if (p.selectors == SELECT_LOW_HALVES && p.words[1].value->op == IR_TO_HALF &&
        sel_can_absorb(s, p.words[1].value, IR_TO_HALF) && ir_has_one_use(p.words[0].value))
        return sel_convert_into_high_half(s, low, p.words[1].value);
    Operand high = sel_source_word(s, p.words[p.count - 1]), selectors = operand_word(p.selectors);
    return sel_sources_fit(ISA_v_perm_b32, high, low, selectors) ? sel_alu3(s, ISA_v_perm_b32, high, low, selectors)
                                                                 : NO_OPERAND;
}

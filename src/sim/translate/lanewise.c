/* lanewise.c - C's operations on each type, in the host's vector instructions.
 *
 * Integers of 64 bits are computed a word at a time. Doubles are joined into two registers of four for each operation:
 * one has lanes 0, 1, 4 and 5 and the other has the rest, since the host shuffles quickly only within each half. */
#include "sim/translate/lanewise.h"

#define SIGN 0x80000000U

/* Predicates of vcmpps, and selectors of vpermq and vperm2f128. */
enum { CMP_EQUAL = 0, CMP_LESS = 1, CMP_LESS_OR_EQUAL = 2, CMP_NOT_EQUAL = 4, CMP_LESS_OR_GREATER = 12 };
enum { QUARTERS_0_2 = 0x08, QUARTERS_1_3 = 0x0d, QUARTERS_0_2_1_3 = 0xd8, LOW_HALVES = 0x20 };

typedef struct {
    Value part[2];
} Doubles;

/* Integers. */

static Value is_below(Graph *graph, Value a, Value b, bool is_signed)
{
    if (is_signed)
        return graph_op(graph, AVX_vpcmpgtd, b, a);
    return graph_op(graph, AVX_vpcmpgtd, graph_op_with(graph, AVX_vpxor, b, SIGN),
                    graph_op_with(graph, AVX_vpxor, a, SIGN));
}

static Value is_less(Graph *graph, TermType type, Words a, Words b)
{
    if (!type_is_wide(type))
        return is_below(graph, a.low, b.low, type_is_signed(type));
    Value is_tied = graph_op(graph, AVX_vpcmpeqd, a.high, b.high), low_decides = is_below(graph, a.low, b.low, false);
    return graph_select(graph, is_tied, low_decides, is_below(graph, a.high, b.high, type_is_signed(type)));
}

static Value is_equal(Graph *graph, TermType type, Words a, Words b)
{
    Value low = graph_op(graph, AVX_vpcmpeqd, a.low, b.low);
    return type_is_wide(type) ? graph_op(graph, AVX_vpand, low, graph_op(graph, AVX_vpcmpeqd, a.high, b.high)) : low;
}

static Words select_words(Graph *graph, Value mask, Words if_set, Words if_clear)
{
    Value low = graph_select(graph, mask, if_set.low, if_clear.low);
    return (Words){low, if_set.high ? graph_select(graph, mask, if_set.high, if_clear.high) : 0};
}

static Words each_word(Graph *graph, AvxOp op, Words a, Words b)
{
    Value low = graph_op(graph, op, a.low, b.low);
    return (Words){low, a.high ? graph_op(graph, op, a.high, b.high) : 0};
}

/* A mask counts as -1, so the carry goes in by the opposite operation. */
static Words add_or_subtract(Graph *graph, bool adds, Words a, Words b)
{
    Words result = each_word(graph, adds ? AVX_vpaddd : AVX_vpsubd, a, b);
    if (!a.high)
        return result;
    Value carry = adds ? is_below(graph, result.low, a.low, false) : is_below(graph, a.low, b.low, false);
    return (Words){result.low, graph_op(graph, adds ? AVX_vpsubd : AVX_vpaddd, result.high, carry)};
}

static Doubles join(Graph *graph, Words words)
{
    Value first = graph_op(graph, AVX_vunpcklps, words.low, words.high);
    return (Doubles){{first, graph_op(graph, AVX_vunpckhps, words.low, words.high)}};
}

static Words split(Graph *graph, Doubles doubles)
{
    Value low = graph_numbered_op(graph, AVX_vshufps, doubles.part[0], doubles.part[1], LOW_WORDS);
    return (Words){low, graph_numbered_op(graph, AVX_vshufps, doubles.part[0], doubles.part[1], HIGH_WORDS)};
}

static Words multiply(Graph *graph, Words a, Words b)
{
    Value low = graph_op(graph, AVX_vpmulld, a.low, b.low);
    if (!a.high)
        return (Words){low, 0};
    Doubles x = join(graph, (Words){a.low, a.low}), y = join(graph, (Words){b.low, b.low});
    for (unsigned i = 0; i < 2; i++)
        x.part[i] = graph_op(graph, AVX_vpmuludq, x.part[i], y.part[i]);
    Value high = graph_op(graph, AVX_vpaddd, split(graph, x).high, graph_op(graph, AVX_vpmulld, a.low, b.high));
    return (Words){low, graph_op(graph, AVX_vpaddd, high, graph_op(graph, AVX_vpmulld, a.high, b.low))};
}

/* Bits move from the `giver` word into the other. A negative count is a huge one, which leaves nothing. */
static Words shift(Graph *graph, TermType type, bool goes_left, Words a, Value count)
{
    AvxOp logical = goes_left ? AVX_vpsllvd : AVX_vpsrlvd, back = goes_left ? AVX_vpsrlvd : AVX_vpsllvd;
    AvxOp op = !goes_left && type_is_signed(type) ? AVX_vpsravd : logical;
    if (!a.high)
        return (Words){graph_op(graph, op, a.low, count), 0};
    Value giver = goes_left ? a.low : a.high, taker = goes_left ? a.high : a.low;
    Value given = graph_op(graph, back, giver, graph_op(graph, AVX_vpsubd, graph_constant(graph, 32), count));
    Value near = graph_op(graph, AVX_vpor, graph_op(graph, logical, taker, count), given);
    Value far = graph_op(graph, op, giver, graph_op_with(graph, AVX_vpsubd, count, 32));
    taker = graph_select(graph, graph_op_with(graph, AVX_vpcmpgtd, count, 31), far, near);
    giver = graph_op(graph, op, giver, count);
    return goes_left ? (Words){giver, taker} : (Words){taker, giver};
}

static Words extreme(Graph *graph, TermType type, bool is_min, Words a, Words b)
{
    static const AvxOp ops[2][2] = {{AVX_vpmaxud, AVX_vpmaxsd}, {AVX_vpminud, AVX_vpminsd}};
    if (!a.high)
        return each_word(graph, ops[is_min][type_is_signed(type)], a, b);
    return select_words(graph, is_less(graph, type, a, b), is_min ? a : b, is_min ? b : a);
}

static Words on_integers(Graph *graph, TermKind kind, TermType type, Words a, Words b)
{
    switch (kind) {
    case TERM_ADD:
    case TERM_SUBTRACT: return add_or_subtract(graph, kind == TERM_ADD, a, b);
    case TERM_MULTIPLY: return multiply(graph, a, b);
    case TERM_AND: return each_word(graph, AVX_vpand, a, b);
    case TERM_OR: return each_word(graph, AVX_vpor, a, b);
    case TERM_XOR: return each_word(graph, AVX_vpxor, a, b);
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT: return shift(graph, type, kind == TERM_SHIFT_LEFT, a, b.low);
    case TERM_EQUAL: return (Words){is_equal(graph, type, a, b), 0};
    case TERM_NOT_EQUAL: return (Words){graph_not(graph, is_equal(graph, type, a, b)), 0};
    case TERM_LESS: return (Words){is_less(graph, type, a, b), 0};
    case TERM_LESS_OR_EQUAL: return (Words){graph_not(graph, is_less(graph, type, b, a)), 0};
    case TERM_FROM_HALF: return (Words){lanewise_from_half(graph, a.low), 0};
    case TERM_DOT_OF_PAIRS: return each_word(graph, AVX_vpmaddwd, a, b);
    default: return extreme(graph, type, kind == TERM_MIN, a, b);
    }
}

/* Floats. */

Value lanewise_from_half(Graph *graph, Value word)
{
    Value half = graph_op_with(graph, AVX_vpand, word, 0xffff), packed = graph->nodes[half].in[0];
    if (graph->nodes[half].op != AVX_vpmovzxwd)
        packed = graph_numbered_op(graph, AVX_vpermq, graph_op(graph, AVX_vpackusdw, half, half), 0, QUARTERS_0_2);
    return graph_op(graph, AVX_vcvtph2ps, packed, 0);
}

Value lanewise_to_half(Graph *graph, Value value)
{
    return graph_op(graph, AVX_vpmovzxwd, graph_op(graph, AVX_vcvtps2ph, value, 0), 0);
}

/* The product is exact. Where the sum is not, this takes whichever of its two neighbours is odd, so that the rounding
 * to f16 still sees on which side of a tie it lay. What the sum lost comes from Knuth's two-sum. */
static Value fuse_halves(Graph *graph, Value a, Value b, Value c)
{
    Value product = graph_op(graph, AVX_vmulps, a, b), sum = graph_op(graph, AVX_vaddps, product, c);
    Value part = graph_op(graph, AVX_vsubps, sum, product), rest = graph_op(graph, AVX_vsubps, sum, part);
    Value lost =
        graph_op(graph, AVX_vaddps, graph_op(graph, AVX_vsubps, product, rest), graph_op(graph, AVX_vsubps, c, part));
    Value is_inexact = graph_numbered_op(graph, AVX_vcmpps, lost, graph_constant(graph, 0), CMP_LESS_OR_GREATER);
    Value signs_differ = graph_op_with(graph, AVX_vpsravd, graph_op(graph, AVX_vpxor, sum, lost), 31);
    Value truncated = graph_op(graph, AVX_vpaddd, sum, graph_op(graph, AVX_vpand, is_inexact, signs_differ));
    return graph_op(graph, AVX_vpor, truncated, graph_op_with(graph, AVX_vpsrlvd, is_inexact, 31));
}

static Words with_sign(Graph *graph, Words size, Value sign)
{
    Value *top = size.high ? &size.high : &size.low;
    *top = graph_op(graph, AVX_vpor, graph_op_with(graph, AVX_vpand, *top, ~SIGN),
                    graph_op_with(graph, AVX_vpand, sign, SIGN));
    return size;
}

static Value float_op(Graph *graph, TermKind kind, bool is_double, Value a, Value b, Value c)
{
    /* Each instruction for doubles comes after the one for floats. */
    static const struct {
        uint8_t op, number;
    } rows[] = {[TERM_ADD] = {AVX_vaddps, 0},           [TERM_SUBTRACT] = {AVX_vsubps, 0},
                [TERM_MULTIPLY] = {AVX_vmulps, 0},      [TERM_DIVIDE] = {AVX_vdivps, 0},
                [TERM_EQUAL] = {AVX_vcmpps, CMP_EQUAL}, [TERM_NOT_EQUAL] = {AVX_vcmpps, CMP_NOT_EQUAL},
                [TERM_LESS] = {AVX_vcmpps, CMP_LESS},   [TERM_LESS_OR_EQUAL] = {AVX_vcmpps, CMP_LESS_OR_EQUAL},
                [TERM_FUSED] = {AVX_vfmadd231ps, 0},    [TERM_SQRT] = {AVX_vsqrtps, 0},
                [TERM_ROUND_EVEN] = {AVX_vroundps, 0},  [TERM_FLOOR] = {AVX_vroundps, 1},
                [TERM_CEIL] = {AVX_vroundps, 2},        [TERM_TRUNC] = {AVX_vroundps, 3}};
    AvxOp op = (AvxOp)(rows[kind].op + is_double);
    return c ? graph_fused(graph, op, a, b, c) : graph_numbered_op(graph, op, a, b, rows[kind].number);
}

static Words on_floats(Graph *graph, const Term *term, const Words *in)
{
    if (term->kind == TERM_ABS)
        return with_sign(graph, in[0], graph_constant(graph, 0));
    if (term->kind == TERM_COPY_SIGN)
        return with_sign(graph, in[0], in[1].high ? in[1].high : in[1].low);
    if (term->kind == TERM_FUSED_HALVES)
        return (Words){fuse_halves(graph, in[0].low, in[1].low, in[2].low), 0};
    if (!in[0].high)
        return (Words){float_op(graph, term->kind, false, in[0].low, in[1].low, in[2].low), 0};
    Doubles sources[3] = {{{0}}}, result;
    for (unsigned i = 0; i < 3 && in[i].low; i++)
        sources[i] = join(graph, in[i]);
    for (unsigned i = 0; i < 2; i++)
        result.part[i] = float_op(graph, term->kind, true, sources[0].part[i], sources[1].part[i], sources[2].part[i]);
    Words words = split(graph, result);
    return (Words){words.low, term->type == TYPE_BOOL ? 0 : words.high};
}

/* Conversions. */

static Words to_doubles(Graph *graph, AvxOp op, Value value)
{
    Value first = graph_op(graph, op, graph_numbered_op(graph, AVX_vpermq, value, 0, QUARTERS_0_2), 0);
    Value second = graph_op(graph, op, graph_numbered_op(graph, AVX_vpermq, value, 0, QUARTERS_1_3), 0);
    return split(graph, (Doubles){{first, second}});
}

static Value from_doubles(Graph *graph, AvxOp op, Words words)
{
    Doubles doubles = join(graph, words);
    Value first = graph_op(graph, op, doubles.part[0], 0), second = graph_op(graph, op, doubles.part[1], 0);
    Value both = graph_numbered_op(graph, AVX_vperm2f128, first, second, LOW_HALVES);
    return graph_numbered_op(graph, AVX_vpermq, both, 0, QUARTERS_0_2_1_3);
}

/* The host converts only signed integers. */
static Words from_unsigned(Graph *graph, Value value, TermType type)
{
    if (type == TYPE_F32) {
        Value high = graph_op(graph, AVX_vcvtdq2ps, graph_op_with(graph, AVX_vpsrlvd, value, 16), 0);
        Value low = graph_op(graph, AVX_vcvtdq2ps, graph_op_with(graph, AVX_vpand, value, 0xffff), 0);
        return (Words){graph_fused(graph, AVX_vfmadd231ps, high, graph_constant(graph, float_to_bits(0x1p16f)), low),
                       0};
    }
    /* Under the top word of 2 to the 52, the low word counts in ones. */
    Words bias = {graph_constant(graph, 0), graph_constant(graph, (uint32_t)(double_to_bits(0x1p52) >> 32))};
    return on_floats(graph, &(Term){.kind = TERM_SUBTRACT, .type = TYPE_F64}, (Words[3]){{value, bias.high}, bias});
}

static Words between_integers(Graph *graph, Words a, TermType from, TermType to)
{
    if (from == TYPE_BOOL)
        a.low = graph_op_with(graph, AVX_vpsrlvd, a.low, 31);
    if (!type_is_wide(to))
        a.high = 0;
    else if (!a.high)
        a.high = type_is_signed(from) ? graph_op_with(graph, AVX_vpsravd, a.low, 31) : graph_constant(graph, 0);
    return a;
}

static Words convert(Graph *graph, Words a, TermType from, TermType to)
{
    if (!type_is_float(from) && !type_is_float(to))
        return between_integers(graph, a, from, to);
    if (from == TYPE_U32)
        return from_unsigned(graph, a.low, to);
    if (to == TYPE_F64 && (from == TYPE_I32 || from == TYPE_F32))
        return to_doubles(graph, from == TYPE_I32 ? AVX_vcvtdq2pd : AVX_vcvtps2pd, a.low);
    if (from == TYPE_F64 && (to == TYPE_I32 || to == TYPE_F32))
        return (Words){from_doubles(graph, to == TYPE_I32 ? AVX_vcvttpd2dq : AVX_vcvtpd2ps, a), 0};
    return (Words){graph_op(graph, from == TYPE_I32 ? AVX_vcvtdq2ps : AVX_vcvttps2dq, a.low, 0), 0};
}

/* Terms. */

static Words constant(Graph *graph, const Term *term)
{
    Value low = graph_constant(graph, (uint32_t)(term->type == TYPE_BOOL ? -term->bits : term->bits));
    return (Words){low, type_is_wide(term->type) ? graph_constant(graph, (uint32_t)(term->bits >> 32)) : 0};
}

static Words compute(Lanewise *lanewise, const Term *term)
{
    Graph *graph = lanewise->graph;
    TermType source_type = lanewise->terms->items[term->in[0]].type;
    Words in[3] = {{0}};
    uint32_t is_set;
    for (unsigned i = 0; i < 3 && term->in[i]; i++) {
        in[i] = lanewise_compute(lanewise, term->in[i]);
        if (term->kind == TERM_SELECT && graph_is_constant(graph, in[0].low, &is_set))
            return lanewise_compute(lanewise, term->in[is_set ? 1 : 2]);
    }
    switch (term->kind) {
    case TERM_CONSTANT: return constant(graph, term);
    case TERM_VARIABLE: return lanewise->variables[term->bits];
    case TERM_CONVERT: return convert(graph, in[0], source_type, term->type);
    case TERM_SELECT: return select_words(graph, in[0].low, in[1], in[2]);
    case TERM_SAME_BITS: return in[0];
    default:
        return type_is_float(source_type) ? on_floats(graph, term, in)
                                          : on_integers(graph, term->kind, source_type, in[0], in[1]);
    }
}

void lanewise_begin(Lanewise *lanewise)
{
    lanewise->round++;
}

Words lanewise_compute(Lanewise *lanewise, TermId id)
{
    if (lanewise->known[id].round != lanewise->round) {
        lanewise->known[id].words = compute(lanewise, &lanewise->terms->items[id]);
        lanewise->known[id].round = lanewise->round;
    }
    return lanewise->known[id].words;
}

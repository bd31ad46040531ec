/* video.c - PTX's video instructions, on parts of words.
 *
 * Each picks parts of its sources, computes with them exactly, perhaps saturates, and then merges the result into a
 * last operand or combines it with that:
 *
 *     vadd.u32.u32.u32.sat d.b2, a.b0, b.h1, c      c, with min(byte 0 of a + half 1 of b, 255) as its byte 2
 *     vabsdiff4.u32.u32.u32.add d, a, b, c          c, plus the distances between the four pairs of bytes */
#include "front/ptx/ptx.h"

#include <ctype.h>

typedef enum { ADD, SUBTRACT, DISTANCE, MINIMUM, MAXIMUM, AVERAGE, COMPARE, SHIFT_LEFT, SHIFT_RIGHT } Operation;
#define OPERATIONS "vadd vsub vabsdiff vmin vmax vavrg vset vshl vshr"

typedef struct {
    Operation operation;
    bool result_is_signed, a_is_signed, b_is_signed, saturates;
    uint32_t predicate; /* of COMPARE */
    bool count_wraps;   /* of the shifts */
} Video;

/* A byte, a half or the whole of a word. */
typedef struct {
    unsigned bits, index;
} Part;

static bool is_shift(const Video *video)
{
    return video->operation == SHIFT_LEFT || video->operation == SHIFT_RIGHT;
}

static bool take_sign(Ptx *p)
{
    return ptx_require(p, "u32 s32");
}

static Video take_video(Ptx *p, size_t name_length)
{
    Video video = {.operation = (Operation)ptx_position(arena_text(p->e->arena, p->name, name_length), OPERATIONS)};
    if (video.operation == COMPARE) {
        video.predicate = ptx_predicate(p, (PtxType){.ir = IR_I32, .kind = PTX_INTEGER, .is_signed = true});
    } else {
        video.result_is_signed = take_sign(p);
        video.saturates = ptx_has(p, "sat");
    }
    video.a_is_signed = take_sign(p);
    video.b_is_signed = take_sign(p);
    if (is_shift(&video))
        video.count_wraps = ptx_require(p, "clamp wrap");
    return video;
}

/* The operand without its selector and its sign, which the callers obey. */
static PtxOperand whole_of(Ptx *p, uint32_t index)
{
    PtxOperand whole = *ptx_operand(p, index);
    if (whole.kind == PTX_REGISTER)
        whole.selector = NULL;
    whole.has_minus &= !ptx_is(p, "vmad");
    return whole;
}

static const char *selector_of(Ptx *p, uint32_t index)
{
    const PtxOperand *operand = ptx_operand(p, index);
    return operand->kind == PTX_REGISTER ? operand->selector : NULL;
}

static IrInst *read_whole(Ptx *p, uint32_t index)
{
    PtxOperand whole = whole_of(p, index);
    return ptx_read_operand(p, &whole, IR_I32);
}

static void write_whole(Ptx *p, IrInst *value)
{
    PtxOperand whole = whole_of(p, 0);
    ptx_write_operand(p, &whole, ptx_coerce(p->e, value, IR_I32), false);
}

static IrInst *merged(Ptx *p, IrInst *word, Part part, IrInst *value)
{
    unsigned position = part.bits * part.index;
    IrInst *field = ptx_field(p, ptx_coerce(p->e, value, IR_I32), part.bits, 0, false);
    IrInst *others = ptx_binary_const(p, IR_AND, word, ~(low_mask(part.bits) << position));
    return ptx_binary(p, IR_OR, ptx_binary_const(p, IR_SHL, field, position), others);
}

static IrInst *shifted(Ptx *p, const Video *video, IrInst *a, IrInst *b)
{
    IrInst *count = ptx_coerce(p->e, b, IR_I32);
    count = video->count_wraps ? ptx_binary_const(p, IR_AND, count, 31) : ptx_binary_const(p, IR_UMIN, count, 32);
    return ptx_binary(p, video->operation == SHIFT_LEFT ? IR_SHL : IR_ASHR, a, count);
}

/* A half is rounded away from zero. */
static IrInst *average(Ptx *p, IrInst *a, IrInst *b)
{
    IrInst *sum = ptx_binary(p, IR_ADD, a, b);
    IrInst *bias = ptx_coerce(p->e, ptx_compare_const(p, IR_GREATER | IR_SIGNED, sum, 0), sum->type);
    return ptx_binary_const(p, IR_ASHR, ptx_binary(p, IR_ADD, sum, bias), 1);
}

/* `a` and `b` are signed, and wide enough for the result. */
static IrInst *compute(Ptx *p, const Video *video, IrInst *a, IrInst *b)
{
    switch (video->operation) {
    case ADD: return ptx_binary(p, IR_ADD, a, b);
    case SUBTRACT: return ptx_binary(p, IR_SUB, a, b);
    case DISTANCE: return ptx_distance(p, a, b, true);
    case MINIMUM: return ptx_binary(p, IR_SMIN, a, b);
    case MAXIMUM: return ptx_binary(p, IR_SMAX, a, b);
    case AVERAGE: return average(p, a, b);
    case COMPARE: return ptx_coerce(p->e, ir_compare(&p->e->b, video->predicate, a, b), a->type);
    default: return shifted(p, video, a, b);
    }
}

/* The scalar forms. No GPU since Kepler has these, so NVIDIA's assembler builds them from other instructions, and not
 * quite as PTX describes them. Programs are tested against what it builds, and the comments below say where that is. */

static Part part_of(Ptx *p, uint32_t index)
{
    enum { BYTES = 4 };
    const char *selector = selector_of(p, index);
    if (!selector)
        return (Part){32, 0};
    int position = ptx_position(selector, "b0 b1 b2 b3 h0 h1");
    if (position < 0)
        ptx_fail(p, "'.%s' is not a byte or a half of a word", selector);
    return position < BYTES ? (Part){8, (unsigned)position} : (Part){16, (unsigned)position - BYTES};
}

static IrInst *read_part(Ptx *p, uint32_t index, bool is_signed)
{
    Part part = part_of(p, index);
    return emit_resize(p->e, ptx_field(p, read_whole(p, index), part.bits, part.index, is_signed), IR_I64, is_signed);
}

static IrInst *sign_extended(Ptx *p, IrInst *wide, unsigned bits)
{
    return ptx_binary_const(p, IR_ASHR, ptx_binary_const(p, IR_SHL, wide, 64 - bits), 64 - bits);
}

/* A left shift keeps only 34 bits, and shifts saturate as words. A negative result counts as too large for a byte or a
 * half. An unsigned word is held only at zero, and wraps at the top. */
static IrInst *saturated(Ptx *p, const Video *video, IrInst *result, Part part)
{
    if (video->operation == SHIFT_LEFT)
        return ptx_clamp_integer(p, sign_extended(p, result, 34), 32, video->result_is_signed);
    if (part.bits < 32 && video->operation != SHIFT_RIGHT)
        return ptx_binary_const(p, IR_UMIN, result, low_mask(part.bits - video->result_is_signed));
    if (!video->result_is_signed)
        return ptx_binary_const(p, IR_SMAX, result, 0);
    return ptx_clamp_integer(p, result, 32, video->result_is_signed);
}

/* A sum, or a saturated shift, wraps before it is compared. */
static IrInst *second_extreme(Ptx *p, const Video *video, IrInst *result, bool is_maximum)
{
    static const IrOp ops[2][2] = {{IR_UMIN, IR_UMAX}, {IR_SMIN, IR_SMAX}};
    bool is_signed = video->operation == COMPARE ? video->a_is_signed : video->result_is_signed;
    if (video->operation == ADD || video->operation == SUBTRACT || (video->saturates && is_shift(video)))
        result = sign_extended(p, result, 32);
    return ptx_binary(p, ops[is_signed][is_maximum], result,
                      emit_resize(p->e, ptx_read(p, 3, IR_I32), IR_I64, is_signed));
}

static void translate_scalar(Ptx *p)
{
    Video video = take_video(p, strlen(p->name));
    Part part = part_of(p, 0);
    IrInst *a = read_part(p, 1, video.a_is_signed), *result = compute(p, &video, a, read_part(p, 2, video.b_is_signed));
    if (video.saturates)
        result = saturated(p, &video, result, part);
    int extreme = part.bits == 32 ? ptx_choose(p, "min max") : -1;
    /* A high half comes from the high half of the result, whereas every other part comes from its lowest bits. */
    if (part.bits == 16 && part.index == 1)
        result = ptx_binary_const(p, IR_LSHR, result, 16);
    if (part.bits < 32)
        result = merged(p, ptx_read(p, 3, IR_I32), part, result);
    else if (extreme >= 0)
        result = second_extreme(p, &video, result, extreme);
    else if (ptx_has(p, "add"))
        result = ptx_binary(p, IR_ADD, ptx_coerce(p->e, result, IR_I32), ptx_read(p, 3, IR_I32));
    write_whole(p, result);
}

/* `a * b + c`, either side of which may be negated, plus one for .po, and shifted right by 7 or 15. Whole words
 * count as signed, whatever their types. */
static void translate_vmad(Ptx *p)
{
    static const unsigned shifts[] = {0, 7, 15};
    take_sign(p);
    bool a_is_signed = take_sign(p), b_is_signed = take_sign(p);
    bool negates_product = ptx_operand(p, 1)->has_minus != ptx_operand(p, 2)->has_minus;
    bool negates_addend = ptx_operand(p, 3)->has_minus;
    bool is_signed = a_is_signed || b_is_signed || negates_product || negates_addend;
    if (selector_of(p, 0) || selector_of(p, 3))
        ptx_fail(p, "only its factors take selectors");

    IrInst *a = sign_extended(p, read_part(p, 1, a_is_signed), 32);
    IrInst *product = ptx_binary(p, IR_MUL, a, sign_extended(p, read_part(p, 2, b_is_signed), 32));
    IrInst *addend = emit_resize(p->e, read_whole(p, 3), IR_I64, true);
    if (negates_product)
        product = ptx_binary(p, IR_SUB, emit_const(p->e, IR_I64, 0), product);
    IrInst *sum = ptx_binary(p, negates_addend ? IR_SUB : IR_ADD, product, addend);
    sum = ptx_binary_const(p, IR_ADD, sum, ptx_has(p, "po"));
    sum = ptx_binary_const(p, is_signed ? IR_ASHR : IR_LSHR, sum, shifts[1 + ptx_choose(p, "shr7 shr15")]);
    if (ptx_has(p, "sat"))
        sum = ptx_clamp_integer(p, sum, 32, is_signed);
    write_whole(p, sum);
}

/* The forms on two halves or four bytes. */

/* The digits of a selector such as "b3210", each below `limit`. The highest lane's comes first. */
static const char *lane_digits(Ptx *p, uint32_t index, unsigned lanes, unsigned limit, const char *usual)
{
    const char *selector = selector_of(p, index);
    if (!selector)
        return usual;
    size_t count = 0;
    while (isdigit((unsigned char)selector[1 + count]) && (unsigned)(selector[1 + count] - '0') < limit)
        count++;
    bool is_complete = index ? count == lanes : count && count <= lanes;
    if (selector[0] != (lanes == 2 ? 'h' : 'b') || selector[1 + count] || !is_complete)
        ptx_fail(p, "it takes no '.%s' after a register", selector);
    return selector + 1;
}

/* The lanes of the two sources are numbered in one run. */
static IrInst *read_lane(Ptx *p, IrInst *const *sources, unsigned lanes, char digit, bool is_signed)
{
    unsigned lane = (unsigned)(digit - '0');
    return ptx_field(p, sources[lane / lanes], 32 / lanes, lane % lanes, is_signed);
}

static void translate_lanes(Ptx *p)
{
    size_t name_length = strlen(p->name) - 1;
    unsigned lanes = (unsigned)(p->name[name_length] - '0'), bits = 32 / lanes;
    Video video = take_video(p, name_length);
    bool adds = !video.saturates && ptx_has(p, "add");
    const char *first_lanes = lanes == 2 ? "10" : "3210", *second_lanes = lanes == 2 ? "32" : "7654";
    const char *written = lane_digits(p, 0, lanes, lanes, first_lanes);
    const char *of_a = lane_digits(p, 1, lanes, 2 * lanes, first_lanes);
    const char *of_b = lane_digits(p, 2, lanes, 2 * lanes, second_lanes);
    IrInst *sources[2] = {read_whole(p, 1)};
    sources[1] = read_whole(p, 2);
    IrInst *result = ptx_read(p, 3, IR_I32);
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (!strchr(written, (int)('0' + lane)))
            continue;
        IrInst *a = read_lane(p, sources, lanes, of_a[lanes - 1 - lane], video.a_is_signed);
        IrInst *value = compute(p, &video, a, read_lane(p, sources, lanes, of_b[lanes - 1 - lane], video.b_is_signed));
        if (video.saturates)
            value = ptx_clamp_integer(p, value, bits, video.result_is_signed);
        result = adds ? ptx_binary(p, IR_ADD, value, result) : merged(p, result, (Part){bits, lane}, value);
    }
    write_whole(p, result);
}

bool ptx_video(Ptx *p)
{
    static const PtxInstruction instructions[] = {
        {"vadd vsub vabsdiff vmin vmax vset vshl vshr", translate_scalar},
        {"vmad", translate_vmad},
        {"vadd2 vsub2 vabsdiff2 vmin2 vmax2 vavrg2 vset2", translate_lanes},
        {"vadd4 vsub4 vabsdiff4 vmin4 vmax4 vavrg4 vset4", translate_lanes},
    };
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}

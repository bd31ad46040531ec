/* special.c - PTX's special registers, such as %tid.x and %lanemask_lt. */
#include "front/ptx/ptx.h"

enum { NANOSECONDS_PER_TICK = 10, AXES = 3, WARP_BITS = 5, MOST_WARPS = 64 };

static IrInst *launch_value(Ptx *p, IrOp op, uint32_t axis)
{
    IrInst *value = ir_build(&p->e->b, op, IR_I32, 0, NULL);
    value->as.index = axis;
    return value;
}

/* Threads in a block, and blocks in a grid, are counted with x changing fastest. */
static IrInst *linear_index(Ptx *p, IrOp index_op, IrOp size_op)
{
    IrInst *index = launch_value(p, index_op, AXES - 1);
    for (uint32_t axis = AXES - 1; axis-- > 0;) {
        index = ptx_binary(p, IR_MUL, index, launch_value(p, size_op, axis));
        index = ptx_binary(p, IR_ADD, index, launch_value(p, index_op, axis));
    }
    return index;
}

static IrInst *launch_vector(Ptx *p, const char *name, const char *selector)
{
    static const IrOp ops[] = {IR_THREAD_ID, IR_BLOCK_DIM, IR_BLOCK_ID, IR_GRID_DIM};
    int vector = ptx_position(name, "%tid %ntid %ctaid %nctaid"), axis = ptx_position(selector, "x y z w");
    if (vector < 0 || axis < 0)
        return NULL;
    return axis == AXES ? ptx_word(p, 0) : launch_value(p, ops[vector], (uint32_t)axis);
}

static IrInst *lane_mask(Ptx *p, const char *name)
{
    /* The mask of lane 0, and whether that of another lane is the complement of it once shifted. */
    static const struct {
        const char *name;
        uint32_t pattern;
        bool is_inverted;
    } masks[] = {{"%lanemask_eq", 1, false},
                 {"%lanemask_ge", UINT32_MAX, false},
                 {"%lanemask_gt", UINT32_MAX - 1, false},
                 {"%lanemask_lt", UINT32_MAX, true},
                 {"%lanemask_le", UINT32_MAX - 1, true}};
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        if (!strcmp(name, masks[i].name)) {
            IrInst *lanes = ptx_binary(p, IR_SHL, ptx_word(p, masks[i].pattern), launch_value(p, IR_LANE_ID, 0));
            return ptx_binary_const(p, IR_XOR, lanes, masks[i].is_inverted ? UINT32_MAX : 0);
        }
    }
    return NULL;
}

static IrInst *time_register(Ptx *p, const char *name)
{
    bool is_clock = ptx_position(name, "%clock %clock64 %clock_hi") >= 0;
    if (!is_clock && ptx_position(name, "%globaltimer %globaltimer_lo %globaltimer_hi") < 0)
        return NULL;
    IrInst *time =
        is_clock ? ptx_call(p, "__ptx_clock", NULL, 0)
                 : ptx_binary_const(p, IR_MUL, ir_build(&p->e->b, IR_CLOCK, IR_I64, 0, NULL), NANOSECONDS_PER_TICK);
    return ptx_binary_const(p, IR_LSHR, time, strstr(name, "_hi") ? 32 : 0);
}

static IrInst *scalar_register(Ptx *p, const char *name)
{
    if (!strcmp(name, "%laneid"))
        return launch_value(p, IR_LANE_ID, 0);
    if (!strcmp(name, "%warpid"))
        return ptx_binary_const(p, IR_LSHR, linear_index(p, IR_THREAD_ID, IR_BLOCK_DIM), WARP_BITS);
    if (!strcmp(name, "%nwarpid"))
        return ptx_word(p, MOST_WARPS);
    if (!strcmp(name, "%dynamic_smem_size"))
        return launch_value(p, IR_SHARED_BYTES, 0);
    if (!strcmp(name, "%total_smem_size")) {
        IrInst *fixed_bytes = ptx_call(p, "__ptx_total_fixed_shared", NULL, 0);
        return ptx_binary(p, IR_ADD, fixed_bytes, launch_value(p, IR_SHARED_BYTES, 0));
    }
    if (!strcmp(name, "%nsmid"))
        return ptx_call(p, "__ptx_nsmid", NULL, 0);
    /* AMD's own numbers have gaps, and programs index arrays by this. So blocks are taken to be dealt out in turn. */
    if (!strcmp(name, "%smid"))
        return ptx_binary(p, IR_UREM, linear_index(p, IR_BLOCK_ID, IR_GRID_DIM), ptx_call(p, "__ptx_nsmid", NULL, 0));
    IrInst *mask = lane_mask(p, name);
    return mask ? mask : time_register(p, name);
}

IrInst *ptx_special_register(Ptx *p, const char *name, const char *selector)
{
    IrInst *value = selector ? launch_vector(p, name, selector) : scalar_register(p, name);
    if (!value)
        ptx_fail(p, "'%s%s%s' is not a declared register or a supported special one", name, selector ? "." : "",
                 selector ? selector : "");
    return value;
}

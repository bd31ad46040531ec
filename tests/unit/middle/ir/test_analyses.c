/* Each analysis against its definition, on random input. */
#include "middle/ir/build.h"
#include "middle/ir/fold.h"
#include "middle/ir/known.h"
#include "middle/ir/loops.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"

#include <math.h>

enum { MAX_BLOCKS = 12 };

static Arena arena;

static IrFunc *new_function(void)
{
    arena_reset(&arena);
    IrModule *module = ARENA_NEW(&arena, IrModule);
    module->arena = &arena;
    return ir_add_func(module, "f", IR_VOID);
}

static IrFunc *random_graph(uint64_t *seed, IrBlock **blocks, uint32_t count)
{
    IrFunc *fn = new_function();
    for (uint32_t i = 0; i < count; i++)
        blocks[i] = ir_add_block(fn, NULL);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t edges = (random_below(seed, 6) + 1) / 2; edges; edges--)
            ir_add_edge(blocks[i], blocks[1 + random_below(seed, count - 1)]);
    return fn;
}

/* The blocks that can be reached without entering `avoided`, as a mask. */
static uint32_t reached(const IrBlock *from, const IrBlock *avoided, uint32_t seen)
{
    if (from == avoided || seen >> from->id & 1)
        return seen;
    seen |= 1u << from->id;
    for (uint32_t i = 0; i < from->succs.count; i++)
        seen = reached(from->succs.items[i], avoided, seen);
    return seen;
}

static bool is_in_loop(const IrDominators *dominators, const IrBlock *header, const IrBlock *block)
{
    uint32_t onward = reached(block, header, 0) | 1u << block->id;
    for (uint32_t i = 0; i < header->preds.count; i++) {
        const IrBlock *latch = header->preds.items[i];
        if (ir_dominates(dominators, header, latch) &&
            (block == header || (latch != header && onward >> latch->id & 1)))
            return ir_is_reachable(dominators, block);
    }
    return false;
}

static void check_graph(const IrFunc *fn, IrBlock *const *blocks, uint32_t count)
{
    IrDominators dominators = ir_dominators(fn, &arena), post_dominators = ir_post_dominators(fn, &arena);
    IrLoops loops = ir_find_loops(&dominators, &arena);
    uint32_t live = reached(fn->first, NULL, 0), exits = 0;
    bool always_ends = true;
    for (uint32_t i = 0; i < count; i++)
        exits |= (uint32_t)!blocks[i]->succs.count << i;
    for (uint32_t i = 0; i < count; i++)
        always_ends &= (reached(blocks[i], NULL, 0) & exits) != 0;
    for (uint32_t i = 0; i < count * count; i++) {
        const IrBlock *a = blocks[i / count], *b = blocks[i % count];
        if (!(live >> a->id & live >> b->id & 1))
            continue;
        const IrLoop *loop = ir_loop_of(&loops, a);
        CHECK_EQ(ir_dominates(&dominators, a, b), !(reached(fn->first, a, 0) >> b->id & 1));
        CHECK(!always_ends || ir_dominates(&post_dominators, a, b) == !(reached(b, a, 0) & exits));
        CHECK_EQ(loop && loop->header == a && ir_loop_contains(&loops, loop, b), is_in_loop(&dominators, a, b));
    }
}

static void dominators_and_loops_match_their_definitions(void)
{
    for (uint64_t trial = 0, seed = 1; trial < 2000; trial++) {
        IrBlock *blocks[MAX_BLOCKS];
        uint32_t count = 2 + random_below(&seed, MAX_BLOCKS - 1);
        check_graph(random_graph(&seed, blocks, count), blocks, count);
    }
}

static uint64_t random_bits(uint64_t *seed, IrType type)
{
    uint64_t bits = random_next(seed), top = low_mask(ir_type_bits(type));
    uint64_t choices[] = {
        bits, bits >> random_below(seed, 64), -(bits % 5), bits % 5, top / 2 + bits % 3, bits << 23, bits << 52};
    return choices[random_below(seed, COUNT_OF(choices))] & top;
}

static bool is_same_value(IrType type, uint64_t a, uint64_t b)
{
    return a == b || (ir_is_float(type) && isnan(ir_float_value(type, a)) && isnan(ir_float_value(type, b)));
}

static IrInst *random_operation(IrBuilder *b, uint64_t *seed)
{
    IrType integer = IR_I8 + random_below(seed, 4), real = IR_F32 + random_below(seed, 2), word = MAX(integer, IR_I32);
    IrOp op = IR_ADD + random_below(seed, IR_UTOF - IR_ADD);
    IrType from = op <= IR_ICMP ? integer : op <= IR_PERMUTE ? IR_I32 : real, to = from;
    if (op > IR_FCLASS) {
        op = IR_FCONVERT + random_below(seed, 5);
        from = op >= IR_STOF ? word : real;
        to = op == IR_FCONVERT ? IR_F32 + IR_F64 - real : op >= IR_STOF ? real : word;
    }
    IrInst *inst = ir_build(b, op, op == IR_ICMP || op == IR_FCMP || op == IR_FCLASS ? IR_I1 : to, 0, NULL);
    for (int i = 0; i < ir_ops[op].arg_count; i++) {
        IrType type = i && ((op >= IR_SHL && op <= IR_ASHR) || op == IR_LDEXP || op == IR_FCLASS) ? IR_I32 : from;
        uint64_t bits = random_bits(seed, type);
        bits = i == 1 && op >= IR_SDIV && op <= IR_UREM ? MAX(bits, 1)
               : i == 2 && op == IR_PERMUTE             ? bits & 0x07070707
                                                        : bits;
        ir_add_arg(b->fn, inst, ir_const(b->fn, type, bits));
    }
    if (op == IR_ICMP || op == IR_FCMP)
        inst->as.predicate =
            (1 + random_below(seed, 6)) | random_below(seed, 2) * (op == IR_ICMP ? IR_SIGNED : IR_UNORDERED);
    return inst;
}

static uint64_t interpret(const IrInst *inst, const uint64_t *params)
{
    uint64_t args[3] = {0}, noise = 0;
    if (!inst->block)
        return inst->op == IR_PARAM ? params[inst->as.index] : inst->as.bits;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = interpret(ir_arg(inst, i), params);
    return interpreter_evaluate(inst, args, &noise);
}

static void folding_agrees_with_the_interpreter(void)
{
    for (uint64_t trial = 0, seed = 2; trial < 50000; trial++) {
        IrBuilder b = ir_builder_at_end(ir_add_block(new_function(), NULL), 0);
        const IrInst *inst = random_operation(&b, &seed), *folded = ir_fold(b.fn, inst);
        CHECK_MSG(folded && is_same_value(inst->type, folded->as.bits, interpret(inst, (uint64_t[4]){0})),
                  "%s, trial %u", ir_ops[inst->op].name, (unsigned)trial);
    }
}

static IrInst *random_tree(IrBuilder *b, uint64_t *seed, IrType type, unsigned depth)
{
    if (!depth || !random_below(seed, 5))
        return random_below(seed, 2) ? ir_const(b->fn, type, random_bits(seed, type))
                                     : b->fn->params.items[type - IR_I8].value;
    IrOp op = IR_ADD + random_below(seed, IR_ICMP - IR_ADD + 3);
    IrInst *x = random_tree(b, seed, op > IR_ICMP ? IR_I8 + random_below(seed, 4) : type, depth - 1);
    if (op > IR_ICMP)
        return ir_convert(b, x->type > type ? IR_TRUNC : op == IR_ICMP + 1 ? IR_ZEXT : IR_SEXT, type, x);
    IrInst *y = random_tree(b, seed, op >= IR_SHL && op <= IR_ASHR ? IR_I32 : type, depth - 1);
    if (op == IR_ICMP)
        return ir_select(b, ir_compare(b, (1 + 3 * random_below(seed, 2)) | random_below(seed, 2) * IR_SIGNED, x, y), x,
                         y);
    return ir_binary(b, op, x, op >= IR_SDIV && op <= IR_UREM ? ir_binary_const(b, IR_OR, y, 1) : y);
}

static void known_bits_and_ranges_hold(void)
{
    for (uint64_t trial = 0, seed = 3; trial < 20000; trial++) {
        IrBuilder b = ir_builder_at_end(ir_add_block(new_function(), NULL), 0);
        for (IrType type = IR_I8; type <= IR_I64; type++)
            ir_add_param(b.fn, type);
        const IrInst *root = random_tree(&b, &seed, IR_I8 + random_below(&seed, 4), 4);
        IrKnown known = ir_known(&(IrFacts){.fn = b.fn, .scratch = &arena}, root);
        for (uint32_t run = 0; run < 8; run++) {
            uint64_t params[4];
            for (uint32_t i = 0; i < 4; i++)
                params[i] = random_bits(&seed, IR_I8 + i);
            uint64_t value = interpret(root, params);
            int64_t number = sign_extend(value, ir_type_bits(root->type));
            CHECK_MSG(!(value & known.zeros) && !(~value & known.ones) && known.min <= value && value <= known.max &&
                          known.signed_min <= number && number <= known.signed_max,
                      "trial %u", (unsigned)trial);
        }
    }
}

int main(void)
{
    RUN(dominators_and_loops_match_their_definitions);
    RUN(folding_agrees_with_the_interpreter);
    RUN(known_bits_and_ranges_hold);
    arena_free(&arena);
    return check_status();
}

/* The graph's form and the uniformity analysis, against a wave that keeps uniform values in one register. */
#include "middle/ir/build.h"
#include "middle/ir/loops.h"
#include "middle/ir/ssa.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"
#include "tests/support/legal.h"

#include <stdlib.h>

static Arena arena;

/* A random kernel has a few words and a flag, which its blocks stir and branch on. It stores their final values. */
enum { WORDS = 4, FLAG = WORDS, VARIABLES, MAX_BLOCKS = 14 };

typedef struct {
    uint64_t *seed;
    IrFunc *fn;
    IrBlock *blocks[MAX_BLOCKS];
    uint32_t block_count, back_edge_odds, lane_odds, stir_odds;
    IrInst *at_start[MAX_BLOCKS][VARIABLES], *at_end[MAX_BLOCKS][VARIABLES];
    IrInst *lane;
} Generator;

static bool one_in(const Generator *g, uint32_t odds)
{
    return !random_below(g->seed, odds);
}

static IrInst *random_bits(Generator *g, IrBuilder *b, IrInst *const *values, uint64_t mask)
{
    IrInst *word =
        one_in(g, g->lane_odds) ? ir_binary(b, IR_ADD, g->lane, values[0]) : values[random_below(g->seed, WORDS)];
    word = ir_binary_const(b, IR_LSHR, ir_binary_const(b, IR_MUL, word, random_next(g->seed) | 1), 27);
    return ir_binary_const(b, IR_AND, word, mask);
}

static IrInst *random_condition(Generator *g, IrBuilder *b, IrInst *const *values)
{
    return ir_compare(b, IR_EQUAL, random_bits(g, b, values, 1), ir_const(g->fn, IR_I32, 0));
}

static void stir(Generator *g, IrBuilder *b, IrInst **values)
{
    IrInst **word = &values[random_below(g->seed, WORDS)];
    switch (random_below(g->seed, 7)) {
    case 0: *word = ir_const(g->fn, IR_I32, random_next(g->seed)); break;
    case 1: *word = ir_binary(b, IR_ADD, *word, ir_convert(b, IR_ZEXT, IR_I32, values[FLAG])); break;
    case 2: values[FLAG] = random_condition(g, b, values); break;
    case 3: *word = ir_binary(b, IR_XOR, *word, random_bits(g, b, values, 31)); break;
    default: *word = ir_binary_const(b, IR_ADD, *word, random_next(g->seed));
    }
}

static IrBlock *random_target(const Generator *g, uint32_t from, bool may_go_back)
{
    if (from && may_go_back && one_in(g, g->back_edge_odds))
        return g->blocks[1 + random_below(g->seed, from)];
    return g->blocks[from + 1 + random_below(g->seed, MIN(g->block_count - from - 1, may_go_back ? MAX_BLOCKS : 2))];
}

static void end_block(Generator *g, IrBuilder *b, uint32_t index, IrInst *const *values)
{
    uint32_t kind = random_below(g->seed, 16);
    if (index == g->block_count - 1 || (index > 3 && !kind)) {
        IrInst *offset = ir_convert(b, IR_ZEXT, IR_I64, ir_binary_const(b, IR_MUL, g->lane, 4 * (uint64_t)VARIABLES));
        IrInst *row = ir_binary(b, IR_PTRADD, g->fn->params.items[0].value, offset);
        for (uint64_t i = 0; i < VARIABLES; i++)
            ir_store(b, ir_binary_const(b, IR_PTRADD, row, 4 * i), ir_convert(b, IR_ZEXT, IR_I32, values[i]), 4);
        ir_build(b, IR_RETURN, IR_VOID, 0, NULL);
    } else if (kind < 5) {
        ir_jump(b, random_target(g, index, kind == 4));
    } else if (kind < 15) {
        IrInst *condition = kind < 7 ? values[FLAG] : random_condition(g, b, values);
        IrBlock *near = random_target(g, index, false), *far = random_target(g, index, true);
        ir_branch(b, condition, kind & 1 ? near : far, kind & 1 ? far : near);
    } else {
        IrInst *value = random_bits(g, b, values, 7), *inst = ir_build(b, IR_SWITCH, IR_VOID, 1, &value);
        ir_add_edge(b->block, random_target(g, index, false));
        for (uint32_t label = random_below(g->seed, 2); label < 10; label += 1 + random_below(g->seed, 2)) {
            ir_add_arg(g->fn, inst, ir_const(g->fn, IR_I32, label));
            ir_add_edge(b->block, random_target(g, index, one_in(g, 3)));
        }
    }
}

static void fill_block(Generator *g, uint32_t index)
{
    IrBuilder b = ir_builder_at_end(g->blocks[index], 0);
    IrInst **values = g->at_end[index];
    for (uint32_t i = 0; i < VARIABLES; i++) {
        IrType type = i == FLAG ? IR_I1 : IR_I32;
        IrInst *initial = i == FLAG ? ir_const(g->fn, type, 1) : g->fn->params.items[1].value;
        values[i] = g->at_start[index][i] = index ? ir_phi(b.block, type, 0) : initial;
    }
    if (!index)
        g->lane = ir_build(&b, IR_LANE_ID, IR_I32, 0, NULL);
    for (uint32_t count = one_in(g, g->stir_odds) ? random_below(g->seed, 5) : 0; count--;)
        stir(g, &b, values);
    end_block(g, &b, index, values);
}

static void connect_phis(Generator *g)
{
    for (uint32_t at = 1; at < g->block_count; at++)
        for (uint32_t i = 0; i < VARIABLES; i++)
            for (uint32_t k = 0; k < g->blocks[at]->preds.count; k++)
                ir_add_arg(g->fn, g->at_start[at][i], g->at_end[g->blocks[at]->preds.items[k]->id][i]);
    ir_remove_unreachable_blocks(g->fn, &arena);
    for (int round = 0; round < 4; round++)
        IR_EACH_BLOCK(block, g->fn)
            IR_EACH_PHI(phi, block)
                if (ir_phi_only_value(phi))
                    ir_replace(phi, ir_phi_only_value(phi));
}

static const char *random_kernel(uint64_t *seed)
{
    IrModule module = {.arena = &arena};
    Generator g = {.seed = seed, .fn = ir_add_func(&module, "k", IR_VOID)};
    g.block_count = 3 + random_below(seed, MAX_BLOCKS - 2);
    g.back_edge_odds = 2 + random_below(seed, 3);
    g.lane_odds = 2 + random_below(seed, 6);
    g.stir_odds = 1 + random_below(seed, 3);
    g.fn->is_kernel = true;
    ir_add_param(g.fn, IR_PTR_GLOBAL);
    ir_add_param(g.fn, IR_I32);
    for (uint32_t i = 0; i < g.block_count; i++)
        g.blocks[i] = ir_add_block(g.fn, NULL);
    for (uint32_t i = 0; i < g.block_count; i++)
        fill_block(&g, i);
    connect_phis(&g);
    return module_to_text(&arena, &module);
}

typedef struct {
    uint32_t words[INTERPRETER_LANES * VARIABLES];
    const char *failure;
} Outcome;

static Outcome run_wave(const IrModule *module, bool is_legal, uint32_t argument)
{
    Outcome outcome = {{0}, NULL};
    Interpreter *in = interpreter_new(&arena, module);
    in->lanes = 8;
    in->models_registers = is_legal;
    in->steps_left = is_legal ? 1000000 : 400;
    interpreter_run(in, func_named(module, "k"),
                    (uint64_t[]){interpreter_map(in, outcome.words, sizeof outcome.words), argument});
    outcome.failure = in->failure;
    return outcome;
}

/* Returns false if the original does not finish. */
static bool check_wave(const IrModule *before, const IrModule *after, uint32_t argument)
{
    Outcome want = run_wave(before, false, argument);
    if (want.failure)
        return false;
    Outcome got = run_wave(after, true, argument);
    if (got.failure || memcmp(got.words, want.words, sizeof got.words) != 0)
        CHECK_MSG(false, "%s with %u\n%s\n%s", got.failure ? got.failure : "wrong values", argument,
                  module_to_text(&arena, before), module_to_text(&arena, after));
    return true;
}

/* Outside loops, the blocks that one dominates follow it, but for the last. */
static void check_regions_are_adjacent(const IrFunc *fn)
{
    IrDominators dominators = ir_dominators(fn, &arena);
    IrLoops loops = ir_find_loops(&dominators, &arena);
    IR_EACH_BLOCK(block, fn)
        for (const IrBlock *later = block->next; !ir_loop_of(&loops, block) && later && later->next;
             later = later->next)
            CHECK(!ir_dominates(&dominators, block, later) || ir_dominates(&dominators, block, later->prev));
}

static void random_graphs(void)
{
    const char *effort = getenv("BARRACUDA_TEST_EFFORT");
    uint64_t seed = 1;
    long rounds = 5000 * (effort ? strtol(effort, NULL, 10) : 1), finished = 0, irreducible = 0, uniform_phis = 0;
    for (long round = 0; round < rounds; round++) {
        const char *text = random_kernel(&seed);
        IrModule *before = module_from_text(&arena, text), *after = legal_module(&arena, text, "gfx1100", true);
        IrDominators dominators = ir_dominators(before->funcs.items[0], &arena);
        irreducible += ir_find_loops(&dominators, &arena).is_irreducible;
        for (int i = 0; i < 3; i++)
            finished += check_wave(before, after, (uint32_t)random_next(&seed));
        check_regions_are_adjacent(after->funcs.items[0]);
        IR_EACH_BLOCK(block, after->funcs.items[0])
            IR_EACH_PHI(phi, block)
                uniform_phis += !(phi->flags & IR_DIVERGENT);
        arena_reset(&arena);
    }
    CHECK_MSG(finished > rounds && irreducible > rounds / 20 && uniform_phis > rounds / 2,
              "%ld finished, %ld irreducible, %ld uniform phis", finished, irreducible, uniform_phis);
}

/* The text is legal already, and says what is divergent. */
static void check_marks(const char *text)
{
    CHECK_TEXT(module_to_text(&arena, legal_module(&arena, text, "gfx1100", false)), text);
}

static void a_counter_stays_uniform_around_divergent_code(void)
{
    check_marks("kernel void @k(ptr.global %0, i32 %1) {\n"
                "b0:\n    %2 = thread_id i32 divergent\n    jump -> b1\n"
                "b1:\n    %3 = phi i32 b0: 0, b3: %6\n    %4 = icmp i1 ult %2, %3 divergent\n    branch %4 -> b2, b3\n"
                "b2:\n    store %0, %3 align 4\n    jump -> b3\n"
                "b3:\n    %5 = phi i32 b1: 1, b2: 2 divergent\n    %6 = add i32 %3, 1\n    store %0, %5 align 4\n"
                "    %7 = icmp i1 ult %6, %1\n    branch %7 -> b1, b4\n"
                "b4:\n    store %0, %6 align 4\n    return\n}\n");
}

static void a_divergent_exit_spares_the_next_loop(void)
{
    check_marks("kernel void @k(ptr.global %0, i32 %1) {\n"
                "b0:\n    %2 = thread_id i32 divergent\n    jump -> b1\n"
                "b1:\n    %3 = phi i32 b0: 0, b1: %4\n    %4 = add i32 %3, 1\n    %5 = icmp i1 ult %4, %2 divergent\n  "
                "  branch %5 -> b1, b2\n"
                "b2:\n    %6 = phi i32 b1: %4 divergent\n    jump -> b3\n"
                "b3:\n    %7 = phi i32 b3: %8, b2: 0\n    %8 = add i32 %7, 1\n    store %0, %6 align 4\n"
                "    %9 = icmp i1 ult %8, %1\n    branch %9 -> b3, b4\n"
                "b4:\n    return\n}\n");
}

static void a_uniform_exit_under_a_divergent_branch_is_divergent(void)
{
    check_marks("kernel void @k(ptr.global %0, i32 %1) {\n"
                "b0:\n    %2 = thread_id i32 divergent\n    jump -> b1\n"
                "b1:\n    %3 = phi i32 b0: 0, b3: %4\n    %4 = add i32 %3, 1\n    %5 = icmp i1 ult %2, %3 divergent\n  "
                "  branch %5 -> b2, b3\n"
                "b2:\n    %6 = icmp i1 ult %4, %1\n    branch %6 -> b3, b4\n"
                "b3:\n    store %0, %4 align 4\n    jump -> b1\n"
                "b4:\n    %7 = phi i32 b2: %4 divergent\n    store %0, %7 align 4\n    return\n}\n");
}

/* Only the first branch is divergent. The lanes of b1 reach b4 directly or through the join b3. */
static void lanes_stay_split_after_a_partial_join(void)
{
    check_marks(
        "kernel void @k(ptr.global %0, i1 %1) {\n"
        "b0:\n    %2 = thread_id i32 divergent\n    %3 = icmp i1 eq %2, i32 0 divergent\n    branch %3 -> b1, b2\n"
        "b1:\n    branch %1 -> b3, b4\n"
        "b2:\n    store %0, %2 align 4\n    jump -> b3\n"
        "b3:\n    fence scope block\n    jump -> b4\n"
        "b4:\n    %4 = phi i32 b1: 1, b3: 2 divergent\n    store %0, %4 align 4\n    return\n}\n");
}

static void sources_and_sinks_of_divergence(void)
{
    check_marks("func void @f(i32 %0 divergent) {\nb0:\n"
                "    %1 = alloca ptr.private size 4 align 4\n    %2 = load i32 %1 align 4 divergent\n"
                "    %3 = spacecast ptr %1\n    %4 = load i32 %3 align 4 divergent\n"
                "    %5 = load i32 ptr.shared 0 align 4\n    %6 = atomic i32 add ptr.shared 0, 1 align 4 scope block "
                "divergent\n"
                "    %7 = icmp i1 eq %0, %5 divergent\n    %8 = ballot i32 %7\n    %9 = first_lane i32 %0\n"
                "    %10 = shuffle i32 %0, %8\n    %11 = shuffle i32 %8, %0 divergent\n    %12 = block_id i32\n    "
                "return\n}\n");
}

static void empty_blocks_go_and_returns_meet(void)
{
    const char *text =
        "func i32 @f(i1 %c, i1 %d) {\na:\nbranch %c -> b, c\nb:\njump -> d\nc:\njump -> d\nd:\nbranch %d -> e, f\n"
        "e:\nreturn i32 1\nf:\nbranch i1 0 -> g, h\ng:\nunreachable\nh:\nreturn i32 2\n}\n";
    const IrFunc *fn = legal_module(&arena, text, "gfx1100", false)->funcs.items[0];
    CHECK_EQ(fn->block_ids, 3);
    CHECK_EQ(count_op(fn, IR_BRANCH), 1);
}

static void lanes_take_turns_at_a_call(void)
{
    const char *text = "func i32 @twice(i32 %x) {\na:\n%r = add i32 %x, %x\nreturn %r\n}\n"
                       "func i32 @square(i32 %x) {\na:\n%r = mul i32 %x, %x\nreturn %r\n}\n"
                       "kernel void @k(ptr.global %out, i32 %n) {\na:\n%lane = lane_id i32\njump -> b\n"
                       "b:\n%i = phi i32 a: 0, b: %j\n%j = add i32 %i, 1\n%odd = trunc i1 %i\n%last = select ptr %odd, "
                       "@twice, @square\n"
                       "%w = call i32 %last, %lane\n%more = icmp i1 ult %j, %lane\nbranch %more -> b, c\n"
                       "c:\n%low = icmp i1 ult %lane, %n\n%f = select ptr %low, @twice, @square\n%x = call i32 %f, "
                       "%w\n%y = call i32 %last, %x\n"
                       "%at = zext i64 %lane\n%offset = shl i64 %at, i32 2\n%p = ptradd ptr.global %out, "
                       "%offset\nstore %p, %y align 4\nreturn\n}\n";
    IrModule *after = legal_module(&arena, text, "gfx1100", false);
    CHECK(check_wave(module_from_text(&arena, text), after, 5));
    CHECK_EQ(count_op(func_named(after, "k"), IR_BRANCH), 1 + 2 * 2);
}

int main(void)
{
    RUN(a_counter_stays_uniform_around_divergent_code);
    RUN(a_divergent_exit_spares_the_next_loop);
    RUN(a_uniform_exit_under_a_divergent_branch_is_divergent);
    RUN(lanes_stay_split_after_a_partial_join);
    RUN(sources_and_sinks_of_divergence);
    RUN(empty_blocks_go_and_returns_meet);
    RUN(lanes_take_turns_at_a_call);
    RUN(random_graphs);
    arena_free(&arena);
    return check_status();
}

/* What the random kernels cannot show: rounding under contraction, pointers as values, other threads, and growth. */
#include "base/buffer.h"
#include "middle/ir/fold.h"
#include "middle/ir/loops.h"
#include "middle/ir/verify.h"
#include "middle/opt/opt.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"

static Arena arena;
static const PassContext context = {.scratch = &arena, .optimise = true};

/* Returns @f. */
static IrFunc *after(FunctionPass *pass, const char *text)
{
    IrFunc *fn = func_named(module_from_text(&arena, text), "f");
    pass(fn, &context);
    const char *fault = ir_verify_func(fn, &arena);
    CHECK_MSG(!fault, "%s", fault);
    return fn;
}

static uint64_t call(const IrFunc *fn, uint64_t first, uint64_t second)
{
    Interpreter *interpreter = interpreter_new(&arena, fn->module);
    uint64_t result = interpreter_run(interpreter, fn, (uint64_t[]){first, second});
    CHECK_MSG(!interpreter->failure, "%s", interpreter->failure);
    return result;
}

static float contracted(const char *sum, const char *flag)
{
    const IrFunc *fn = after(
        opt_contract, arena_printf(&arena,
                                   "func f32 @f(f32 %%x, f32 %%z) {\nb0:\n"
                                   "%%p = fmul f32 %%x, %%x %s\n%%n = fneg f32 %%p\n%%s = %s contract\nreturn %%s\n}\n",
                                   flag, sum));
    float x = 1 + 0x1p-12f, z = strstr(sum, "fadd f32 %p") || strstr(sum, "fsub f32 %z, %n") ? -1 : 1;
    return float_from_bits((uint32_t)call(fn, float_to_bits(x), float_to_bits(z)));
}

static void contraction_rounds_once_and_keeps_signs(void)
{
    float exact = 0x1p-11f + 0x1p-24f;
    CHECK(contracted("fadd f32 %p, %z", "contract") == exact);
    CHECK(contracted("fsub f32 %p, %z", "contract") == exact);
    CHECK(contracted("fsub f32 %z, %p", "contract") == -exact);
    CHECK(contracted("fadd f32 %z, %n", "contract") == -exact);
    CHECK(contracted("fsub f32 %z, %n", "contract") == exact);
    CHECK(contracted("fsub f32 %p, %z", "") == 0x1p-11f);
}

static void check_division(IrOp op, unsigned bits, uint64_t divisor, uint64_t mask, uint64_t *seed)
{
    const char *text = arena_printf(
        &arena, "func i%u @f(i%u %%x) {\nb0:\n%%m = and i%u %%x, 0x%llx\n%%q = %s i%u %%m, 0x%llx\nreturn %%q\n}\n",
        bits, bits, bits, (unsigned long long)mask, ir_ops[op].name, bits, (unsigned long long)divisor);
    const IrFunc *before = func_named(module_from_text(&arena, text), "f"), *fn = after(opt_divide_by_constants, text);
    uint64_t last = mask / divisor * divisor, half = mask / 2 / divisor * divisor;
    uint64_t dividends[] = {0,        divisor - 1, divisor,      last - 1,         last, mask, half - 1, half, -half,
                            1 - half, mask / 2,    mask / 2 + 1, random_next(seed)};
    CHECK_EQ(count_op(fn, op), 0);
    for (size_t i = 0; i < COUNT_OF(dividends); i++)
        CHECK_MSG(call(fn, dividends[i] & mask, 0) == call(before, dividends[i] & mask, 0), "%s", text);
    arena_reset(&arena);
}

static void division_by_constants_is_exact_at_the_edges(void)
{
    for (uint64_t trial = 0, seed = 1; trial < 4000; trial++) {
        unsigned bits = 8u << random_below(&seed, 4);
        uint64_t all = low_mask(bits), divisor = (random_next(&seed) & all) >> random_below(&seed, bits);
        uint64_t mask = trial % 3 ? all : all >> random_below(&seed, bits);
        check_division(IR_SDIV + random_below(&seed, 4), bits, MAX(trial % 5 ? divisor : -divisor & all, 1), mask,
                       &seed);
    }
}

static void a_shared_pointer_may_step_below_its_array_and_be_null(void)
{
    const IrFunc *fn = after(
        opt_infer_spaces,
        "variable ptr.shared @tile size 16 align 4\n"
        "func i32 @f(i1 %use) {\nb0:\n%base = spacecast ptr @tile\n%maybe = select ptr %use, %base, null\n"
        "%none = icmp i1 eq %maybe, ptr null\n%last = ptradd ptr %maybe, i64 12\nbranch %none -> done, loop\n"
        "loop:\n%p = phi ptr b0: %last, loop: %q\n%n = phi i32 b0: 0, loop: %m\nstore %p, %n align 4\n"
        "%m = add i32 %n, 1\n%q = ptradd ptr %p, i64 -4\n%more = icmp i1 uge %q, %base\nbranch %more -> loop, done\n"
        "done:\n%r = phi i32 b0: -1, loop: %m\nreturn %r\n}\n");
    CHECK_EQ(count_op(fn, IR_SPACECAST), 0);
    CHECK_EQ(call(fn, 1, 0), 4);
    CHECK_EQ(call(fn, 0, 0), UINT32_MAX);
}

/* `first` and `second` are alternatives, and the load of %in follows the second. */
static bool is_invariant_after(const char *qualifier, const char *first, const char *second)
{
    const IrFunc *fn = after(
        opt_mark_invariant_loads,
        arena_printf(&arena,
                     "variable ptr.shared @tile size 4 align 4\n"
                     "kernel void @f(ptr.global %%in %s, ptr.global %%out, i1 %%c) {\nb0:\nbranch %%c -> b1, b2\n"
                     "b1:\n%s\nreturn\nb2:\n%s\n%%x = load i32 %%in align 4\nstore %%out, %%x align 4\nreturn\n}\n",
                     qualifier, first, second));
    return fn->last->last->prev->prev->flags & IR_INVARIANT;
}

static void loads_are_invariant_only_before_any_write(void)
{
    CHECK(is_invariant_after("", "store %out, i32 1 align 4", ""));
    CHECK(is_invariant_after("", "", "store @tile, i32 1 align 4\nbarrier"));
    CHECK(is_invariant_after("restrict", "", "store %out, i32 1 align 4\nbarrier"));
    CHECK(!is_invariant_after("", "", "store %out, i32 1 align 4"));
    CHECK(!is_invariant_after("", "store %out, i32 1 align 4\nbarrier", "barrier"));
    CHECK(!is_invariant_after("", "", "fence scope device"));
    CHECK(!is_invariant_after("restrict", "", "store %in, i32 1 align 4"));
}

static bool section_stays_in_loop(const char *acquire)
{
    const IrFunc *fn =
        after(opt_thread_jumps,
              arena_printf(&arena,
                           "func void @f(ptr.global %%lock, ptr.global %%data) {\nb0:\njump -> spin\n"
                           "spin:\n%%old = %s\n%%won = icmp i1 eq %%old, i32 0\nbranch %%won -> section, latch\n"
                           "section:\nstore %%data, i32 1 align 4\njump -> latch\n"
                           "latch:\n%%done = phi i1 spin: 0, section: 1\nbranch %%done -> out, spin\nout:\nreturn\n}\n",
                           acquire));
    IrDominators dominators = ir_dominators(fn, &arena);
    IrLoops loops = ir_find_loops(&dominators, &arena);
    return ir_loop_of(&loops, fn->params.items[1].value->uses->user->block);
}

static void threading_leaves_a_critical_section_in_its_spin_loop(void)
{
    CHECK(section_stays_in_loop("atomic i32 cas %lock, 1, 0 align 4 scope device"));
    CHECK(!section_stays_in_loop("load i32 %lock align 4"));
}

/* The signed sum overflows, but only where its value is not used, as after if-conversion. */
static void a_sum_that_may_wrap_inherits_no_range_from_its_signed_twin(void)
{
    const IrFunc *fn =
        after(opt_number_values,
              "func i32 @f(i32 %x, i32 %y) {\nb0:\n%m = and i32 %x, 0x7fffffff\n%a = add i32 %m, 1 nsw\n"
              "%ha = ashr i32 %a, 1\n%c = icmp i1 ne %y, i32 0\nbranch %c -> b1, b3\n"
              "b1:\n%d = icmp i1 eq %y, %ha\n%b = add i32 %m, 1\n%hb = ashr i32 %b, 1\n"
              "%e = icmp i1 ne %hb, i32 5\nbranch %e -> b2, b3\n"
              "b2:\n%wrapped = icmp i1 slt %hb, i32 0\n%r = zext i32 %wrapped\nreturn %r\nb3:\nreturn i32 2\n}\n");
    CHECK_EQ(call(fn, INT32_MAX, 1), 1);
    CHECK_EQ(call(fn, 100, 1), 0);
}

static void inlining_stops_before_it_explodes(void)
{
    enum { LEVELS = 40 };
    Buffer text = {.arena = &arena};
    buffer_printf(&text, "func i32 @f0(i32 %%x) {\nb0:\n%%y = mul i32 %%x, %%x\nreturn %%y\n}\n");
    for (int i = 1; i <= LEVELS; i++)
        buffer_printf(&text,
                      "func i32 @f%d(i32 %%x) {\nb0:\n%%a = call i32 @f%d, %%x\n%%b = add i32 %%a, 3\n"
                      "%%c = call i32 @f%d, %%b\nreturn %%c\n}\n",
                      i, i - 1, i - 1);
    IrModule *module = module_from_text(&arena, buffer_text(&text));
    uint64_t expected = call(func_named(module, "f13"), 5, 0), size = 0;
    opt_inline(module, &context);
    for (uint32_t i = 0; i < module->funcs.count; i++)
        size += module->funcs.items[i]->value_ids;
    CHECK(size < 100000);
    CHECK_EQ(count_op(func_named(module, "f8"), IR_CALL), 0);
    CHECK_EQ(call(func_named(module, "f13"), 5, 0), expected);
}

int main(void)
{
    RUN(contraction_rounds_once_and_keeps_signs);
    RUN(division_by_constants_is_exact_at_the_edges);
    RUN(a_shared_pointer_may_step_below_its_array_and_be_null);
    RUN(loads_are_invariant_only_before_any_write);
    RUN(threading_leaves_a_critical_section_in_its_spin_loop);
    RUN(a_sum_that_may_wrap_inherits_no_range_from_its_signed_twin);
    RUN(inlining_stops_before_it_explodes);
    arena_free(&arena);
    return check_status();
}

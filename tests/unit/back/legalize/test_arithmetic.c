/* Expansions give the values that the interpreter gives the original operations, while approximations vary. */
#include "back/legalize/legalize.h"
#include "base/buffer.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"
#include "tests/support/legal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static Arena arena;
static uint64_t seed = 1;
static const char *const integer_types[] = {"i1", "i8", "i16", "i32", "i64"};

/* Of any length, and often next to a power of two. */
static uint64_t random_integer(void)
{
    uint64_t bits = random_next(&seed), shape = random_next(&seed);
    uint64_t value = shape & 0x300 ? bits >> shape % 64 : ((uint64_t)1 << shape % 64) + bits % 5 - 2;
    if (!(shape & 0x7000)) /* near a tie between two floats */
        value = (value & ~low_mask(bit_length(value) * 5 / 8)) + bits % 3 - 1;
    return shape & 0xc00 ? value : -value;
}

static uint64_t random_float(IrType type)
{
    static const double edges[] = {0,      INFINITY, NAN,      0x1p31,   0x1p32,    0x1p63,
                                   0x1p64, 0x1p-96,  0x1p-767, 0x1p-126, 0x1p-1022, 1};
    uint64_t shape = random_next(&seed);
    double value = shape & 1 ? edges[random_below(&seed, COUNT_OF(edges))] : (double)random_integer();
    if (shape & 6)
        value = shape & 2 ? value : value * value;
    else
        return random_next(&seed) >> (shape & 8 ? 0 : random_below(&seed, 64));
    value = shape & 0x30 ? value : -value;
    return (type == IR_F32 ? float_to_bits((float)value) : double_to_bits(value)) + random_below(&seed, 3) - 1;
}

static bool is_nan(IrType type, uint64_t bits)
{
    return type == IR_F32 ? isnan(float_from_bits((uint32_t)bits)) : type == IR_F64 && isnan(double_from_bits(bits));
}

/* BARRACUDA_TEST_EFFORT multiplies the number of trials. */
static void check_function(const char *text, int trials, bool optimise)
{
    const char *effort = getenv("BARRACUDA_TEST_EFFORT");
    IrModule *before = module_from_text(&arena, text), *after = legal_module(&arena, text, "gfx1100", optimise);
    Interpreter *reference = interpreter_new(&arena, before), *subject = interpreter_new(&arena, after);
    const IrFunc *fn = before->funcs.items[0];
    IrType type = fn->params.items[0].value->type;
    for (long i = trials * (effort ? strtol(effort, NULL, 10) : 1); i--;) {
        uint64_t args[] = {ir_is_float(type) ? random_float(type) : random_integer(), random_integer()};
        if (ir_is_int(type) && i % 3 == 0) /* next to a multiple */
            args[0] = args[1] * (random_integer() >> bit_length(args[1]) % 64) + random_below(&seed, 3) - 1;
        uint64_t want = interpreter_run(reference, fn, args),
                 got = interpreter_run(subject, after->funcs.items[0], args);
        bool agree = got == want || (is_nan(fn->result, got) && is_nan(fn->result, want));
        if (!CHECK_MSG(agree && !subject->failure,
                       "%#" PRIx64 ", %#" PRIx64 " gives %#" PRIx64 ", not %#" PRIx64 " in\n%s", args[0], args[1], got,
                       want, text))
            break;
    }
    arena_reset(&arena);
}

/* The operands are shifted down first, so that the pass knows their ranges. A zero divisor becomes 1. */
static void check_division(const char *op, const char *type, const char *shift, unsigned x_shift, unsigned y_shift)
{
    for (int optimise = 0; optimise < 2; optimise++) {
        check_function(
            arena_printf(
                &arena,
                "func %s @f(%s %%a, %s %%b) {\nb:\n%%x = %s %s %%a, i32 %u\n%%c = %s %s %%b, i32 %u\n"
                "%%z = icmp i1 eq %%c, %s 0\n%%y = select %s %%z, 1, %%c\n%%r = %s %s %%x, %%y\nreturn %%r\n}\n",
                type, type, type, shift, type, x_shift, shift, type, y_shift, type, type, op, type),
            1000, optimise);
    }
}

static void division(void)
{
    static const char *const ops[] = {"udiv", "urem", "sdiv", "srem"};
    static const unsigned shifts[] = {0, 10, 11, 31, 32, 43};
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        for (size_t k = 0; k < COUNT_OF(integer_types); k++)
            check_division(ops[i], integer_types[k], "lshr", 0, 0);
        for (size_t k = 0; k < COUNT_OF(shifts); k++) {
            const char *type = shifts[k] < 31 ? "i32" : "i64";
            check_division(ops[i], type, "lshr", shifts[k], 0);
            check_division(ops[i], type, "lshr", shifts[k], shifts[k]);
            check_division(ops[i], type, "ashr", shifts[k], shifts[k]);
        }
    }
}

static void quotient_and_remainder_share_an_expansion(void)
{
    const char *text =
        "func i64 @f(i64 %x, i64 %b) {\nb:\n%y = or i64 %b, 1\n%q = sdiv i64 %x, %y\n%r = srem i64 %x, %y\n"
        "%s = xor i64 %q, %r\nreturn %s\n}\n";
    CHECK_EQ(count_op(legal_module(&arena, text, "gfx1100", false)->funcs.items[0], IR_APPROX_RCP), 1);
    check_function(text, 1000, true);
}

static void check_unary(const char *op, const char *to, const char *from, int trials)
{
    check_function(arena_printf(&arena, "func %s @f(%s %%x) {\nb:\n%%r = %s %s %%x\nreturn %%r\n}\n", to, from, op, to),
                   trials, true);
}

static void floats(void)
{
    for (int i = 0; i < 2; i++) {
        const char *type = i ? "f64" : "f32";
        check_unary("fsqrt", type, type, 20000);
        check_unary("ftos", "i64", type, 10000);
        check_unary("ftou", "i64", type, 10000);
        check_unary("stof", type, "i64", 10000);
        check_unary("utof", type, "i64", 10000);
        for (int k = 0; k < 8; k++)
            check_function(
                arena_printf(&arena,
                             "func %s @f(i64 %%x) {\nb:\n%%y = %s i64 %%x, i32 %d\n%%r = %s %s %%y\nreturn %%r\n}\n",
                             type, k & 1 ? "ashr" : "lshr", k & 2 ? 31 : 32, k & 4 ? "stof" : "utof", type),
                500, true);
    }
}

static void integers_of_every_width(void)
{
    static const char *const ops[] = {"add", "sub", "mul",  "smulhi", "umulhi", "and",
                                      "or",  "xor", "smin", "smax",   "umin",   "umax"};
    static const char *const predicates[] = {"eq", "ne", "ult", "uge", "slt", "sge"}, *const shifts[] = {"shl", "lshr",
                                                                                                         "ashr"};
    for (size_t k = 0; k < COUNT_OF(integer_types); k++) {
        const char *t = integer_types[k];
        for (size_t i = 0; i < COUNT_OF(ops); i++)
            check_function(arena_printf(&arena,
                                        "func %s @f(%s %%x, %s %%y) {\nb:\n%%r = %s %s %%x, %%y\nreturn %%r\n}\n", t, t,
                                        t, ops[i], t),
                           500, true);
        for (size_t i = 0; i < COUNT_OF(predicates); i++)
            check_function(arena_printf(&arena,
                                        "func i1 @f(%s %%x, %s %%y) {\nb:\n%%r = icmp i1 %s %%x, %%y\nreturn %%r\n}\n",
                                        t, t, predicates[i]),
                           200, true);
        for (size_t i = 0; i < COUNT_OF(shifts); i++)
            check_function(arena_printf(&arena,
                                        "func %s @f(%s %%x, i32 %%y) {\nb:\n%%r = %s %s %%x, %%y\nreturn %%r\n}\n", t,
                                        t, shifts[i], t),
                           200, true);
        for (size_t i = 0; i < k; i++) {
            check_unary("trunc", integer_types[i], t, 100);
            check_unary("zext", t, integer_types[i], 100);
            check_unary("sext", t, integer_types[i], 100);
        }
    }
}

/* A loop over a random narrow expression, where one operation's stray upper bits would upset the next. */
static void narrow_chains(void)
{
    static const char *const ops[] = {"add",  "sub",    "mul",    "and", "or",   "xor", "smin",
                                      "umax", "smulhi", "umulhi", "shl", "lshr", "ashr"};
    for (int round = 0; round < 300; round++) {
        const char *t = integer_types[1 + round % 2];
        Buffer text = {.arena = &arena};
        buffer_printf(&text,
                      "func i64 @f(%s %%0, i64 %%y) {\na:\n%%1 = trunc %s %%y\njump -> b\nb:\n"
                      "%%i = phi i32 a: 0, b: %%n\n%%2 = phi %s a: %%0, b: %%9\n",
                      t, t, t);
        for (uint32_t i = 3; i < 10; i++) {
            uint32_t op = random_below(&seed, COUNT_OF(ops) + 1), x = random_below(&seed, i),
                     y = random_below(&seed, i);
            if (op == COUNT_OF(ops))
                buffer_printf(&text, "%%c%u = icmp i1 %s %%%u, %%%u\n%%%u = select %s %%c%u, %%%u, -3\n", i,
                              x & 1 ? "slt" : "ugt", x, y, i, t, i, i - 1);
            else if (op >= 10 || !y)
                buffer_printf(&text, "%%%u = %s %s %%%u, %s %u\n", i, ops[op], t, i - 1, op >= 10 ? "i32" : t,
                              random_below(&seed, 256));
            else
                buffer_printf(&text, "%%%u = %s %s %%%u, %%%u\n", i, ops[op], t, i - 1, y);
        }
        buffer_printf(&text,
                      "%%n = add i32 %%i, 1\n%%more = icmp i1 ult %%n, i32 3\nbranch %%more -> b, c\nc:\n%%r = %s i64 "
                      "%%9\nreturn %%r\n}\n",
                      round & 2 ? "sext" : "zext");
        check_function(buffer_text(&text), 30, true);
    }
}

static void no_needless_extension(void)
{
    const IrFunc *fn =
        legal_module(&arena,
                     "func i1 @f(ptr.global %p) {\nb:\n%x = load i8 %p\n%y = lshr i8 %x, i32 1\n%z = add i8 %y, 3\n"
                     "%c = icmp i1 ult %z, %x\nreturn %c\n}\n",
                     "gfx1100", true)
            ->funcs.items[0];
    CHECK_EQ(count_op(fn, IR_ZEXT), 1);
    CHECK_EQ(count_op(fn, IR_AND) + count_op(fn, IR_TRUNC), 0);
}

static void check_double_test(const char *predicate, uint64_t constant)
{
    const char *text =
        arena_printf(&arena, "func i1 @f(f64 %%a) {\nb:\n%%r = fcmp i1 %s %%a, f64 %.17e\nreturn %%r\n}\n", predicate,
                     double_from_bits(constant));
    IrModule *before = module_from_text(&arena, text), *after = module_from_text(&arena, text);
    CHECK(legalize_double_tests(after->funcs.items[0], &(PassContext){.scratch = &arena}));
    Interpreter *reference = interpreter_new(&arena, before), *subject = interpreter_new(&arena, after);
    for (uint64_t i = 0; i < 40; i++) {
        uint64_t near = (constant + i / 2 - 2) ^ i << 63, arg = i < 10 ? near : random_float(IR_F64);
        CHECK_MSG(interpreter_run(subject, after->funcs.items[0], &arg) ==
                      interpreter_run(reference, before->funcs.items[0], &arg),
                  "%#" PRIx64 " in\n%s", arg, text);
    }
    arena_reset(&arena);
}

/* The constants lie on and beside the numbers whose low word is zero, where the high word nearly decides. */
static void doubles_compare_as_integers(void)
{
    static const char *const predicates[] = {"oeq", "une", "olt", "oge", "ugt", "ule"};
    static const uint64_t high_words[] = {0, 1, 2, 0x3ff00000, 0x3ff00001, 0x80000000, 0xbff00000};
    static const uint64_t low_words[] = {0, 1, 2, UINT32_MAX};
    for (size_t p = 0; p < COUNT_OF(predicates); p++)
        for (size_t high = 0; high < COUNT_OF(high_words); high++)
            for (size_t low = 0; low < COUNT_OF(low_words); low++)
                check_double_test(predicates[p], high_words[high] << 32 | low_words[low]);
}

int main(void)
{
    RUN(doubles_compare_as_integers);
    RUN(division);
    RUN(quotient_and_remainder_share_an_expansion);
    RUN(floats);
    RUN(integers_of_every_width);
    RUN(narrow_chains);
    RUN(no_needless_extension);
    arena_free(&arena);
    return check_status();
}

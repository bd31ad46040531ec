/* The printer, the parser and the verifier. */
#include "middle/ir/build.h"
#include "middle/ir/text.h"
#include "middle/ir/verify.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"

static Arena arena;

static const char sample[] =
    "variable ptr.constant @table size 24 align 8 external immutable visible source \"ns::table\" bytes \"07000000ff\""
    " pointer 8 @sum 0 pointer 16 @\"odd \\22name\" -4\n"
    "variable ptr.shared @\"odd \\22name\" size 0 align 16 declared\n"
    "\n"
    "kernel void @k(ptr.global %0 restrict, ptr.constant %1 aggregate size 12 align 4) external max_threads 64 "
    "min_blocks 2 {\n"
    "b0:\n"
    "    %2 = alloca ptr.private size 16 align 4\n"
    "    %3 = thread_id i32 index 1 divergent\n"
    "    %4 = call i32 @sum, %3\n"
    "    %5 = atomic i32 cas %0, %4, 0x80000000 align 4 scope device\n"
    "    %6 = load words4 %0 align 16 volatile\n"
    "    %7 = extract f32 %6 index 3\n"
    "    %8 = fma f32 %7, 0.1, 0x7fc00001 contract\n"
    "    %9 = fcmp i1 ult %8, f32 -0.0\n"
    "    %10 = select ptr.shared %9, null, @\"odd \\22name\"\n"
    "    store %10, f64 1e+300 align 8\n"
    "    memset %2, i8 undef, i64 16 align 1\n"
    "    fence scope system\n"
    "    fence scope block order acquire\n"
    "    store %0, %4 align 4 scope device order release\n"
    "    barrier i32 -1\n"
    "    converge\n"
    "    switch %5, i32 -1, i32 2 -> b1, b2, b2\n"
    "b1:\n"
    "    jump -> b2\n"
    "b2:\n"
    "    %11 = phi i1 b0: 1, b1: %9, b0: 1\n"
    "    %12 = reduce i32 smin %3, %4\n"
    "    %13 = match i32 i64 7, 255\n"
    "    %14 = named_barrier i32 1, 64, %11 index 1\n"
    "    return\n"
    "}\n"
    "\n"
    "func i32 @sum(i32 %0) inline noinline {\n"
    "b0:\n"
    "    jump -> b1\n"
    "b1: unroll 4\n"
    "    %1 = phi i32 b1: %3, b0: 0\n"
    "    %2 = phi i32 b1: %4, b0: 0\n"
    "    %3 = add i32 %1, 1 nsw nuw\n"
    "    %4 = add i32 %2, %3\n"
    "    %5 = icmp i1 slt %3, %0\n"
    "    branch %5 -> b1, b2\n"
    "b2:\n"
    "    return %4\n"
    "}\n"
    "\n"
    "func void @elsewhere(f64 %0) external\n";

static void text_round_trips(void)
{
    CHECK_TEXT(module_to_text(&arena, module_from_text(&arena, sample)), sample);
}

static void parsed_code_runs(void)
{
    IrModule *module = module_from_text(&arena, sample);
    CHECK_EQ(interpreter_run(interpreter_new(&arena, module), func_named(module, "sum"), (uint64_t[]){10}), 55);
}

static void constants_keep_their_bits(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        IrType type = (IrType)(IR_I1 + random_below(&seed, IR_PTR_PRIVATE));
        IrModule module = {.arena = &arena};
        IrFunc *fn = ir_add_func(&module, "f", type);
        IrBuilder b = ir_builder_at_end(ir_add_block(fn, NULL), 0);
        uint64_t bits = random_next(&seed);
        IrInst *constant = ir_const(fn, type, (uint64_t)sign_extend(bits, 1 + random_below(&seed, 64)));
        ir_build(&b, IR_RETURN, IR_VOID, 1, &constant);
        fn = func_named(module_from_text(&arena, module_to_text(&arena, &module)), "f");
        CHECK_EQ(ir_arg(fn->first->last, 0)->as.bits, constant->as.bits);
    }
}

/* What the parser or the verifier says, or else the text again with its lines. */
static const char *read_back(const char *text)
{
    Sources sources = {.arena = &arena};
    Buffer out = {.arena = &arena};
    Diags diags = {.sources = &sources, .capture = &out};
    IrModule module = {.arena = &arena};
    if (ir_parse(&module, sources_add(&sources, "t.ir", text, (uint32_t)strlen(text)), &diags)) {
        const char *fault = ir_verify_module(&module, &arena);
        if (fault)
            return fault;
        ir_print_module(&out, &module, &sources);
    }
    return buffer_text(&out);
}

static void lines_round_trip(void)
{
    const char *text =
        "ir 2\n\nline 7 \"a.cu\"\nfunc i32 @f(i32 %0) {\nb0:\n    %1 = add i32 %0, 1\n    line 3 \"b.h\"\n"
        "    %2 = add i32 %1, 1\n    line 9\n    return %2\n}\n";
    CHECK_TEXT(read_back(text), text);
}

static void check_rejected(const char *text, const char *message)
{
    const char *got = read_back(text);
    CHECK_MSG(strstr(got, message), "wanted \"%s\", got \"%s\"", message, got);
}

static void bad_modules_are_rejected(void)
{
    check_rejected("", "expected 'ir' and a version");
    check_rejected("ir 99\n", "t.ir:1:4: error: this is version 99");
    check_rejected("ir 2\nfunc void @f()\nfunc void @f()\n", "t.ir:3:11: error: redefinition of '@f'");
    check_rejected("ir 2\nvariable ptr.global @v size 1 align 1 bytes \"0102\"", "only 1 bytes");
    check_rejected("ir 2\nvariable ptr.global @v size 4 align 1 pointer 0 @v 0", "outside the variable");
    check_rejected("ir 2\nvariable ptr.private @v size 4 align 1", "lives in global");
    check_rejected("ir 2\nkernel i32 @k()", "a kernel returns nothing");
}

static void bad_bodies_are_rejected(void)
{
    static const char *const cases[][2] = {
        {"%y = frob i32 %x", "t.ir:4:6: error: unknown operation 'frob'"},
        {"%y = add i32 %x, %z\nreturn", "undefined value '%z'"},
        {"%x = add i32 1, 1", "redefinition of '%x'"},
        {"%y = add i8 256, 1", "at most 255"},
        {"call @g\nreturn", "undefined symbol '@g'"},
        {"jump -> nowhere", "undefined label 'nowhere'"},
        {"return\nreturn", "already ended"},
        {"store %p, 1", "a constant with its type"},
        {"jump -> b\nb:\n%y = phi i32 b: 1\nreturn", "no edge is left"},
        {"jump -> b\nb:\n%y = phi i32\nreturn", "0 values for 1 incoming edges"},
        {"%y = add i32 %x, 1", "no terminator"},
        {"%y = add i32 %x, i64 1\nreturn", "at '%2 = add i32 %0, i64 1': an argument's type differs"},
        {"%y = add i32 %x\nreturn", "wrong number of arguments"},
        {"%y = add i32 %y, 1\nreturn", "does not dominate"},
        {"branch i1 1 -> b, c\nb:\n%y = lane_id i32\njump -> c\nc:\nstore %p, %y\nreturn", "does not dominate"},
        {"%y = fadd i32 %x, 1\nreturn", "does not exist for this type"},
        {"%y = zext i8 %x\nreturn", "no such conversion"},
        {"%y = load i32 %p order release\nreturn", "cannot have this order"},
        {"%y = reduce i32 swap %x\nreturn", "cannot be combined this way"},
        {"%y = shl i64 1, 1\nreturn", "must be an i32"},
        {"%y = load i1 %p\nreturn", "cannot be in memory"},
        {"%y = load i32 %p align 3\nreturn", "power of two"},
        {"%y = extract i64 %p index 1\nreturn", "outside the whole"},
        {"%y = ptradd ptr %p, %x\nreturn", "as wide as the pointer"},
        {"call @f, %x\nreturn", "another number of arguments"},
        {"return %x", "returns another type"},
        {"jump -> a", "leads to the entry block"},
        {"branch %x -> b, b\nb:\nreturn", "must be an i1"},
        {"jump -> b, b\nb:\nreturn", "wrong number of successors"},
        {"switch %x, i32 1, i32 1 -> b, b, b\nb:\nreturn", "two cases have one value"},
        {"jump -> b\nb:\n%y = alloca ptr.private size 4 align 4\nreturn", "belongs in the entry block"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_rejected(arena_printf(&arena, "ir 2\nfunc void @f(i32 %%x, ptr %%p) {\na:\n%s\n}\n", cases[i][0]),
                       cases[i][1]);
}

static void broken_links_are_found(void)
{
    for (int damage = 0; damage < 5; damage++) {
        IrFunc *fn = func_named(module_from_text(&arena, sample), "sum");
        IrBlock *loop = fn->first->next;
        switch (damage) {
        case 0: ir_remove(loop->last->prev); break;
        case 1: loop->preds.items[0] = fn->last; break;
        case 2: ir_remove_arg(loop->first, 1); break;
        case 3: ir_add_arg(fn, ir_new_inst(fn, IR_CLZ, IR_I32, 1), loop->first); break;
        default: loop->first->id = loop->last->id;
        }
        CHECK_MSG(ir_verify_func(fn, &arena), "damage %d went unnoticed", damage);
    }
}

static void damaged_text_is_rejected_or_stable(void)
{
    uint64_t seed = 2;
    for (int i = 0; i < 3000; i++) {
        char *text = arena_printf(&arena, "ir 2\n%s", sample);
        uint32_t length = (uint32_t)strlen(text), to = random_below(&seed, length - 8),
                 from = random_below(&seed, length - 8);
        memmove(text + to, text + from, 1 + random_below(&seed, 3));
        const char *result = read_back(text);
        if (!strncmp(result, "ir 2\n", 5))
            CHECK_TEXT(read_back(result), result);
        else
            CHECK_MSG(strstr(result, "error: ") || !strncmp(result, "in '", 4), "%s", result);
        arena_reset(&arena);
    }
}

int main(void)
{
    RUN(text_round_trips);
    RUN(parsed_code_runs);
    RUN(constants_keep_their_bits);
    RUN(lines_round_trip);
    RUN(bad_modules_are_rejected);
    RUN(bad_bodies_are_rejected);
    RUN(broken_links_are_found);
    RUN(damaged_text_is_rejected_or_stable);
    arena_free(&arena);
    return check_status();
}

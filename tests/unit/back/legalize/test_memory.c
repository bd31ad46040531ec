/* Copies, atomics and merged accesses leave memory as the original code does. */
#include "base/buffer.h"
#include "tests/support/check.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"
#include "tests/support/legal.h"

#include <stdlib.h>

enum { BYTES = 1024 };

static Arena arena;
static uint64_t seed = 1;

/* A body can use the global memory %g and its alias %h, the read-only %c, @s and %l, and the number %n. The last two
 * start as copies of %c, and are copied out at the end. */
static const char *kernel(const char *body)
{
    return arena_printf(&arena,
                        "variable ptr.shared @s size 1024 align 16\n"
                        "kernel void @k(ptr.global %%g, ptr.global %%h, ptr.constant %%c, i64 %%n) {\na:\n"
                        "%%l = alloca ptr.private size 1024 align 16\n%%f = spacecast ptr %%h\n"
                        "memcpy @s, %%c, i64 1024 align 16\nmemcpy %%l, %%c, i64 1024 align 16\n%s"
                        "%%out1 = ptradd ptr.global %%g, i64 1024\nmemcpy %%out1, @s, i64 1024 align 16\n"
                        "%%out2 = ptradd ptr.global %%g, i64 2048\nmemcpy %%out2, %%l, i64 1024 align 16\nreturn\n}\n",
                        body);
}

static const uint8_t *run(const IrModule *module, uint64_t contents, uint64_t n, uint32_t lanes)
{
    uint8_t *memory = arena_alloc(&arena, 4 * (size_t)BYTES);
    for (int i = 0; i < 4 * BYTES; i += 8)
        memcpy(memory + i, &(uint64_t){random_next(&contents)}, 8);
    Interpreter *in = interpreter_new(&arena, module);
    uint64_t address = interpreter_map(in, memory, 4 * (size_t)BYTES);
    in->lanes = lanes;
    interpreter_run(in, module->funcs.items[0], (uint64_t[]){address, address, address + 3 * (uint64_t)BYTES, n});
    CHECK_MSG(!in->failure, "%s in\n%s", in->failure, module_to_text(&arena, module));
    return memory;
}

static void check_body(const char *body, uint64_t n, uint32_t lanes)
{
    const char *text = kernel(body);
    uint64_t contents = random_next(&seed);
    const IrModule *after = legal_module(&arena, text, contents & 1 ? "gfx1100" : "gfx1200", true);
    if (memcmp(run(module_from_text(&arena, text), contents, n, lanes), run(after, contents, n, lanes),
               4 * (size_t)BYTES) != 0)
        CHECK_MSG(false, "memory differs for %%n = %d:\n%s\n%s", (int)n, body, module_to_text(&arena, after));
    arena_reset(&arena);
}

typedef struct {
    const char *name, *type, *offset_type;
} Base;

/* All but the last are writable. */
static const Base bases[] = {{"%g", "ptr.global", "i64"}, {"%h", "ptr.global", "i64"},  {"%f", "ptr", "i64"},
                             {"@s", "ptr.shared", "i32"}, {"%l", "ptr.private", "i32"}, {"%c", "ptr.constant", "i64"}};
enum { WRITABLE_BASES = COUNT_OF(bases) - 1 };

static void print_address(Buffer *body, const char *name, uint32_t number, const Base *base, uint32_t offset)
{
    buffer_printf(body, "%%%s%u = ptradd %s %s, %s %u\n", name, number, base->type, base->name, base->offset_type,
                  offset);
}

static void copies(void)
{
    for (int round = 0; round < 600; round++) {
        Buffer body = {.arena = &arena};
        uint32_t align = 1u << random_below(&seed, 5), size = random_below(&seed, round & 1 ? 400 : 40);
        const char *sizes[] = {arena_printf(&arena, "i64 %u", size), "%n", "%words"}, *chosen = sizes[round % 3];
        buffer_puts(&body, "%words = and i64 %n, -4\n%byte = trunc i8 %n\n");
        print_address(&body, "p", 0, &bases[random_below(&seed, WRITABLE_BASES)], align);
        print_address(&body, "p", 1, &bases[random_below(&seed, COUNT_OF(bases))], 512 + align);
        if (round % 5 < 3)
            buffer_printf(&body, "memcpy %%p0, %%p1, %s align %u\n", chosen, align);
        else
            buffer_printf(&body, "memset %%p0, %s, %s align %u\n", round % 5 == 3 ? "%byte" : "i8 0xa5", chosen, align);
        check_body(buffer_text(&body), size, 1);
    }
}

/* Many lanes contend in the commutative operations; one lane also stores the old value. */
static void check_atomic(const char *op, const char *type, uint32_t size, bool commutes)
{
    for (uint32_t round = 0; round < 12; round++) {
        Buffer body = {.arena = &arena};
        const Base *base = &bases[round % WRITABLE_BASES];
        uint32_t lanes = commutes && round & 1 ? 5 : 1;
        print_address(&body, "p", 0, base, size * random_below(&seed, 8));
        buffer_printf(&body,
                      "%%x = load %s %%c\n%%y = load %s %s\n%%old = atomic %s %s %%p0, %%x%s align %u scope %s\n", type,
                      type, round & 2 ? "%p0" : "%g", type, op, strcmp(op, "cas") ? "" : ", %y", size,
                      round & 4 ? "system" : "device");
        print_address(&body, "p", 1, &bases[0], 128);
        buffer_printf(&body, "store %%p1, %s\n", lanes == 1 ? "%old" : "%x");
        check_body(buffer_text(&body), 0, lanes);
    }
}

static void atomics(void)
{
    static const char *const ops[] = {"add", "sub", "smin", "smax", "umin", "umax", "and",
                                      "or",  "xor", "inc",  "dec",  "swap", "cas"};
    static const char *const types[] = {"i8", "i16", "i32", "i64"};
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        for (uint32_t k = 0; k < COUNT_OF(types); k++)
            check_atomic(ops[i], types[k], 1u << k, i < 11);
    check_atomic("fadd", "f32", 4, true);
    check_atomic("fadd", "f64", 8, true);
    check_atomic("cas", "f64", 8, false);
}

/* Loads and stores crowd a few bytes through bases that may be the same memory. */
static const char *random_accesses(void)
{
    static const char *const types[] = {"i8", "i16", "i32", "f32", "i64", "f64"};
    static const uint32_t sizes[] = {1, 2, 4, 4, 8, 8};
    Buffer body = {.arena = &arena};
    uint32_t near_bases[] = {random_below(&seed, COUNT_OF(bases)), random_below(&seed, COUNT_OF(bases))};
    uint32_t usual_type = random_below(&seed, COUNT_OF(types)), slots = 4 + random_below(&seed, 14),
             count = 4 + random_below(&seed, 20);
    uint32_t loaded[32], latest[COUNT_OF(types)] = {0}, load_count = 0;
    for (uint32_t i = 1; i <= count; i++) {
        uint32_t base = near_bases[!random_below(&seed, 5)];
        uint32_t type = random_below(&seed, 4) ? usual_type : random_below(&seed, COUNT_OF(types));
        uint32_t align = random_below(&seed, 16) ? sizes[type] : 1;
        print_address(&body, "p", i, &bases[base], align * random_below(&seed, slots));
        if (base == WRITABLE_BASES || random_below(&seed, 2)) {
            buffer_printf(&body, "%%v%u = load %s %%p%u align %u\n", i, types[type], i, align);
            latest[type] = loaded[load_count++] = i;
        } else if (latest[type] && random_below(&seed, 2)) {
            buffer_printf(&body, "store %%p%u, %%v%u align %u\n", i, latest[type], align);
        } else {
            buffer_printf(&body, "store %%p%u, %s 0x%x align %u\n", i, types[type], random_below(&seed, 256), align);
        }
    }
    for (uint32_t i = 0; i < load_count; i++) {
        print_address(&body, "q", i, &bases[0], 512 + 8 * i);
        buffer_printf(&body, "store %%q%u, %%v%u volatile\n", i, loaded[i]);
    }
    return buffer_text(&body);
}

static void merging_keeps_meaning(void)
{
    const char *effort = getenv("BARRACUDA_TEST_EFFORT");
    for (long rounds = 2000 * (effort ? strtol(effort, NULL, 10) : 1); rounds--;)
        check_body(random_accesses(), 0, 1);
}

/* How many loads are left of `count` neighbouring ones. */
static uint32_t loads_left(const char *processor, const Base *base, const char *type, uint32_t size, uint32_t align,
                           uint32_t count)
{
    Buffer text = {.arena = &arena};
    buffer_printf(&text, "variable ptr.shared @s size 256 align 4\nkernel void @k(ptr.global %%g, ptr.constant %%c, "
                         "ptr.shared %%u) {\na:\n");
    for (uint32_t i = 0; i < count; i++) {
        print_address(&text, "p", i, base, i * size);
        buffer_printf(&text, "%%v%u = load %s %%p%u align %u\n", i, type, i, i ? size : align);
    }
    for (uint32_t i = 0; i < count; i++)
        buffer_printf(&text, "store %%g, %%v%u volatile\n", i);
    buffer_puts(&text, "return\n}\n");
    return count_op(legal_module(&arena, buffer_text(&text), processor, true)->funcs.items[0], IR_LOAD);
}

static void merging_follows_the_hardware(void)
{
    const Base *global = &bases[0], *variable = &bases[3], *constant = &bases[5], shared = {"%u", "ptr.shared", "i32"};
    CHECK_EQ(loads_left("gfx1100", global, "f32", 4, 4, 7), 2);
    CHECK_EQ(loads_left("gfx1100", global, "i8", 1, 1, 16), 1);
    CHECK_EQ(loads_left("gfx1100", constant, "f32", 4, 4, 16), 1);
    CHECK_EQ(loads_left("gfx1100", constant, "f32", 4, 4, 3), 2);
    CHECK_EQ(loads_left("gfx1200", constant, "f32", 4, 4, 3), 1);
    CHECK_EQ(loads_left("gfx1100", &shared, "f32", 4, 4, 4), 2);
    CHECK_EQ(loads_left("gfx1100", &shared, "f32", 4, 8, 4), 1);
    CHECK_EQ(loads_left("gfx1100", &shared, "f32", 4, 8, 3), 2);
    CHECK_EQ(loads_left("gfx1100", variable, "f32", 4, 4, 3), 1);
}

int main(void)
{
    RUN(copies);
    RUN(atomics);
    RUN(merging_keeps_meaning);
    RUN(merging_follows_the_hardware);
    arena_free(&arena);
    return check_status();
}

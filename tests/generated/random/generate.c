/* generate.c - a whole program: its directives, the record type, the functions and the kernel. */
#include "tests/generated/random/generator.h"
#include "tests/support/check.h"

/* host/main.c has the same buffers and arguments. Each thread owns eight words of `out`. */
static void emit_directives(Generator *generator, const char *block)
{
    emit(generator, U32,
         "//! buffer out u32 1024 values 0\n"
         "//! buffer totals u32 24 values 0\n"
         "//! launch run grid=2 block=%s in out totals u32:77\n"
         "//! check out\n"
         "//! check totals\n",
         block);
}

/* Exchanges between threads count on 64 of them. A program without any may end its block with a partial warp. */
static const char *choose_block(Generator *generator)
{
    static const char *const whole[] = {"64", "64", "64", "32,2", "8,8", "4,4,4", "1,64", "16,1,4"};
    static const char *const partial[] = {"64", "40", "7,9", "5,3,3", "33"};
    if (generator->wants_turns || likes(generator, "warps") || likes(generator, "barriers"))
        return whole[choose(generator, COUNT_OF(whole))];
    return partial[choose(generator, COUNT_OF(partial))];
}

/* In the order of their dependence. All NaNs have the same bits, since C does not say which one results. */
static const char *const library[][2] = {
    {"ALL", "#define ALL 0xffffffffu\n"},
    {"i8", "typedef signed char i8;\n"},
    {"u8", "typedef unsigned char u8;\n"},
    {"i16", "typedef short i16;\n"},
    {"u16", "typedef unsigned short u16;\n"},
    {"i32", "typedef int i32;\n"},
    {"u32", "typedef unsigned u32;\n"},
    {"i64", "typedef long long i64;\n"},
    {"u64", "typedef unsigned long long u64;\n"},
    {"f32", "typedef float f32;\n"},
    {"f64", "typedef double f64;\n"},
    {"fold", "__device__ u32 fold(u64 x) { return (u32)(x ^ x >> 31 ^ x >> 63); }\n"},
    {"bits32", "__device__ u32 bits32(f32 x) { return x == x ? __float_as_uint(x) : 1; }\n"},
    {"bits64", "__device__ u64 bits64(f64 x) { u64 b = 1; if (x == x) memcpy(&b, &x, 8); return b; }\n"},
    {"float32", "__device__ f32 float32(u32 b) { union { u32 b; f32 x; } u = {b}; return u.x == u.x ? u.x : NAN; }\n"},
    {"float64", "__device__ f64 float64(u64 b) { f64 x; memcpy(&x, &b, 8); return x == x ? x : INFINITY; }\n"},
    {"within32", "__device__ f32 within32(f32 x, f32 low, f32 high) { return x > low && x < high ? x : 5; }\n"},
    {"within64", "__device__ f64 within64(f64 x, f64 low, f64 high) { return x > low && x < high ? x : 5; }\n"},
    {"lane_among", "__device__ int lane_among(u32 m, u32 n) { return m >> n % 32 & 1 ? n % 32 : __ffs(m) - 1; }\n"},
    {"gcd", "__device__ u32 gcd(u32 a, u32 b) { return b ? gcd(b, a % b) : a; }\n"},
    {"octaves", "__device__ u32 octaves(u32 n) { return n < 256 ? n : 1 + octaves(n >> 8); }\n"},
    {"ticket", "__device__ u32 ticket;\n"},
    {"table", "__constant__ i16 table[8] = {3, -1, 4000, 0, -32768, 9, 255, 64};\n"},
    {"board", "__shared__ u32 board[64];\n"},
    {"columns", "__shared__ u32 columns[4][64];\n"},
    {"tallies", "__shared__ u32 tallies[4];\n"},
};

static uint32_t open_named(Generator *generator, const char *name)
{
    return program_open(&generator->program, PIECE_DECLARATION, "", name);
}

void emit_named(Generator *generator, const char *name, const char *pattern)
{
    uint32_t piece = open_named(generator, name);
    emit(generator, U32, "%s", pattern);
    program_close(&generator->program, piece);
}

static void emit_input(Generator *generator)
{
    emit(generator, U32, "//! buffer in u32 512 values");
    for (unsigned index = 0; index < 37; index++) {
        uint32_t bits = (uint32_t)random_next(&generator->seed), shifted = bits >> choose(generator, 32);
        uint32_t kinds[] = {bits, bits, shifted, -shifted, bits % 4, 0x80000000 - bits % 2};
        emit(generator, U32, " %u", kinds[choose(generator, COUNT_OF(kinds))]);
    }
    emit(generator, U32, "\n");
}

typedef struct {
    const char *name, *access; /* `access` is what stands between the name and an index */
    Type type;
    uint32_t length; /* 0 for a scalar */
} Field;

static void add_field_place(Generator *generator, const char *name, const char *rest, Type type, bool is_addressable)
{
    const char *pattern = arena_printf(generator->arena, "$R.%s%s", name, rest);
    add_place(generator, (Place){pattern, type, VARYING, .is_writable = true, .is_addressable = is_addressable});
}

/* Returns the array to go through for its bits, or the scalar. Code knows a bit-field by its name. */
static Field emit_field(Generator *generator)
{
    uint32_t kind = choose(generator, 6);
    Field field = {arena_printf(generator->arena, "%s%u", kind < 2 ? "bits" : "m", generator->next_id++), "",
                   choose_type(generator), 0};
    uint32_t piece = open_named(generator, field.name);
    if (kind < 2) {
        field.type = I32 + choose(generator, 2);
        emit(generator, field.type, "$T %s : %u;\n", field.name, 2 + choose(generator, 22));
        add_field_place(generator, field.name, "", field.type, false);
    } else if (kind == 2) {
        field = (Field){field.name, ".words", U32, 2};
        emit(generator, U32, "union { u64 whole; u32 words[2]; i16 halves[4]; u8 bytes[8]; } %s;\n", field.name);
        add_field_place(generator, field.name, ".whole", U64, false);
        add_field_place(generator, field.name, ".halves[$4 - 1]", I16, false);
        add_field_place(generator, field.name, ".bytes[$u & 7]", U8, false);
    } else if (kind == 3) {
        field.length = 2 + choose(generator, 4);
        emit(generator, field.type, "$T %s[%u];\n", field.name, field.length);
        add_field_place(generator, field.name, arena_printf(generator->arena, "[$u %% %u]", field.length), field.type,
                        true);
    } else {
        emit(generator, field.type, "$T %s;\n", field.name);
        add_field_place(generator, field.name, "", field.type, true);
    }
    program_close(&generator->program, piece);
    return field;
}

static void emit_field_walk(Generator *generator, const Field *fields, uint32_t count, bool fills)
{
    for (const Field *field = fields; field < fields + count; field++) {
        uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
        const char *pattern =
            arena_printf(generator->arena, "r->%s%s%s", field->name, field->access, field->length ? "[i]" : "");
        if (field->length)
            emit(generator, U32, "for (int i = 0; i < %u; i++) {\n", field->length);
        if (fills)
            emit(generator, field->type, "%s = ($T)(h = h * 69069 + 1);\n", pattern);
        else
            emit_observation(generator, (Place){.pattern = pattern, .type = field->type});
        if (field->length)
            emit(generator, U32, "}\n");
        program_close(&generator->program, piece);
    }
}

static void emit_record(Generator *generator)
{
    Field fields[6];
    uint32_t count = choose(generator, COUNT_OF(fields) + 1), piece = open_named(generator, "Record");
    emit(generator, U32, "typedef struct {\nu32 head;\n");
    add_field_place(generator, "head", "", U32, true);
    for (uint32_t index = 0; index < count; index++)
        fields[index] = emit_field(generator);
    emit(generator, U32, "} Record;\n");
    program_close(&generator->program, piece);

    piece = open_named(generator, "fill");
    emit(generator, U32, "__device__ void fill(Record *r, u32 h) {\nr->head = h;\n");
    emit_field_walk(generator, fields, count, true);
    emit(generator, U32, "}\n");
    program_close(&generator->program, piece);

    piece = open_named(generator, "digest");
    emit(generator, U32, "__device__ u32 digest(const Record *r) {\nu32 h = r->head;\n");
    emit_field_walk(generator, fields, count, false);
    emit(generator, U32, "return h;\n}\n");
    program_close(&generator->program, piece);
    emit_named(generator, "slots", "__shared__ Record slots[64];\n");
    emit_named(generator, "cells", "__device__ Record cells[128];\n");
}

/* What every function can reach. The record's fields are already places. */
static void add_common_places(Generator *generator)
{
    static const Place places[] = {{"blockDim.x", U32, .spread = UNIFORM},
                                   {"blockIdx.x", U32, .spread = UNIFORM},
                                   {"threadIdx.x", U32, .spread = VARYING},
                                   {"threadIdx.y", U32, .spread = VARYING},
                                   {"own[1 + $u % 7]", U32, VARYING, .is_writable = true, .is_addressable = true},
                                   {"columns[$u & 3][t]", U32, VARYING, .is_writable = true, .is_addressable = true},
                                   {"h", U32, .spread = VARYING},
                                   {"own[$7]", U32, VARYING, .is_writable = true, .is_addressable = true},
                                   {"(*q)", U32, VARYING, .is_writable = true},
                                   {"t", I32, .spread = VARYING},
                                   {"salt", U32, .spread = UNIFORM}};
    static const char *const records[] = {"slots[t]", "cells[blockIdx.x * 64 + t]"};
    for (size_t index = 0; index < COUNT_OF(places); index++)
        add_place(generator, places[index]);
    for (unsigned copies = likes(generator, "strips") ? 3 : 0; copies; copies--)
        add_place(generator, (Place){"$S[$y]", generator->element, VARYING, .is_writable = true});
    add_record(generator, "(*p)");
    for (size_t index = 0; index < COUNT_OF(records); index++)
        if (likes(generator, records[index]))
            add_record(generator, records[index]);
}

static void begin_body(Generator *generator, Company company, uint32_t budget)
{
    generator->context.company = company;
    generator->context.mask = "ALL";
    generator->context.spread = VARYING;
    generator->context.weight = 1;
    generator->statement_budget = budget;
    generator->statements = generator->cost = 0;
    emit(generator, U32, "int t = threadIdx.x%s;\nu32 h = 0;\n",
         generator->is_one_dimensional ? "" : " + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)");
    emit_named(generator, "strip", "Element strip[40] = {1, 0, 1};\n");
    emit_named(generator, "w", "Element *w = lines[blockIdx.x * 64 + t] + $8;\n");
}

static const char *emit_local_record(Generator *generator)
{
    const char *name = arena_printf(generator->arena, "r%u", generator->next_id++);
    bool is_array = one_in(generator, 4);
    emit_named(generator, name,
               arena_printf(generator->arena, is_array ? "Record %s[2] = {{1}, {2}};\n" : "Record %s = {1};\n", name));
    add_record(generator, is_array ? arena_printf(generator->arena, "%s[$u & 1]", name) : name);
    return is_array ? arena_printf(generator->arena, "%s[1]", name) : name;
}

static void emit_parameters(Generator *generator, uint32_t signature)
{
    Type type;
    emit(generator, U32, "(const u32 *in, u32 *own, u32 *totals, u32 *q, Record *p, u32 salt, int depth");
    for (uint32_t index = 0; parameter_type(signature, index, &type); index++) {
        const char *name = arena_printf(generator->arena, "a%u", index);
        emit(generator, U32, ", %s %s", type == TYPE_COUNT ? "Record" : type_names[type], name);
        if (type == TYPE_COUNT)
            add_record(generator, name);
        else
            add_place(generator, (Place){name, type, VARYING, .is_writable = true, .is_addressable = true});
    }
    emit(generator, U32, ") {\nu32 *sink = q;\n");
}

static void emit_function(Generator *generator)
{
    static const char *const attributes[] = {"", "__noinline__ ", "__noinline__ ", "static inline "};
    Function function = {arena_printf(generator->arena, "step%u", generator->next_id++),
                         (uint32_t)random_next(&generator->seed), .result = choose_type(generator)};
    if (generator->functions.count && likes(generator, "indirect calls") && one_in(generator, 2)) {
        function.signature = VEC_LAST(&generator->functions).signature;
        function.result = VEC_LAST(&generator->functions).result;
    }
    function.needs_whole_block = one_in(generator, 4);
    function.is_recursive = !function.needs_whole_block && one_in(generator, 6);
    const Context outer = generator->context;
    uint32_t piece = open_named(generator, function.name);
    emit(generator, function.result, "__device__ %s$T %s", attributes[choose(generator, COUNT_OF(attributes))],
         function.name);
    emit_parameters(generator, function.signature);
    generator->current = &function;
    begin_body(generator, function.needs_whole_block ? WHOLE_BLOCK : UNKNOWN_THREADS, 2 + choose(generator, 16));
    generator->context.can_return = true;
    if (!function.is_recursive && one_in(generator, 3))
        emit_local_record(generator);
    uint32_t first = emit_variables(generator, choose(generator, 4));
    emit_statements(generator, 1 + choose(generator, 4));
    if (function.is_recursive) {
        uint32_t recursion = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
        emit(generator, U32, "if (depth > 0)\n");
        emit_call(generator, &function, function.name, "depth - 1");
        program_close(&generator->program, recursion);
    }
    emit_statements(generator, choose(generator, 3));
    emit_observations(generator, first);
    emit(generator, function.result, "*sink += h;\nreturn $e;\n}\n");
    program_close(&generator->program, piece);
    function.statements = generator->statements;
    function.cost = (generator->cost + 1) * (function.is_recursive ? 3 : 1);
    VEC_PUSH(generator->arena, &generator->functions, function);
    generator->current = NULL;
    generator->context = outer;
}

void emit_optional(Generator *generator, const char *pattern)
{
    uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
    emit(generator, U32, "%s", pattern);
    program_close(&generator->program, piece);
}

/* Threads return early only in its second part, after the last barrier. */
static void emit_kernel(Generator *generator)
{
    uint32_t budget = 4 + choose(generator, one_in(generator, 4) ? 100 : 30);
    emit(generator, U32, "__global__ void %s", one_in(generator, 4) ? "__launch_bounds__(64) " : "");
    emit(generator, U32, "run(const u32 *%sin, u32 *out, u32 *totals, u32 salt) {\n",
         one_in(generator, 2) ? "__restrict__ " : "");
    begin_body(generator, WHOLE_BLOCK, budget);
    emit(generator, U32, "u32 *own = out + (blockIdx.x * 64 + t) * 8;\n");
    emit_named(generator, "q", "u32 *q = own + 2;\n");
    emit_named(generator, "slots", "memset(&slots[t], 0, sizeof(Record));\n");
    emit_named(generator, "columns", "for (int i = 0; i < 4; i++)\ncolumns[i][t] = in[i + t];\n");
    if (likes(generator, "strips"))
        emit_named(generator, "rows", "for (int i = 0; i < 40; i++)\nrows[t][i] = (Element)in[i + t];\n");
    emit_named(generator, "tallies", "if (t < 4)\ntallies[t] = 0;\n__syncthreads();\n");
    emit_turn_start(generator);
    emit_named(generator, "p", arena_printf(generator->arena, "Record *p = &%s;\n", emit_local_record(generator)));
    emit_optional(generator, "fill(p, in[t]);\n");
    uint32_t first = emit_variables(generator, 2 + choose(generator, 7));
    for (uint32_t part = generator->wants_turns ? 2 : 0; part; part--) {
        emit_statements(generator, budget / 15);
        emit_turns(generator);
    }
    emit_statements(generator, 2 + budget / 5);
    emit_named(generator, "tallies", "__syncthreads();\nh = h * 33 + tallies[t & 3];\n__syncthreads();\n");
    generator->context.company = UNKNOWN_THREADS;
    generator->context.can_return = true;
    generator->statement_budget += 6;
    emit_statements(generator, choose(generator, 4));
    emit_meeting_of_survivors(generator);
    emit_observations(generator, first);
    for (uint32_t index = 0; index < generator->context.record_count; index++)
        emit_optional(generator,
                      arena_printf(generator->arena, "h = h * 33 + digest(&%s);\n", generator->records.items[index]));
    emit_optional(generator, "for (int i = 0; i < 4; i++)\nh = h * 33 + columns[i][t];\n");
    for (unsigned count = likes(generator, "strips") ? 4 : 0; count; count--) {
        uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
        emit(generator, U32, "for (int i = 0; i < 32; i++) {\n");
        emit_observation(generator, (Place){.pattern = "$S[i]", .type = generator->element});
        emit(generator, U32, "}\n");
        program_close(&generator->program, piece);
    }
    emit(generator, U32, "own[0] = h;\n}\n");
}

Program program_generate(Arena *arena, uint64_t seed, bool wants_turns)
{
    Generator generator = {
        .program = {.text = {.arena = arena}}, .arena = arena, .seed = seed, .wants_turns = wants_turns};
    generator.taste = random_next(&generator.seed);
    generator.seed = random_next(&generator.seed);
    generator.expression_depth = 1 + choose(&generator, 3);
    emit_input(&generator);
    const char *block = choose_block(&generator);
    generator.is_one_dimensional = !strchr(block, ',');
    emit_directives(&generator, block);
    for (size_t index = 0; index < COUNT_OF(library); index++)
        emit_named(&generator, library[index][0], library[index][1]);
    emit_turn_library(&generator);
    generator.element = I8 + choose(&generator, F64);
    emit_named(&generator, "Element", arena_printf(arena, "typedef %s Element;\n", type_names[generator.element]));
    emit_named(&generator, "rows", "__shared__ Element rows[64][40];\n");
    emit_named(&generator, "lines", "__device__ Element lines[128][40];\n");
    emit_record(&generator);
    add_common_places(&generator);
    for (uint32_t count = likes(&generator, "calls") ? choose(&generator, 5) : 0; count; count--)
        emit_function(&generator);
    emit_kernel(&generator);
    return generator.program;
}

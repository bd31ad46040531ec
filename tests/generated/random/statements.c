/* statements.c - the statements that hold no others: assignments, copies, calls, atomics and exchanges. */
#include "tests/generated/random/generator.h"
#include "tests/support/check.h"

enum { MAX_CALL_COST = 1500 };

static bool is_assignable(const Generator *generator, const Place *place)
{
    return place->is_writable && (place->spread != UNIFORM || generator->context.company == WHOLE_BLOCK);
}

static bool is_addressable_word(const Generator *generator, const Place *place)
{
    (void)generator;
    return place->is_addressable && place->type == U32 && place->spread == VARYING;
}

static bool takes_any_value(const Generator *generator, const Place *place)
{
    (void)generator;
    return place->is_writable && place->spread == VARYING;
}

static Place choose_or_hash(Generator *generator, bool (*accepts)(const Generator *, const Place *))
{
    const Place *place = choose_place(generator, accepts);
    return place ? *place : (Place){.pattern = "h", .type = U32, .spread = VARYING};
}

static const char *choose_word(Generator *generator)
{
    const Place *place = choose_place(generator, is_addressable_word);
    return place ? place->pattern : "own[1]";
}

void emit_observation(Generator *generator, Place place)
{
    uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
    if (place.type < I64)
        emit(generator, U32, "h = h * 33 + %s;\n", place.pattern);
    else if (place.type == F64)
        emit(generator, U32, "h = h * 33 + fold(bits64(%s));\n", place.pattern);
    else
        emit(generator, U32, "h = h * 33 + %s(%s);\n", place.type == F32 ? "bits32" : "fold", place.pattern);
    program_close(&generator->program, piece);
}

void emit_observations(Generator *generator, uint32_t first_place)
{
    for (uint32_t index = first_place; index < generator->context.place_count; index++)
        emit_observation(generator, generator->places.items[index]);
}

/* Ends a block that has declared `result`. */
static void emit_use_of_result(Generator *generator, Type type)
{
    Place place = choose_or_hash(generator, takes_any_value);
    uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
    if (type < F32 || place.type >= F32)
        emit(generator, place.type, "%s = ($T)result;\n", place.pattern);
    program_close(&generator->program, piece);
    emit_observation(generator, (Place){.pattern = "result", .type = type});
    emit(generator, type, "}\n");
}

static bool emit_assignment(Generator *generator)
{
    static const char *const wrapping[] = {"^=", "|=", "&=", "+=", "-="};
    Place place = choose_or_hash(generator, is_assignable);
    bool wraps = (place.type != I32 && place.type != I64) && !strstr(place.pattern, ".bits");
    const char *operation = "=";
    if (place.type != BOOL && one_in(generator, 2))
        operation = place.type >= F32 ? wrapping[3 + choose(generator, 2)] : wrapping[choose(generator, wraps ? 5 : 3)];
    if (place.spread != VARYING)
        generator->context.spread = place.spread;
    emit(generator, place.type, "%s %s $e;\n", place.pattern, operation);
    return true;
}

static bool emit_swap(Generator *generator)
{
    Place a = choose_or_hash(generator, is_assignable), b = choose_or_hash(generator, is_assignable);
    if (a.spread != b.spread || (a.type >= F32) != (b.type >= F32) || strchr(a.pattern, '$') || strchr(b.pattern, '$'))
        return false;
    emit(generator, a.type, "{\n$T old = %s;\n%s = ($T)%s;\n%s = (%s)old;\n}\n", a.pattern, a.pattern, b.pattern,
         b.pattern, type_names[b.type]);
    return true;
}

static bool emit_hash_update(Generator *generator)
{
    emit_observation(generator, (Place){.pattern = "(u32)$a", .type = U32});
    return true;
}

static bool emit_memory_statement(Generator *generator)
{
    static const char *const forms[] = {
        "p = &$R;\n",
        "p = $c ? &$R : &$R;\n",
        "$R = $R;\n",
        "fill(&$R, $u);\n",
        "h = h * 33 + digest(&$R);\n",
        "memset(&$R, 0, sizeof(Record));\n",
        "{\nRecord *a = &$R, *b = &$R;\nh += a == b;\n}\n",
        "((u8 *)own)[4 + $u % 28] = (u8)$a;\n",
        "memcpy((char *)own + 4 + $9, (const char *)in + $u % 999, $9 + $9);\n",
        "own[4] = $u;\nown[5] = $u;\nown[6] = $u;\nown[7] = own[$7];\n",
        "((uint4 *)own)[1] = ((const uint4 *)in)[$u & 127];\n",
        "{\nuint4 a = ((uint4 *)own)[1];\na.x += a.w;\na.z = $u;\n((uint4 *)own)[1] = a;\n}\n",
        "memcpy((char *)own + 4 + $9, (const char *)in + $u % 999, $u % 19);\n",
        "memset((char *)own + 4 + $9, (u8)$a, $u % 19);\n",
        "{\nu32 *a = $c ? q : 0, *b = $c ? &columns[1][t] : 0;\nh += a ? *a : b ? *b : 7;\nh += a == b;\n}\n",
        "{\nu32 *places[3] = {q, own + $7, &columns[2][t]};\n*places[$u % 3] ^= $u;\n}\n",
        "for (u32 *at = &columns[0][t]; at < &columns[0][0] + 256; at += 64)\n*at += h;\n",
        "own[2] = $u;\nh += own[1 + $u % 3];\nown[2] = $u;\n",
        "*q = $u;\nh += ((u8 *)q)[$4 - 1] + own[2];\n*q = $u;\n",
        "if (t % 5)\nown[$2] = in[t + 9];\nif (t % 7)\nown[3] = own[1 + t % 2];\nif (t > 2)\n*q = own[$3];\n",
        "*(volatile u32 *)q += $u;\n",
        "{\nint i = 200 + $u % 99, d = (int)(salt % 31) - 15;\nh += in[i] + 3*in[i-d] + 5*in[i + $3*d + 1];\n}\n",
        "{\nint i = $u % 9, d = salt % 29;\nh += in[i * d + t] - in[(i + $3) * d + t] + 3 * in[(i + 4) * d];\n}\n",
        "own[1] = $u;\nown[2 + $u % 3] = $u;\nh += own[1] + own[$3 + $u % 4];\nown[1] = $u;\n",
        "if ($c && (h += $u) & 1)\nh ^= $u;\n",
        "__threadfence();\n"};
    const char *form = forms[choose(generator, COUNT_OF(forms))];
    if (!likes(generator, form) || (strstr(form, "$R") && !generator->context.record_count))
        return false;
    emit(generator, U32, "%s", form);
    return true;
}

/* Neighbouring accesses in any order, which invite merging, forwarding and reordering. */
static bool emit_burst(Generator *generator)
{
    static const char *const forms[] = {"a[%u] = $e;\n", "a[%u] = b[%u];\n", "b[%u] = a[%u];\n", "b[%u] = $k;\n"};
    Type type = generator->element;
    if (one_in(generator, 5)) {
        emit(generator, type, "w = $c ? strip + $8 : rows[t] + $8;\n");
        return true;
    }
    emit(generator, type, "{\n$T *a = &$S[($y) %s], *b = &$S[$8];\n", one_in(generator, 2) ? "& 12" : "/ 2");
    for (uint32_t count = 2 + choose(generator, 8), form = choose(generator, 5), at = 0; count; count--) {
        uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
        form = one_in(generator, 4) ? choose(generator, 5) : form;
        at = one_in(generator, 5) ? choose(generator, 6) : at + 1;
        if (form < COUNT_OF(forms))
            emit(generator, type, forms[form], at, at + one_in(generator, 4));
        else
            emit_observation(generator, (Place){.pattern = arena_printf(generator->arena, "a[%u]", at), .type = type});
        program_close(&generator->program, piece);
    }
    emit(generator, type, "}\n");
    return true;
}

/* Both sides store to one place, or a run of guarded copies may read what an earlier one wrote. */
static bool emit_guarded_stores(Generator *generator)
{
    static const char *const sources[] = {"($T)(in + 256)[$x]", "b[$7]", "($T)own[$7]"};
    Type type = generator->element;
    emit(generator, type, "{\n$T *a = &$S[$8], *b = &$S[$8];\n");
    for (uint32_t count = 1 + choose(generator, 4), source = choose(generator, 3); count; count--) {
        uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL), at = choose(generator, 8);
        source = one_in(generator, 4) ? choose(generator, 3) : source;
        if (type >= F32 && source != 1)
            source = 0;
        if (one_in(generator, 3))
            emit(generator, type, "if ($c)\na[%u] = %s;\nelse\na[%u] = $e;\n", at, sources[source], at);
        else
            emit(generator, type, "if (t %% $9 < $5)\na[%u] = %s;\n", at, sources[source]);
        program_close(&generator->program, piece);
    }
    emit(generator, type, "}\n");
    return true;
}

/* Comparisons of the same two values, of which the outer one may decide the inner. */
static bool emit_related_conditions(Generator *generator)
{
    static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};
    static const char *const sides[][2] = {{"$v", "$w"}, {"$w", "$v"}, {"($U)$w", "($U)$v"}, {"$v", "$3"}};
    const char *tests[3];
    for (size_t index = 0; index < COUNT_OF(tests); index++) {
        const char *const *pair = sides[choose(generator, COUNT_OF(sides))];
        const char *relation = relations[choose(generator, COUNT_OF(relations))];
        tests[index] = arena_printf(generator->arena, "%s %s %s", pair[0], relation, pair[1]);
    }
    emit(generator, I32 + choose(generator, 4),
         "if (%s) {\nown[1] ^= 5;\nif (%s)\nown[2]++;\n} else if (%s) {\nown[3]--;\n}\n", tests[0], tests[1], tests[2]);
    return true;
}

/* The loops of real kernels: long, with a count that only the launch knows, and little in them but loads. */
static bool emit_sweep(Generator *generator)
{
    static const char *const heads[] = {"for ($T k = t; k < ($T)($u & 255); k += blockDim.x * $4 + 15)\n",
                                        "for ($T k = salt & $7; k < salt % 32 + $9; k++)\n",
                                        "for ($T k = 0; k <= ($T)(salt % 23); k += $3)\n",
                                        "for ($T k = salt % 29 + 3; k > $3 + 2; k -= $3)\n",
                                        "for ($T k = t & 3; k < ($T)($u % 40); k += salt % 4 + 1)\n",
                                        "for ($T k = $3; k < 10 * $6 + $9; k++)\n",
                                        "for ($T k = $u % 30; k != 0; k--)\n"};
    static const char *const bodies[] = {"h = h * 3 + in[k];\n",
                                         "own[$7] += in[k + t] ^ in[k + 1];\n",
                                         "h += in[k / 8 * (salt & 7) + t] * in[k];\n",
                                         "h ^= in[t * (int)(salt & 3) + k];\n",
                                         "own[$7] += own[1 + k % 7] + *q;\n",
                                         "h = (h ^ (u32)k) * 5 + (h >> 7);\n",
                                         "own[1 + k % 4] ^= h += own[5 + k % 3];\n",
                                         "if (in[k] & 1)\nh += in[k + t];\n",
                                         "if (k < 60)\nh -= in[k * (int)(salt & 7) + t];\n"};
    if (generator->context.weight > 8)
        return false;
    generator->cost += 8 * generator->context.weight;
    emit(generator, I32 + choose(generator, 4), "%s", heads[choose(generator, COUNT_OF(heads))]);
    emit(generator, U32, "%s", bodies[choose(generator, COUNT_OF(bodies))]);
    return true;
}

/* A frame so large that what follows it is out of an instruction's reach. */
static bool emit_large_frame(Generator *generator)
{
    if (!one_in(generator, 8) || (generator->current && generator->current->is_recursive))
        return false;
    emit(generator, U32, "{\nu32 large[1100], at = $u %% 1099;\nlarge[at] = $u;\nlarge[1099] = $u;\n");
    emit(generator, U32, "h += large[$c ? at : 1099];\n}\n");
    return true;
}

static bool emit_pointer_choice(Generator *generator)
{
    const char *first = choose_word(generator), *second = choose_word(generator);
    if (one_in(generator, 2))
        emit(generator, U32, "q = &%s;\n", first);
    else
        emit(generator, U32, "q = $c ? &%s : &%s;\n", first, second);
    return true;
}

/* Each shared counter has one operation, so their order does not matter. Only a thread's own word gives a result. */
static bool emit_atomic(Generator *generator)
{
    static const char *const operations[] = {"Add", "Xor", "Max", "Or", "Min", "And", "Sub", "Exch", "Inc", "Dec"};
    static const char *const own_words[] = {"own[$7]", "columns[$u & 3][t]"};
    uint32_t index = choose(generator, 4);
    switch (choose(generator, 7)) {
    case 0: emit(generator, U32, "atomic%s(&totals[%u + 4 * ($u & 1)], $u);\n", operations[index], index); break;
    case 1: emit(generator, U32, "atomic%s(&tallies[%u], $u);\n", operations[index], index); break;
    case 2: emit(generator, U32, "atomic%s((u64 *)totals + %u, $l);\n", operations[index], 4 + index); break;
    case 3:
        emit(generator, U32, "{\nu32 *word = &%s;\nu32 result = atomicCAS(word, *word + $c, $u);\n",
             own_words[index % 2]);
        emit_use_of_result(generator, U32);
        break;
    case 4:
        emit(generator, U32, "{\nu64 *pair = (u64 *)own + $3;\nu64 result = atomic%s(pair, $l);\n",
             operations[choose(generator, 6)]);
        emit_use_of_result(generator, U64);
        break;
    case 5: /* who gets which ticket is open, but not which tickets are given out */
        emit(generator, U32, "{\nu32 mine = atomicAdd(&ticket, 3u);\natomicAdd(&totals[0], mine * mine);\n}\n");
        break;
    default:
        emit(generator, U32, "{\nu32 *word = &%s;\nu32 result = atomic%s(word, $u);\n", own_words[index % 2],
             operations[choose(generator, COUNT_OF(operations))]);
        emit_use_of_result(generator, U32);
    }
    return true;
}

static bool emit_barrier(Generator *generator)
{
    static const char *const forms[] = {
        "board[t] = $u;\n__syncthreads();\nu32 result = board[$u & 63];\n__syncthreads();\n",
        "board[t] = $u;\n__syncthreads();\nu32 result = board[t ^ 33] - board[$9];\n__syncthreads();\n",
        "own[1] = $u;\n__syncthreads();\nu32 result = own[1 + 8 * ((i32)($u & 63) - t)];\n__syncthreads();\n",
        ("u32 result = 0;\nfor (u32 k = 0; k < salt % 7 + $2; k++) {\nboard[t] = in[k * 64 + t];\n__syncthreads();\n"
         "for (int j = 0; j < $4; j++)\nresult = result * 5 + board[t / 8 * 8 + j];\n__syncthreads();\n}\n"),
        ("u32 result = 0;\nfor (u32 k = $3; k < salt % 7 + $2; k++) {\nu32 at = k * 53 + t;\n"
         "board[t] = at < 300 + $9 ? in[at] * $2 : 7;\n__syncthreads();\nfor (u32 j = 0; j < salt % 5 + k; j++)\n"
         "result = result * 5 + board[(t + j) % 64];\n__syncthreads();\n}\n"),
        "u32 result = __syncthreads_count($c);\n",
        "u32 result = __syncthreads_or($c) != 0;\n",
        "u32 result = __syncthreads_and($c) != 0;\n"};
    if (generator->context.company != WHOLE_BLOCK)
        return false;
    emit(generator, U32, "{\n%s", forms[choose(generator, COUNT_OF(forms))]);
    emit_use_of_result(generator, U32);
    return true;
}

static bool emit_warp_operation(Generator *generator)
{
    static const char *const masked[] = {"__ballot_sync($M, $c) & $M", "__any_sync($M, $c) != 0",
                                         "__all_sync($M, $c) != 0",    "__shfl_sync($M, $e, lane_among($M, $u), 32)",
                                         "(__syncwarp($M), $e)",       "__match_any_sync($M, $u & 3)",
                                         "__reduce_add_sync($M, $u)",  "__reduce_max_sync($M, $u)"};
    static const char *const whole[] = {
        "__shfl_sync(ALL, $e, $u & 31, 64 >> $5)", "__shfl_sync(ALL, $e, $9, 32)",
        "__shfl_xor_sync(ALL, $e, 32 >> $5, 32)",  "__shfl_xor_sync(ALL, $e, $9 + $9, 64 >> $3)",
        "__shfl_down_sync(ALL, $e, $9 + $9, 32)",  "__shfl_up_sync(ALL, $e, $9 + $9, 32)",
        "__shfl_up_sync(ALL, $e, $9, 64 >> $3)",   "__shfl_down_sync(ALL, $e, 32 >> $5, 64 >> $2)"};
    if (generator->context.company == UNKNOWN_THREADS)
        return false;
    Type type = I32 + choose(generator, 4);
    bool is_whole = generator->context.company == WHOLE_BLOCK && one_in(generator, 2);
    emit(generator, type, "{\n$T result = ($T)(%s);\n",
         is_whole ? whole[choose(generator, COUNT_OF(whole))] : masked[choose(generator, COUNT_OF(masked))]);
    emit_use_of_result(generator, type);
    return true;
}

bool parameter_type(uint32_t signature, uint32_t index, Type *type)
{
    uint64_t state = signature;
    uint32_t count = random_below(&state, random_below(&state, 12) ? 4 : 40);
    state += index;
    *type = random_below(&state, TYPE_COUNT + 1);
    return index < count;
}

void emit_call(Generator *generator, const Function *callee, const char *target, const char *depth)
{
    Context saved = generator->context;
    emit(generator, callee->result, "{\n$T result = %s(in, own, totals, &%s, &$R, ", target, choose_word(generator));
    generator->context.spread = callee->needs_whole_block ? UNIFORM : choose(generator, VARYING + 1);
    emit(generator, U32, "$u, %s", depth);
    generator->context = saved;
    Type type;
    for (uint32_t index = 0; parameter_type(callee->signature, index, &type); index++)
        emit(generator, type == TYPE_COUNT ? U32 : type, type == TYPE_COUNT ? ", $R" : ", $e");
    emit(generator, U32, ");\n");
    emit_use_of_result(generator, callee->result);
}

static bool emit_any_call(Generator *generator)
{
    uint32_t count = generator->functions.count;
    if (!count || generator->context.holds_lock || (generator->current && generator->current->is_recursive))
        return false;
    const Function *callee = &generator->functions.items[choose(generator, count)];
    const Function *other = &generator->functions.items[choose(generator, count)];
    if ((callee->needs_whole_block && generator->context.company != WHOLE_BLOCK) ||
        generator->context.weight * callee->cost > MAX_CALL_COST ||
        callee->statements > 4 * generator->statement_budget)
        return false;
    bool is_indirect = other != callee && other->signature == callee->signature && !other->needs_whole_block &&
                       !callee->needs_whole_block && generator->context.weight * other->cost <= MAX_CALL_COST;
    generator->cost += generator->context.weight * MAX(callee->cost, is_indirect ? other->cost : 0);
    generator->statements += callee->statements;
    generator->statement_budget -= callee->statements / 4;
    emit_call(generator, callee,
              is_indirect ? arena_printf(generator->arena, "($c ? %s : %s)", callee->name, other->name) : callee->name,
              callee->is_recursive ? "$u % 3" : "0");
    return true;
}

void emit_simple_statement(Generator *generator)
{
    static const struct {
        bool (*emit)(Generator *generator);
        const char *feature;
    } kinds[] = {{emit_assignment, NULL},
                 {emit_assignment, NULL},
                 {emit_assignment, NULL},
                 {emit_assignment, NULL},
                 {emit_hash_update, NULL},
                 {emit_any_call, NULL},
                 {emit_swap, "swap"},
                 {emit_burst, "strips"},
                 {emit_guarded_stores, "strips"},
                 {emit_related_conditions, "related conditions"},
                 {emit_sweep, "sweeps"},
                 {emit_large_frame, "large frames"},
                 {emit_memory_statement, "memory"},
                 {emit_pointer_choice, "pointers"},
                 {emit_atomic, "atomics"},
                 {emit_barrier, "barriers"},
                 {emit_warp_operation, "warps"}};
    for (;;) {
        uint32_t kind = choose(generator, COUNT_OF(kinds));
        if ((!kinds[kind].feature || likes(generator, kinds[kind].feature)) && kinds[kind].emit(generator))
            return;
    }
}

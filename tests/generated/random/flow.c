/* flow.c - the statements that hold others, and the jumps out of them. Every loop has a bound of its own. */
#include "tests/generated/random/generator.h"

enum { MAX_NESTING = 5, MAX_WEIGHT = 100 };

void set_company(Generator *generator, Company company, const char *mask)
{
    Context *context = &generator->context;
    context->company = company;
    context->mask = mask;
    context->can_break = context->can_continue = context->can_return = false;
    context->first_label = context->label_count;
}

/* Decides what the conditions of a new construct may depend on. Unless they are uniform, the threads part. */
static void choose_control(Generator *generator)
{
    Context *context = &generator->context;
    context->spread = one_in(generator, 2) ? VARYING : choose(generator, VARYING);
    if (context->company != UNKNOWN_THREADS && context->spread != UNIFORM)
        set_company(generator, UNKNOWN_THREADS, NULL);
}

static void emit_body(Generator *generator)
{
    emit_statements(generator, 1 + choose(generator, 4));
}

static bool emit_if(Generator *generator)
{
    choose_control(generator);
    emit(generator, U32, "if ($c) {\n");
    emit_body(generator);
    while (one_in(generator, 5)) {
        emit(generator, U32, "} else if ($c) {\n");
        emit_body(generator);
    }
    if (one_in(generator, 2)) {
        emit(generator, U32, "} else {\n");
        emit_body(generator);
    }
    emit(generator, U32, "}\n");
    return true;
}

/* Both arms know which lanes are in them. */
static bool emit_masked_if(Generator *generator)
{
    if (generator->context.company == UNKNOWN_THREADS)
        return false;
    uint32_t id = generator->next_id++;
    emit(generator, U32, "{\nbool c%u = $c;\nu32 yes%u = __ballot_sync($M, c%u) & $M, no%u = $M & ~yes%u;\n", id, id,
         id, id, id);
    emit(generator, U32, "if (c%u) {\n", id);
    set_company(generator, MASKED_LANES, arena_printf(generator->arena, "yes%u", id));
    emit_body(generator);
    emit(generator, U32, "} else {\n");
    set_company(generator, MASKED_LANES, arena_printf(generator->arena, "no%u", id));
    emit_statements(generator, choose(generator, 3));
    emit(generator, U32, "}\n}\n");
    return true;
}

static bool begin_repeating(Generator *generator, uint32_t times)
{
    generator->context.weight *= times;
    return generator->context.weight <= MAX_WEIGHT;
}

static void add_counter(Generator *generator, const char *name, Type type)
{
    Spread spread = generator->context.company == UNKNOWN_THREADS ? SEEMS_UNIFORM : UNIFORM;
    add_place(generator, (Place){.pattern = name, .type = type, .spread = spread, .is_counter = true});
}

/* @ is the counter and # the bound. */
static void emit_loop_part(Generator *generator, Type type, const char *pattern, const char *counter, uint32_t bound)
{
    Buffer text = {.arena = generator->arena};
    for (; *pattern; pattern++) {
        if (*pattern == '@')
            buffer_puts(&text, counter);
        else if (*pattern == '#')
            buffer_printf(&text, "%u", bound);
        else
            buffer_putc(&text, *pattern);
    }
    emit(generator, type, "%s", buffer_text(&text));
}

static bool emit_loop(Generator *generator)
{
    static const char *const forms[][2] = {
        {"for ($T @ = 0; @ < #; @++) {\n", "}\n"},
        {"for ($T @ = $3; @ <= #; @ += $3) {\n", "}\n"},
        {"for ($T @ = 0; @ < ($T)($u % #); ++@) {\n", "}\n"},
        {"for ($T @ = ($T)($u % #); @ != 0; @--) {\n", "}\n"},
        {"for ($T @ = ($T)($u & 3); @ < #; @ += 2) {\n", "}\n"},
        {"for ($T @ = #; @-- > 0 && $c;) {\n", "}\n"},
        {"{\n$T @ = 0, @_end = ($T)($u % #);\nwhile (@++ < @_end) {\n", "}\nh += (u32)@;\n}\n"},
        {"{\n$T @ = 0;\ndo {\n", "} while (++@ < # && $c);\nh += (u32)@;\n}\n"},
        {"{\n$T @ = 0;\nfor (;;) {\nif (++@ >= # || $c)\nbreak;\n", "}\nh ^= (u32)@;\n}\n"}};
    static const Type types[] = {I32, I32, I32, U32, I64, U64, I16, U8};
    uint32_t bound = 2 + choose(generator, one_in(generator, 4) ? 15 : 4), form = choose(generator, COUNT_OF(forms));
    if (!begin_repeating(generator, bound))
        return false;
    Type type = types[choose(generator, COUNT_OF(types))];
    const char *counter = arena_printf(generator->arena, "i%u", 100 + generator->next_id++);
    choose_control(generator);
    if (forms[form][0][0] == 'f' && one_in(generator, 3))
        emit(generator, U32, one_in(generator, 2) ? "#pragma unroll\n" : "#pragma unroll $4\n");
    emit_loop_part(generator, type, forms[form][0], counter, bound);
    add_counter(generator, counter, type);
    generator->context.can_break = generator->context.can_continue = true;
    emit_body(generator);
    emit_loop_part(generator, type, forms[form][1], counter, bound);
    return true;
}

/* The counter is no index: it starts anywhere, wraps around, or is a pointer. Trip counts are hard to get right here.
 */
static bool emit_odd_loop(Generator *generator)
{
    static const char *const forms[] = {
        "for ($T @ = $e, @_end = @ + $u % #; @ != @_end; @++) {\n",
        "for ($T @ = -$3; @ != # / 2; @++) {\n",
        "for ($T @ = # - 1; @ < #; @ -= $2) {\n",
        "for ($T @ = -# * 3; @ > 2; @ += 3) {\n",
        "for ($T @ = 1 << # / 2; @; @ >>= 1) {\n",
        "for ($T @ = $e & (1 << #) - 1; @; @ &= @ - 1) {\n",
        "for ($T @ = $u & 63, @_end = $u % # * 16; @ < @_end; @ += 16) {\n",
        "for (const u32 *@_at = in + ($u & 63), *@_end = @_at + $u % #; @_at < @_end;) {\n$T @ = ($T)*@_at++;\n"};
    uint32_t bound = 2 + choose(generator, one_in(generator, 4) ? 28 : 6);
    if (!begin_repeating(generator, bound))
        return false;
    Type type = U8 + 2 * choose(generator, 4);
    const char *counter = arena_printf(generator->arena, "i%u", 100 + generator->next_id++);
    choose_control(generator);
    emit_loop_part(generator, type, forms[choose(generator, COUNT_OF(forms))], counter,
                   type == U8 ? MIN(bound, 14) : bound);
    add_place(generator, (Place){.pattern = counter, .type = type, .spread = generator->context.spread});
    generator->context.can_break = generator->context.can_continue = true;
    emit_body(generator);
    emit(generator, U32, "}\n");
    return true;
}

/* Lanes drop out of the mask as they leave. */
static bool emit_masked_loop(Generator *generator)
{
    if (generator->context.company == UNKNOWN_THREADS || !begin_repeating(generator, 4))
        return false;
    const char *mask = arena_printf(generator->arena, "m%u", generator->next_id++);
    emit_loop_part(generator, U32, "for (u32 @ = $M, @_left = #;; @_left--) {\nbool stays = @_left && $c;\n", mask, 4);
    emit_loop_part(generator, U32, "@ &= __ballot_sync(@, stays);\nif (!stays)\nbreak;\n", mask, 4);
    set_company(generator, MASKED_LANES, mask);
    emit_body(generator);
    emit(generator, U32, "}\n");
    return true;
}

static bool emit_switch(Generator *generator)
{
    uint32_t count = 2 + choose(generator, 6), step = one_in(generator, 3) ? 1 + choose(generator, 1000) : 1;
    uint32_t default_at = choose(generator, count + 2);
    int first = (int)choose(generator, 5) - 2;
    choose_control(generator);
    emit(generator, one_in(generator, 5) ? I64 : I32, "switch (($T)($u %% %u * %u) + %d) {\n", count + 1, step, first);
    generator->context.can_break = true;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t piece = program_open(&generator->program, PIECE_DECLARATION, "", NULL);
        if (index == default_at)
            emit(generator, U32, "default:;\n");
        else
            emit(generator, U32, "case %d:;\n", first + (int)(index * step));
        emit_statements(generator, choose(generator, 3));
        if (!one_in(generator, 3))
            emit(generator, U32, "break;\n");
        program_close(&generator->program, piece);
    }
    emit(generator, U32, "}\n");
    return true;
}

static bool emit_jump(Generator *generator)
{
    Context *context = &generator->context;
    uint32_t labels = context->label_count - context->first_label, kind = choose(generator, labels ? 7 : 5);
    if (kind < 2 ? !context->can_break : kind < 4 ? !context->can_continue : kind == 4 && !context->can_return)
        return false;
    if (context->company != UNKNOWN_THREADS)
        context->spread = UNIFORM;
    Label label = kind > 4 ? generator->labels.items[context->first_label + choose(generator, labels)] : (Label){0};
    emit(generator, U32, kind > 4 ? "if ($c && fuel%u-- > 0) {\n" : "if ($c) {\n", label.group);
    emit_statements(generator, choose(generator, 2));
    if (kind > 4)
        emit(generator, U32, "goto g%u_%u;\n}\n", label.group, label.section);
    else if (kind < 4)
        emit(generator, U32, kind < 2 ? "break;\n}\n" : "continue;\n}\n");
    else if (generator->current)
        emit(generator, generator->current->result, "*sink += h;\nreturn $e;\n}\n");
    else
        emit(generator, U32, "own[0] = h;\nreturn;\n}\n");
    return true;
}

/* Sections that jump among each other, which often makes a loop with several entries. */
static bool emit_tangle(Generator *generator)
{
    uint32_t group = generator->next_id++, count = 2 + choose(generator, 3), fuel = 2 + choose(generator, 3);
    if (!begin_repeating(generator, fuel + 1))
        return false;
    choose_control(generator);
    generator->labels.count = generator->context.label_count;
    for (uint32_t section = 0; section < count; section++)
        VEC_PUSH(generator->arena, &generator->labels, ((Label){group, section}));
    generator->context.label_count += count;
    emit(generator, U32, "{\nint fuel%u = %u;\n", group, fuel);
    for (uint32_t section = 0; section <= count; section++) {
        uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
        if (!one_in(generator, 4))
            emit(generator, U32, "if ($c && fuel%u-- > 0)\ngoto g%u_%u;\n", group, group, choose(generator, count));
        program_close(&generator->program, piece);
        if (section == count)
            break;
        const char *label = arena_printf(generator->arena, "g%u_%u", group, section);
        piece = program_open(&generator->program, PIECE_DECLARATION, "", label);
        emit(generator, U32, "%s:;\n", label);
        program_close(&generator->program, piece);
        emit_statements(generator, choose(generator, 3));
    }
    emit(generator, U32, "}\n");
    return true;
}

static void emit_variable(Generator *generator, Spread spread, bool is_loaded)
{
    Type type = choose_type(generator);
    const char *name = arena_printf(generator->arena, "v%u", generator->next_id++);
    Place place = {name, type, spread, .is_writable = true, .is_addressable = !generator->context.nesting};
    uint32_t piece = program_open(&generator->program, PIECE_DECLARATION, "", name);
    generator->context.spread = spread;
    if (spread == VARYING && !is_loaded && likes(generator, "arrays") && one_in(generator, 5)) {
        uint32_t length = 2 + choose(generator, one_in(generator, 4) ? 20 : 4);
        emit(generator, type, "$T %s[%u] = {$e, $e};\n", name, length);
        place.pattern =
            arena_printf(generator->arena, one_in(generator, 3) ? "%s[$2 - 1]" : "%s[$u %% %u]", name, length);
    } else {
        emit(generator, type, is_loaded ? "$T %s = ($T)(in + 256)[$x];\n" : "$T %s = $e;\n", name);
    }
    program_close(&generator->program, piece);
    add_place(generator, place);
}

uint32_t emit_variables(Generator *generator, uint32_t count)
{
    uint32_t first = generator->context.place_count;
    Spread outer = generator->context.spread, usual = choose(generator, 2) ? VARYING : choose(generator, VARYING);
    for (uint32_t index = 0; index < count; index++) {
        Spread spread = one_in(generator, 2) && count < 10 ? choose(generator, VARYING + 1) : usual;
        if (spread == UNIFORM && generator->context.company != WHOLE_BLOCK)
            spread = SEEMS_UNIFORM;
        emit_variable(generator, spread, count >= 10 || one_in(generator, 3));
    }
    generator->context.spread = outer;
    return first;
}

/* Its variables are all live to its end, and now and then they are more than there are registers. */
static bool emit_scope(Generator *generator)
{
    bool is_crowded = likes(generator, "pressure") && generator->context.weight < 8 && one_in(generator, 8) &&
                      !(generator->current && generator->current->is_recursive);
    emit(generator, U32, "{\n");
    uint32_t first = emit_variables(generator, is_crowded ? 10 + choose(generator, 130) : 1 + choose(generator, 3));
    emit_statements(generator, 2 + choose(generator, 4));
    emit_observations(generator, first);
    emit(generator, U32, "}\n");
    return true;
}

static bool emit_compound_statement(Generator *generator)
{
    static const struct {
        bool (*emit)(Generator *generator);
        const char *feature;
    } kinds[] = {{emit_if, NULL},
                 {emit_if, NULL},
                 {emit_scope, NULL},
                 {emit_loop, NULL},
                 {emit_loop, "loops"},
                 {emit_odd_loop, "odd loops"},
                 {emit_jump, "jumps"},
                 {emit_jump, "jumps"},
                 {emit_jump, "more jumps"},
                 {emit_switch, "switch"},
                 {emit_tangle, "goto"},
                 {emit_masked_if, "warps"},
                 {emit_masked_loop, "warps"},
                 {emit_lock, "locks"},
                 {emit_wait, "barriers"},
                 {emit_scattered_meetings, "warps"},
                 {emit_scattered_meetings, "warps"}};
    uint32_t kind = choose(generator, COUNT_OF(kinds));
    return generator->context.nesting++ < MAX_NESTING &&
           (!kinds[kind].feature || likes(generator, kinds[kind].feature)) && kinds[kind].emit(generator);
}

void emit_statements(Generator *generator, uint32_t count)
{
    const Context outer = generator->context;
    for (; count && generator->statement_budget; count--) {
        uint32_t piece = program_open(&generator->program, PIECE_STATEMENT, "", NULL);
        Spread spread = one_in(generator, 4) ? SEEMS_UNIFORM : VARYING;
        generator->statement_budget--;
        generator->statements++;
        generator->cost += outer.weight;
        generator->context.spread = spread;
        if (one_in(generator, 2) || !emit_compound_statement(generator)) {
            generator->context = outer;
            generator->context.spread = spread;
            emit_simple_statement(generator);
        }
        generator->context = outer;
        program_close(&generator->program, piece);
    }
}

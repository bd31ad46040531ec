/* Reads passes.def three times: to number the passes, to describe them, and to list the rows in their order. */
#include "driver/pass_table.h"
#include "back/legalize/legalize.h"
#include "back/matrix/matrix.h"
#include "middle/opt/opt.h"

/* Each reading defines PASS for the rows that define a pass, and ROW for the others. */
#define LOWERING(name, summary) PASS(lowering, ALWAYS, name, summary, ALWAYS, .on_module = NULL)
#define MODULE(name, function, when, summary) PASS(function, when, name, summary, when, .on_module = function)
#define FUNCTION(name, function, when, summary) PASS(function, when, name, summary, when, .on_function = function)
#define INNER(name, function, summary) FUNCTION(name, function, ON_REQUEST, summary)
#define MACHINE(name, function, when, summary) PASS(function, when, name, summary, when, .on_machine_ir = function)
#define ALLOCATOR(name, function, bank, summary) \
    PASS(function, ALWAYS, name, summary, ALWAYS, .on_machine_ir = function, .allocates = bank)
#define EMIT(name, function, when, summary) PASS(function, when, name, summary, when, .on_code = function)
#define PHASE(which) ROW(ROW_PHASE, .phase = which)
#define AGAIN(function, runs) ROW(ROW_STEP, PASS_##function, .when = runs)
#define ONCE_BEFORE(a, b, reason) ROW(ROW_ONCE_BEFORE, PASS_##a, .later = PASS_##b, .why = reason)
#define ALL_BEFORE(a, b, reason) ROW(ROW_ALL_BEFORE, PASS_##a, .later = PASS_##b, .why = reason)

typedef enum {
#define PASS(function, ...) PASS_##function,
#define ROW(...)
#include "driver/passes.def"
#undef PASS
    PASS_COUNT
} PassId;

static const Pass passes[PASS_COUNT] = {
#define PASS(function, runs, ...) {__VA_ARGS__},
#include "driver/passes.def"
#undef PASS
#undef ROW
};

typedef struct {
    enum { ROW_PHASE, ROW_STEP, ROW_ONCE_BEFORE, ROW_ALL_BEFORE } kind;
    PassId pass, later;
    When when;
    Phase phase;
    const char *why;
} Row;

static const Row rows[] = {
#define PASS(function, runs, ...) AGAIN(function, runs)
#define ROW(...) {__VA_ARGS__},
#include "driver/passes.def"
};

const char *pass_broken_rule(Arena *arena, const StepVec *steps)
{
    /* Places count from 1, so 0 means that the pass never runs. */
    uint32_t first[PASS_COUNT] = {0}, last[PASS_COUNT] = {0};
    for (uint32_t place = 1; place <= steps->count; place++) {
        ptrdiff_t id = steps->items[place - 1].pass - passes;
        if (!first[id])
            first[id] = place;
        last[id] = place;
    }
    for (const Row *rule = rows; rule < rows + COUNT_OF(rows); rule++) {
        if (rule->kind != ROW_ONCE_BEFORE && rule->kind != ROW_ALL_BEFORE)
            continue;
        uint32_t place = rule->kind == ROW_ALL_BEFORE ? last[rule->pass] : first[rule->pass];
        if (!place || place > first[rule->later])
            return arena_printf(arena, "'%s' must run before '%s': %s", passes[rule->pass].name,
                                passes[rule->later].name, rule->why);
    }
    return NULL;
}

StepVec pass_steps(Arena *arena)
{
    StepVec steps = {0};
    Phase phase = PHASE_LOWER;
    VEC_RESERVE(arena, &steps, COUNT_OF(rows));
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (row->kind == ROW_PHASE)
            phase = row->phase;
        else if (row->kind == ROW_STEP)
            VEC_PUSH(arena, &steps, ((Step){&passes[row->pass], row->when, phase}));
    }
    const char *fault = pass_broken_rule(arena, &steps);
    if (fault)
        internal_error("passes.def: %s", fault);
    return steps;
}

const Step *pass_first_step(const StepVec *steps, const char *name)
{
    for (uint32_t i = 0; i < steps->count; i++)
        if (!strcmp(steps->items[i].pass->name, name))
            return &steps->items[i];
    return NULL;
}

const Pass *pass_with_function(FunctionPass *function)
{
    for (const Pass *pass = passes; pass < passes + PASS_COUNT; pass++)
        if (pass->on_function == function)
            return pass;
    internal_error("it runs a pass that has no row in src/driver/passes.def");
}

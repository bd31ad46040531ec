/* The rules at the end of passes.def accept the pipeline, and refuse one whose order is wrong. */
#include "driver/pass_table.h"
#include "tests/support/check.h"

static Arena arena;

static Step *step_of(StepVec *steps, const char *name)
{
    return &steps->items[pass_first_step(steps, name) - steps->items];
}

static void check_fault(const StepVec *steps, const char *start)
{
    const char *fault = pass_broken_rule(&arena, steps);
    CHECK_MSG(fault && !strncmp(fault, start, strlen(start)), "expected %s, got %s", start, fault ? fault : "no fault");
}

static void the_pipeline_keeps_the_rules(void)
{
    StepVec steps = pass_steps(&arena);
    CHECK(steps.count > 0 && !pass_broken_rule(&arena, &steps));
}

static void swapped_passes_are_refused_with_the_reason(void)
{
    StepVec steps = pass_steps(&arena);
    Step *pair = step_of(&steps, "pair"), *waits = step_of(&steps, "waits");
    SWAP(Step, *pair, *waits);
    check_fault(&steps, "'pair' must run before 'waits': nothing may move");
}

static void a_further_run_that_comes_too_late_is_refused(void)
{
    StepVec steps = pass_steps(&arena);
    *step_of(&steps, "check-legal") = *step_of(&steps, "simplify");
    check_fault(&steps, "'simplify' must run before 'shape-graph'");
}

static void a_first_run_that_comes_too_late_is_refused(void)
{
    StepVec steps = pass_steps(&arena);
    *step_of(&steps, "spaces") = *step_of(&steps, "cfg");
    check_fault(&steps, "'spaces' must run before 'number'");
}

static void a_missing_pass_is_refused(void)
{
    StepVec steps = pass_steps(&arena);
    *step_of(&steps, "hazards") = *step_of(&steps, "waits");
    check_fault(&steps, "'waits' must run before 'hazards'");
}

int main(void)
{
    RUN(the_pipeline_keeps_the_rules);
    RUN(swapped_passes_are_refused_with_the_reason);
    RUN(a_further_run_that_comes_too_late_is_refused);
    RUN(a_first_run_that_comes_too_late_is_refused);
    RUN(a_missing_pass_is_refused);
    arena_free(&arena);
    return check_status();
}

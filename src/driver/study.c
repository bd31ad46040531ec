/* Lists the passes, and checks the names given to --dump-after, --disable-pass and --run-pass, so that none is
 * quietly ignored. */
#include "driver/study.h"
#include "base/spelling.h"
#include "driver/pass_table.h"

enum { NAME_WIDTH = 20, SUMMARY_WIDTH = 80, SHORTEST_PART = 4 };

static void print_wrapped(Buffer *out, const char *text)
{
    while (strlen(text) > SUMMARY_WIDTH) {
        int length = SUMMARY_WIDTH;
        while (length && text[length] != ' ')
            length--;
        buffer_printf(out, "%.*s\n%*s", length, text, NAME_WIDTH, "");
        text += length + 1;
    }
    buffer_printf(out, "%s\n", text);
}

void study_list_passes(Driver *driver)
{
    StepVec steps = pass_steps(driver->arena);
    Buffer out = {.arena = driver->arena};
    buffer_puts(&out, "The passes, in the order of the pipeline. Those with a * can be disabled.\n");
    for (uint32_t i = 0; i < steps.count; i++) {
        const Step *step = &steps.items[i];
        if (!i || step->phase != step[-1].phase)
            buffer_printf(&out, "\n%s\n", phase_title(step->phase));
        if (pass_first_step(&steps, step->pass->name) != step)
            continue;
        buffer_printf(&out, "%c %-*s ", pass_is_optional(step->pass) ? '*' : ' ', NAME_WIDTH - 3, step->pass->name);
        print_wrapped(&out, step->pass->summary);
    }
    driver_write(driver, driver->options.output ? driver->options.output : "-", &out);
}

/* The nearest spelling, or else a name that holds this one or is held by it. */
static const char *similar_pass(const StepVec *steps, const char *name)
{
    SpellingSearch search = spelling_search(name);
    for (uint32_t i = 0; i < steps->count; i++)
        spelling_consider(&search, steps->items[i].pass->name);
    for (uint32_t i = 0; i < steps->count && !search.best && strlen(name) >= SHORTEST_PART; i++)
        if (strstr(steps->items[i].pass->name, name) || strstr(name, steps->items[i].pass->name))
            search.best = steps->items[i].pass->name;
    return search.best;
}

static void report_unknown(Driver *driver, const StepVec *steps, const char *name)
{
    const char *similar = similar_pass(steps, name);
    if (similar)
        diag_error(driver->diags, 0, "'%s' is not a pass; did you mean '%s'?", name, similar);
    else
        diag_error(driver->diags, 0, "'%s' is not a pass; --list-passes names them", name);
}

/* Each of these gives the reason why an option cannot take the pass, or NULL. */
typedef const char *Objection(const Options *options, const Step *step);

static const char *against_disabling(const Options *options, const Step *step)
{
    if (!pass_is_optional(step->pass))
        return "it is not an optimisation, and correct code relies on it";
    return options_lists(&options->lone_passes, step->pass->name) ? "--run-pass asks for it" : NULL;
}

static const char *against_running(const Options *options, const Step *step)
{
    if (step->phase == PHASE_LOWER)
        return "it makes the IR, which --dump-after=lowering prints";
    if (step->pass->on_machine_ir || step->pass->on_code)
        return "it works on machine code, which has no form that can be read back; --dump-after prints its result";
    return pass_is_optional(step->pass) && !options->optimise ? "optimisation is off" : NULL;
}

static bool stops_before(Action action, Phase phase)
{
    switch (action) {
    case ACTION_LEX:
    case ACTION_PP:
    case ACTION_PARSE:
    case ACTION_SEMA: return true;
    case ACTION_IR: return phase != PHASE_LOWER && phase != PHASE_OPTIMISE;
    default: return false;
    }
}

static const char *against_dumping(const Options *options, const Step *step)
{
    if (options->lone_passes.count)
        return step->phase == PHASE_LOWER || options_lists(&options->lone_passes, step->pass->name)
                   ? NULL
                   : "--run-pass does not name it";
    if (stops_before(options->action, step->phase))
        return "the output that is asked for comes before it";
    if (pass_is_optional(step->pass) && !options->optimise)
        return "optimisation is off";
    if (!options->verify && step->when == VERIFYING)
        return "it runs only under --verify";
    return options_lists(&options->disabled_passes, step->pass->name) ? "it is disabled" : NULL;
}

static void check_names(Driver *driver, const TextVec *names, const char *verb, Objection *objection)
{
    StepVec steps = names->count ? pass_steps(driver->arena) : (StepVec){0};
    for (uint32_t i = 0; i < names->count; i++) {
        const Step *step = pass_first_step(&steps, names->items[i]);
        const char *reason = step ? objection(&driver->options, step) : NULL;
        if (reason)
            diag_error(driver->diags, 0, "cannot %s '%s': %s", verb, step->pass->name, reason);
        else if (!step && (objection != against_dumping || strcmp(names->items[i], "all") != 0))
            report_unknown(driver, &steps, names->items[i]);
    }
}

bool study_check_options(Driver *driver)
{
    check_names(driver, &driver->options.dumped_passes, "print after", against_dumping);
    check_names(driver, &driver->options.disabled_passes, "disable", against_disabling);
    check_names(driver, &driver->options.lone_passes, "run only", against_running);
    return !driver->diags->error_count;
}

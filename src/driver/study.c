#include "driver/study.h"
#include "base/spelling.h"
#include "driver/passes.h"

enum { NAME_WIDTH = 20, SUMMARY_WIDTH = 80, SHORTEST_PART = 4 };

/* Its first run, or NULL. */
static const Pass *find_pass(const PassVec *passes, const char *name)
{
    for (uint32_t i = 0; i < passes->count; i++)
        if (!strcmp(passes->items[i].name, name))
            return &passes->items[i];
    return NULL;
}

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
    PassVec passes = passes_list(driver->arena);
    Buffer out = {.arena = driver->arena};
    buffer_puts(&out, "The passes, in the order that they first run. Those with a * can be disabled.\n");
    for (uint32_t i = 0; i < passes.count; i++) {
        const Pass *pass = &passes.items[i];
        if (!i || pass->phase != pass[-1].phase)
            buffer_printf(&out, "\n%s\n", phase_title(pass->phase));
        if (find_pass(&passes, pass->name) != pass)
            continue;
        buffer_printf(&out, "%c %-*s ", pass->is_optional ? '*' : ' ', NAME_WIDTH - 3, pass->name);
        print_wrapped(&out, pass_summary(pass->name));
    }
    driver_write(driver, driver->options.output ? driver->options.output : "-", &out);
}

/* The nearest spelling, or else a name that holds this one or is held by it. */
static const char *similar_pass(const PassVec *passes, const char *name)
{
    SpellingSearch search = spelling_search(name);
    for (uint32_t i = 0; i < passes->count; i++)
        spelling_consider(&search, passes->items[i].name);
    for (uint32_t i = 0; i < passes->count && !search.best && strlen(name) >= SHORTEST_PART; i++)
        if (strstr(passes->items[i].name, name) || strstr(name, passes->items[i].name))
            search.best = passes->items[i].name;
    return search.best;
}

static void report_unknown(Driver *driver, const PassVec *passes, const char *name)
{
    const char *similar = similar_pass(passes, name);
    if (similar)
        diag_error(driver->diags, 0, "'%s' is not a pass; did you mean '%s'?", name, similar);
    else
        diag_error(driver->diags, 0, "'%s' is not a pass; --list-passes names them", name);
}

/* Each of these gives the reason why an option cannot take the pass, or NULL. */
typedef const char *Objection(const Options *options, const Pass *pass);

static const char *against_disabling(const Options *options, const Pass *pass)
{
    if (!pass->is_optional)
        return "it is not an optimisation, and correct code relies on it";
    return options_lists(&options->lone_passes, pass->name) ? "--run-pass asks for it" : NULL;
}

static const char *against_running(const Options *options, const Pass *pass)
{
    if (pass->phase == PHASE_LOWER)
        return "it makes the IR, which --dump-after=lowering prints";
    if (pass->phase >= PHASE_MACHINE)
        return "it works on machine code, which has no form that can be read back; --dump-after prints its result";
    return pass->is_optional && !options->optimise ? "optimisation is off" : NULL;
}

static const char *against_dumping(const Options *options, const Pass *pass)
{
    if (options->lone_passes.count)
        return pass->phase == PHASE_LOWER || options_lists(&options->lone_passes, pass->name)
                   ? NULL
                   : "--run-pass does not name it";
    if (options->action >= ACTION_LEX && options->action <= (pass->phase > PHASE_OPTIMISE ? ACTION_IR : ACTION_SEMA))
        return "the output that is asked for comes before it";
    if (pass->is_optional && !options->optimise)
        return "optimisation is off";
    if (!options->verify && !strcmp(pass->name, "check-legal"))
        return "it runs only under --verify";
    return options_lists(&options->disabled_passes, pass->name) ? "it is disabled" : NULL;
}

static void check_names(Driver *driver, const TextVec *names, const char *verb, Objection *objection)
{
    PassVec passes = names->count ? passes_list(driver->arena) : (PassVec){0};
    for (uint32_t i = 0; i < names->count; i++) {
        const Pass *pass = find_pass(&passes, names->items[i]);
        const char *reason = pass ? objection(&driver->options, pass) : NULL;
        if (reason)
            diag_error(driver->diags, 0, "cannot %s '%s': %s", verb, pass->name, reason);
        else if (!pass && (objection != against_dumping || strcmp(names->items[i], "all") != 0))
            report_unknown(driver, &passes, names->items[i]);
    }
}

bool study_check_options(Driver *driver)
{
    check_names(driver, &driver->options.dumped_passes, "print after", against_dumping);
    check_names(driver, &driver->options.disabled_passes, "disable", against_disabling);
    check_names(driver, &driver->options.lone_passes, "run only", against_running);
    return !driver->diags->error_count;
}

/* Runs passes on the machine IR in this folder's .mir files. Comments there say what to do and what to expect:
 *
 *     ; test NAME            starts one
 *     ; vgprs N              the limit, if it is not 64
 *     ; recursive            a callable function that keeps to the standard, rather than a kernel
 *     ; flushes              it flushes denormals
 *     ; run PASS             an allocation is also checked as under --verify
 *     ; then TEXT            the result holds this, after what the last `then` found
 *     ; count N [bK] TEXT    it holds this so many times, or that block does
 *
 * A callee overwrites v0 to v3 and s0 to s31. */
#include "back/regalloc/check_allocation.h"
#include "base/file.h"
#include "driver/pass_table.h"
#include "tests/support/check.h"
#include "tests/support/mir_text.h"

#include <glob.h>
#include <stdlib.h>

static Arena arena, scratch;

typedef struct {
    MirFunc fn;
    IrFunc source;
    const char *result, *searched_to;
} Test;

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static void run_pass(Test *test, const char *name)
{
    StepVec steps = pass_steps(&arena);
    const Step *step = pass_first_step(&steps, name);
    if (!step || !step->pass->on_machine_ir) {
        CHECK_MSG(false, "'%s' is no pass over machine IR", name);
        return;
    }
    OperandKind bank = step->pass->allocates;
    const AllocationRecord *record = mir_record_operands(&test->fn, &arena);
    step->pass->on_machine_ir(&test->fn, &scratch);
    const char *fault = bank ? mir_check_allocation(&test->fn, bank, record, &scratch) : NULL;
    CHECK_MSG(!fault, "%s", fault);
    Buffer text = {.arena = &arena};
    mir_print(&text, &test->fn);
    test->result = test->searched_to = buffer_text(&text);
}

static void expect_next(Test *test, const char *wanted)
{
    const char *found = strstr(test->searched_to, wanted);
    CHECK_MSG(found, "'%s' does not come next in\n%s", wanted, test->result);
    test->searched_to = found ? found + strlen(wanted) : test->searched_to;
}

static void expect_count(const Test *test, const char *directive)
{
    char *wanted;
    unsigned long times = strtoul(directive, &wanted, 10), found = 0;
    const char *start = test->result, *end = NULL;
    if (wanted[1] == 'b' && wanted[2] >= '0' && wanted[2] <= '9') {
        start = strstr(start, arena_printf(&arena, "\n  b%lu:", strtoul(wanted + 2, &wanted, 10)));
        end = start ? strstr(start + 1, "\n  b") : NULL;
    }
    CHECK(start);
    while (start && (start = strstr(start + 1, wanted + 1)) && (!end || start < end))
        found++;
    CHECK_MSG(found == times, "'%s' finds %lu in\n%s", directive, found, test->result);
}

static void obey(Test *test, const char *line)
{
    const char *rest;
    if ((rest = after_prefix(line, "; vgprs "))) {
        test->fn.vgpr_limit = (uint32_t)strtoul(rest, NULL, 10);
    } else if (!strcmp(line, "; recursive")) {
        test->source.is_kernel = false;
        test->fn.keeps_standard = true;
    } else if (!strcmp(line, "; flushes")) {
        test->fn.flushes_denormals = true;
    } else if ((rest = after_prefix(line, "; run "))) {
        run_pass(test, rest);
    } else if ((rest = after_prefix(line, "; then "))) {
        expect_next(test, rest);
    } else if ((rest = after_prefix(line, "; count "))) {
        expect_count(test, rest);
    } else {
        CHECK_MSG(*line != ';' || after_prefix(line, "; test "), "cannot read '%s'", line);
    }
}

static void run_test(const char *text)
{
    static const Clobbers callee = {.sgprs = {{UINT32_MAX}}, .vgprs = {{15}}};
    Test test = {.fn = {.arena = &arena,
                        .processor = processor_named("gfx1100"),
                        .source = &test.source,
                        .stack_alignment = 16,
                        .vgpr_limit = 64,
                        .most_waves = MAX_WAVES_PER_SIMD,
                        .callees = &callee},
                 .source = {.name = "test", .is_kernel = true},
                 .result = "",
                 .searched_to = ""};
    check_begin();
    const char *fault = mir_parse(&test.fn, text);
    CHECK_MSG(!fault, "%s", fault);
    for (const char *line = text; !fault && *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        obey(&test, arena_text(&arena, line, length));
        line += length;
    }
    const char *name = text + strlen("; test ");
    check_end(arena_text(&arena, name, strcspn(name, "\n")));
}

int main(void)
{
    glob_t files;
    if (glob("tests/unit/back/mir/*.mir", 0, NULL, &files))
        return 1;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        for (const char *text = file_read(&arena, files.gl_pathv[i], NULL), *next; text; text = next) {
            next = strstr(text + 1, "; test ");
            run_test(next ? arena_text(&arena, text, (size_t)(next - text)) : text);
        }
    }
    globfree(&files);
    arena_free(&arena);
    arena_free(&scratch);
    return check_status();
}

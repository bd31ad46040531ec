/* findings.c - the table of reports, and their text. See findings.h. */
#include "sim/findings.h"

#include "sim/position.h"
#include "sim/trial.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

/* More than this is no help to a reader; the rest are only counted. */
enum { MAX_REPORTS = 100, RECENT_SLOTS = 1024 };

typedef struct {
    const char *check, *kind;
    bool is_warning;
    char *places; /* tells it from others of its kind */
    char *text;   /* NULL once printed */
    uint64_t count, printed_count;
    unsigned rank;
} Report;

typedef struct {
    const char *kind;
    uint64_t pc, other_pc;
    const DebugFrame *frame, *other_frame;
    Report *report;
} Recent;

struct Findings {
    Report reports[MAX_REPORTS];
    size_t count, printed;
    Report unshown[2]; /* errors, then warnings, for which there was no room or no memory */
    bool lacks_lines;
    Recent recent[RECENT_SLOTS]; /* spares a repeat the search by its places */
};

Findings *findings_create(void)
{
    return calloc(1, sizeof(Findings));
}

void findings_destroy(Findings *findings)
{
    for (size_t i = 0; findings && i < findings->count; i++) {
        free(findings->reports[i].places);
        free(findings->reports[i].text);
    }
    free(findings);
}

void findings_forget_addresses(Findings *findings)
{
    memset(findings->recent, 0, sizeof findings->recent);
}

void findings_ask_for_lines(Findings *findings)
{
    findings->lacks_lines = true;
}

static Recent *recent_slot(Findings *findings, const Finding *finding)
{
    return &findings->recent[(finding->pc / 4 + finding->other_pc / 4 * 37 + (uintptr_t)finding->kind) % RECENT_SLOTS];
}

bool findings_fold(Monitor *monitor, const Finding *finding)
{
    if (trial_give_up(monitor->tried))
        return true;
    const Recent *recent = recent_slot(monitor->findings, finding);
    if (recent->kind != finding->kind || recent->pc != finding->pc || recent->other_pc != finding->other_pc ||
        recent->frame != finding->frame || recent->other_frame != finding->other_frame || finding->subject ||
        finding->rank > recent->report->rank)
        return false;
    recent->report->count += MAX(finding->count, 1);
    return true;
}

/* Closes a stream from open_memstream, and gives up its text if any of it was lost. */
static void close_text(FILE *stream, char **text)
{
    bool has_failed = ferror(stream);
    if (fclose(stream) || has_failed) {
        free(*text);
        *text = NULL;
    }
}

/* The two places of a finding are in either order, since which comes first is chance. */
static char *name_places(const Monitor *monitor, const Finding *finding)
{
    if (finding->subject)
        return strdup(finding->subject);
    char first[POSITION_BYTES] = "", second[POSITION_BYTES] = "", both[2 * POSITION_BYTES + 8];
    if (finding->pc)
        position_name(monitor, finding->pc, finding->frame, first);
    if (finding->other_pc)
        position_name(monitor, finding->other_pc, finding->other_frame, second);
    bool is_swapped = *second && strcmp(second, first) < 0;
    snprintf(both, sizeof both, "%s%s%s", is_swapped ? second : first, *second ? " and " : "",
             is_swapped ? first : second);
    return strdup(both);
}

static void print_thread(FILE *out, const Wave *wave, unsigned lane)
{
    char name[POSITION_BYTES];
    uint32_t thread[3];
    const uint32_t *block = wave->group->id;
    wave_thread(wave, lane, thread);
    position_kernel_name(wave->launch, name);
    fprintf(out, "  in kernel %s, block (%u,%u,%u), thread (%u,%u,%u)\n", name, block[0], block[1], block[2], thread[0],
            thread[1], thread[2]);
}

static char *write_text(Monitor *monitor, const Finding *finding, const char *format, va_list arguments)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fputs("  ", out);
    vfprintf(out, format, arguments);
    fputc('\n', out);
    if (finding->wave)
        print_thread(out, finding->wave, finding->lane);
    if (finding->pc)
        position_print(monitor, finding->pc, finding->frame, out);
    if (finding->pc && finding->wave && !finding->is_elsewhere)
        position_print_calls(finding->wave, out);
    if (finding->other)
        fprintf(out, "  %s\n", finding->other);
    if (finding->other_pc)
        position_print(monitor, finding->other_pc, finding->other_frame, out);
    close_text(out, &text);
    return text;
}

static Report *find_report(Findings *findings, const Finding *finding, const char *places)
{
    for (Report *report = findings->reports; report < findings->reports + findings->count; report++) {
        bool is_outdone = !report->text && finding->rank > report->rank; /* and too late to change */
        if (!is_outdone && !strcmp(report->kind, finding->kind) && !strcmp(report->places, places))
            return report;
    }
    return NULL;
}

void findings_report(Monitor *monitor, const Finding *finding, const char *format, ...)
{
    if (findings_fold(monitor, finding))
        return;
    Findings *findings = monitor->findings;
    char *places = name_places(monitor, finding), *text = NULL;
    Report *report = places ? find_report(findings, finding, places) : NULL;
    if (report ? finding->rank > report->rank : places && findings->count < MAX_REPORTS) {
        va_list arguments;
        va_start(arguments, format);
        text = write_text(monitor, finding, format, arguments);
        va_end(arguments);
    }
    if (text && !report) {
        report = &findings->reports[findings->count++];
        *report = (Report){finding->check, finding->kind, finding->is_warning, places, text, 0, 0, 0};
        places = NULL;
    } else if (text) {
        free(report->text);
        report->text = text;
    }
    free(places);
    report = report ? report : &findings->unshown[finding->is_warning];
    report->count += MAX(finding->count, 1);
    report->rank = MAX(report->rank, finding->rank);
    *recent_slot(findings, finding) =
        (Recent){finding->kind, finding->pc, finding->other_pc, finding->frame, finding->other_frame, report};
}

void findings_flush(Monitor *monitor)
{
    Findings *findings = monitor->findings;
    for (; findings->printed < findings->count; findings->printed++) {
        Report *report = &findings->reports[findings->printed];
        char times[32] = "";
        if (report->count > 1)
            snprintf(times, sizeof times, ", %" PRIu64 " times", report->count);
        fprintf(monitor->out, "barracuda: %s: %s%s [%s]\n%s\n", report->is_warning ? "warning" : "error", report->kind,
                times, report->check, report->text);
        fflush(monitor->out);
        report->printed_count = report->count;
        free(report->text);
        report->text = NULL;
    }
}

static size_t count_reports(const Findings *findings, bool is_warning)
{
    size_t count = findings->unshown[is_warning].count != 0;
    for (size_t i = 0; i < findings->count; i++)
        count += findings->reports[i].is_warning == is_warning;
    return count;
}

size_t findings_errors(const Findings *findings)
{
    return count_reports(findings, false);
}

void findings_summarize(Monitor *monitor)
{
    const Findings *findings = monitor->findings;
    size_t errors = count_reports(findings, false), warnings = count_reports(findings, true);
    uint64_t unshown = findings->unshown[0].count + findings->unshown[1].count;
    findings_flush(monitor);
    if (findings->lacks_lines)
        fputs(
            "barracuda: note: no kernel had line information, so only part was checked; compile yours with -lineinfo\n",
            monitor->out);
    if (!errors && !warnings)
        return;
    fprintf(monitor->out, "barracuda: the checks found %zu error%s and %zu warning%s\n", errors, errors == 1 ? "" : "s",
            warnings, warnings == 1 ? "" : "s");
    for (const Report *report = findings->reports; report < findings->reports + findings->count; report++)
        if (report->count > report->printed_count)
            fprintf(monitor->out, "  %s%s%s: %" PRIu64 " times in all\n", report->kind, *report->places ? " at " : "",
                    report->places, report->count);
    if (unshown)
        fprintf(monitor->out, "  %" PRIu64 " more are not shown\n", unshown);
    fflush(monitor->out);
}

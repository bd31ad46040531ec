/* The profile for a reader. Ratios are worked out in integers, so that the host's locale has no say. */
#include "sim/profile/profile.h"

#include <inttypes.h>

enum { CELL_BYTES = 32, SHOWN_CHARACTERS = 72, SHOWN_STALLS = 3, LEAST_STALL_PERCENT = 5 };

typedef enum { SHOW_COUNT, SHOW_AVERAGE, SHOW_SHARE_OF_SECTORS } Form;

/* A kernel's table has the columns whose `base` it counted at all. */
typedef struct {
    const char *heading[2];
    Form form;
    CountKind count, base;
} Column;

static const Column columns[] = {
    {{"", "instructions"}, SHOW_COUNT, COUNT_INSTRUCTIONS, COUNT_INSTRUCTIONS},
    {{"active", "lanes"}, SHOW_AVERAGE, COUNT_ACTIVE_LANES, COUNT_VECTOR_INSTRUCTIONS},
    {{"global", "requests"}, SHOW_COUNT, COUNT_GLOBAL_REQUESTS, COUNT_GLOBAL_REQUESTS},
    {{"transactions", "per request"}, SHOW_AVERAGE, COUNT_GLOBAL_TRANSACTIONS, COUNT_GLOBAL_REQUESTS},
    {{"bytes", "used"}, SHOW_SHARE_OF_SECTORS, COUNT_GLOBAL_BYTES, COUNT_GLOBAL_SECTORS},
    {{"shared", "requests"}, SHOW_COUNT, COUNT_SHARED_REQUESTS, COUNT_SHARED_REQUESTS},
    {{"bank", "conflicts"}, SHOW_COUNT, COUNT_BANK_CONFLICTS, COUNT_SHARED_REQUESTS},
    {{"local", "requests"}, SHOW_COUNT, COUNT_LOCAL_REQUESTS, COUNT_LOCAL_REQUESTS},
    {{"", "spills"}, SHOW_COUNT, COUNT_SPILLS, COUNT_SPILLS},
};

static void format_cell(char cell[CELL_BYTES], const Column *column, const Counts *counts)
{
    uint64_t count = counts->of[column->count], base = counts->of[column->base];
    if (!base) {
        cell[0] = '\0';
    } else if (column->form == SHOW_COUNT) {
        snprintf(cell, CELL_BYTES, "%" PRIu64, count);
    } else if (column->form == SHOW_AVERAGE) {
        uint64_t tenths = (10 * count + base / 2) / base;
        snprintf(cell, CELL_BYTES, "%" PRIu64 ".%" PRIu64, tenths / 10, tenths % 10);
    } else {
        snprintf(cell, CELL_BYTES, "%" PRIu64 "%%", (100 * count + base * SECTOR_BYTES / 2) / (base * SECTOR_BYTES));
    }
}

static uint64_t share_of_time(const KernelProfile *kernel, uint64_t wave_cycles)
{
    return profile_percent(wave_cycles, profile_cycles_from(&kernel->total, ACTIVITY_ISSUE));
}

/* Prints a row of counts or, without any, that line of the headings. */
static void print_cells(FILE *out, const KernelProfile *kernel, const Counts *counts, unsigned heading)
{
    if (kernel->time.card && counts)
        fprintf(out, "  %7" PRIu64 "%%", share_of_time(kernel, profile_cycles_from(counts, ACTIVITY_ISSUE)));
    else if (kernel->time.card)
        fprintf(out, "  %8s", heading ? "time" : "modelled");
    for (const Column *column = columns; column < columns + COUNT_OF(columns); column++) {
        char cell[CELL_BYTES], total[CELL_BYTES];
        format_cell(total, column, &kernel->total);
        format_cell(cell, column, counts ? counts : &kernel->total);
        size_t width = MAX(MAX(strlen(column->heading[0]), strlen(column->heading[1])), strlen(total));
        if (total[0])
            fprintf(out, "  %*s", (int)width, counts ? cell : column->heading[heading]);
    }
}

static bool is_continuation_byte(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

/* Nothing that a code object says may steer the terminal. */
static void print_text(FILE *out, const char *text, size_t most_characters)
{
    for (size_t shown = 0; *text; text++) {
        if (!is_continuation_byte(*text) && shown++ == most_characters) {
            fputs("...", out);
            return;
        }
        fputc((unsigned char)*text < ' ' || *text == '\x7f' ? ' ' : *text, out);
    }
}

static void print_amount(FILE *out, uint64_t count, const char *one, const char *many, const char *after)
{
    fprintf(out, "%" PRIu64 " %s%s", count, count == 1 ? one : many, after);
}

static void print_heading(FILE *out, const KernelProfile *kernel)
{
    const LaunchShape *shape = &kernel->shape;
    fputc('\n', out);
    print_text(out, kernel->name, SIZE_MAX);
    fprintf(out, " on %s: ", kernel->processor->name);
    print_amount(out, kernel->launches, "launch", "launches", ", ");
    print_amount(out, kernel->blocks, "block", "blocks", ", ");
    print_amount(out, kernel->waves, "wave", "waves", "\n  a block has ");
    print_amount(out, shape->needs.threads, "thread", "threads", "");
    fprintf(out, " of %" PRIu32 " VGPRs, and %" PRIu32 " bytes of shared memory\n", shape->needs.vgprs,
            shape->needs.lds_bytes);
    fprintf(out, "  occupancy is %" PRIu32 " of %d waves", shape->occupancy.waves, MAX_WAVES_PER_WGP);
    if (shape->occupancy.limit)
        fprintf(out, ", limited by %s", shape->occupancy.limit);
    fputc('\n', out);
}

static void print_source(FILE *out, const LineProfile *line)
{
    print_text(out, line->text + strspn(line->text, " \t"), SHOWN_CHARACTERS);
    fputc('\n', out);
}

static void print_duration(FILE *out, uint64_t nanoseconds)
{
    static const char *const units[] = {"us", "ms", "s"};
    size_t unit = 0;
    uint64_t hundredths = (nanoseconds + 5) / 10;
    for (; unit + 1 < COUNT_OF(units) && hundredths >= 100000; unit++)
        hundredths = (hundredths + 500) / 1000;
    fprintf(out, "%" PRIu64 ".%02" PRIu64 " %s", hundredths / 100, hundredths % 100, units[unit]);
}

/* Leaves out what rounds to nothing. */
static void print_share(FILE *out, const char **separator, const char *words, uint64_t percent)
{
    if (!percent)
        return;
    fprintf(out, "%s%s %" PRIu64 "%%", *separator, words, percent);
    *separator = ", ";
}

static uint64_t stalls_of(const LineProfile *line)
{
    return profile_cycles_from(&line->counts, FIRST_STALL);
}

/* The line that comes next after `shown`, if they are ordered by their stalls. NULL is before and after them all. */
static const LineProfile *next_stall(const KernelProfile *kernel, const LineProfile *shown)
{
    const LineProfile *next = NULL;
    for (const LineProfile *line = kernel->lines; line < kernel->lines + kernel->line_count; line++) {
        bool is_later = !shown || stalls_of(line) < stalls_of(shown) + (line > shown);
        if (is_later && (!next || stalls_of(line) > stalls_of(next)))
            next = line;
    }
    return next;
}

static void print_stalls(FILE *out, const KernelProfile *kernel)
{
    const LineProfile *line = NULL;
    for (unsigned shown = 0; shown < SHOWN_STALLS && kernel->line_count && (line = next_stall(kernel, line)); shown++) {
        uint64_t percent = share_of_time(kernel, stalls_of(line));
        const char *slash = strrchr(line->path, '/');
        if (percent < LEAST_STALL_PERCENT)
            return;
        fprintf(out, "  %-8s%3" PRIu64 "%%, mostly for %s, at ", shown ? "" : "stalls:", percent,
                activity_names[profile_main_stall(&line->counts)].words);
        print_text(out, slash ? slash + 1 : line->path, SIZE_MAX);
        fprintf(out, ":%" PRIu32 ": ", line->line);
        print_source(out, line);
    }
}

static void print_time(FILE *out, const KernelProfile *kernel)
{
    const KernelTime *time = &kernel->time;
    Verdict verdict = profile_verdict(kernel);
    fputs("  modelled time is ", out);
    print_duration(out, card_nanoseconds(time->card, time->sums.cycles));
    fprintf(out, " (unvalidated), on %" PRIu32 " of the %" PRIu32 " workgroup processors of a %s\n", time->spread.wgps,
            time->card->wgps, time->card->name);
    fprintf(out, "  limit:   %s: %s", verdict.limit, verdict.reason);
    const char *separator = "\n  busy:    ";
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
        print_share(out, &separator, resource_names[resource].words,
                    profile_percent(time->sums.busy_cycles[resource], time->sums.cycles));
    separator = "\n  waves:   ";
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
        print_share(out, &separator, activity_names[activity].words,
                    share_of_time(kernel, kernel->total.cycles[activity]));
    fputc('\n', out);
    print_stalls(out, kernel);
    fprintf(out, "  advice:  %s\n", verdict.advice);
}

static void print_kernel(FILE *out, const KernelProfile *kernel)
{
    print_heading(out, kernel);
    if (kernel->time.card)
        print_time(out, kernel);
    for (unsigned heading = 0; heading < 2 && kernel->total.of[COUNT_INSTRUCTIONS]; heading++) {
        print_cells(out, kernel, NULL, heading);
        fputc('\n', out);
    }
    print_cells(out, kernel, &kernel->total, 0);
    fputs("  in all\n", out);
    for (size_t i = 0; i < kernel->line_count; i++) {
        const LineProfile *line = &kernel->lines[i];
        if (!i || strcmp(line->path, line[-1].path) != 0) {
            fputs("  ", out);
            print_text(out, line->path, SIZE_MAX);
            fputs(":\n", out);
        }
        print_cells(out, kernel, &line->counts, 0);
        fprintf(out, "  %4" PRIu32 "  ", line->line);
        print_source(out, line);
    }
}

void profile_print_table(FILE *out, const KernelProfile *kernels, unsigned wanted)
{
    bool lacks_lines = false;
    if (kernels)
        fprintf(out, "barracuda: profile from the simulator. %s\n",
                wanted & MONITOR_TIME ? TIME_WARNING : "These are counts, not times.");
    else
        fputs("barracuda: nothing to profile, as no kernel was launched\n", out);
    for (const KernelProfile *kernel = kernels; kernel; kernel = kernel->next) {
        print_kernel(out, kernel);
        lacks_lines |= !kernel->has_line_info;
    }
    if (lacks_lines)
        fputs("\nCompile with -lineinfo to see the counts of each source line, and the spills.\n", out);
    fflush(out);
}

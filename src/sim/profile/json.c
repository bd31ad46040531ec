/* The profile for a program, and for the page: one JSON object on one line, whose numbers are all integers. */
#include "base/json_text.h"
#include "sim/profile/profile.h"

#include <inttypes.h>

typedef struct {
    FILE *out;
    bool is_in_page;
    bool needs_comma;
} Writer;

/* Starts a member of an object or, without a key, an item of an array. */
static void put_key(Writer *writer, const char *key)
{
    if (writer->needs_comma)
        fputc(',', writer->out);
    if (key)
        fprintf(writer->out, "\"%s\":", key);
    writer->needs_comma = true;
}

static void put_open(Writer *writer, const char *key, char bracket)
{
    put_key(writer, key);
    fputc(bracket, writer->out);
    writer->needs_comma = false;
}

static void put_close(Writer *writer, char bracket)
{
    fputc(bracket, writer->out);
    writer->needs_comma = true;
}

/* In a file of JSON, UTF-8 stands as it is, and a byte that is not UTF-8 is taken for Latin-1. */
static size_t put_character(FILE *out, const char *text)
{
    uint32_t point;
    size_t length = utf8_sequence(text, &point);
    if (!length || point < ' ' || point == 0x7f)
        fprintf(out, "\\u%04x", (unsigned char)*text);
    else
        fprintf(out, "%s%.*s", point == '"' || point == '\\' ? "\\" : "", (int)length, text);
    return MAX(length, 1);
}

/* NULL is null. */
static void put_text(Writer *writer, const char *key, const char *text)
{
    put_key(writer, key);
    if (!text) {
        fputs("null", writer->out);
        return;
    }
    fputc('"', writer->out);
    for (char spelling[JSON_SPELLING_BYTES]; writer->is_in_page && *text; fputs(spelling, writer->out))
        text += json_spell(text, spelling);
    while (*text)
        text += put_character(writer->out, text);
    fputc('"', writer->out);
}

static void put_number(Writer *writer, const char *key, uint64_t number)
{
    put_key(writer, key);
    fprintf(writer->out, "%" PRIu64, number);
}

static void put_counts(Writer *writer, const KernelProfile *kernel, const Counts *counts)
{
    static const char *const keys[COUNT_KINDS] = {
#define COUNT(name, key) key,
#include "sim/profile/counts.def"
    };
    for (unsigned kind = 0; kind < COUNT_KINDS; kind++) {
        if (kind == COUNT_SPILLS && counts == &kernel->total && !kernel->has_line_info)
            put_text(writer, keys[kind], NULL);
        else
            put_number(writer, keys[kind], counts->of[kind]);
    }
    if (!kernel->time.card)
        return;
    put_open(writer, "wave_cycles", '{');
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
        put_number(writer, activity_names[activity].key, counts->cycles[activity]);
    put_close(writer, '}');
}

static void put_occupancy(Writer *writer, const LaunchShape *shape)
{
    put_open(writer, "occupancy", '{');
    put_text(writer, "limit", shape->occupancy.limit);
    put_number(writer, "waves", shape->occupancy.waves);
    put_number(writer, "max_waves", MAX_WAVES_PER_WGP);
    put_number(writer, "block_threads", shape->needs.threads);
    put_number(writer, "vgprs", shape->needs.vgprs);
    put_number(writer, "shared_bytes", shape->needs.lds_bytes);
    put_close(writer, '}');
}

static void put_card(Writer *writer, const Card *card)
{
    put_open(writer, "card", '{');
    put_text(writer, "model", card->name);
    put_number(writer, "wgps", card->wgps);
    put_number(writer, "megahertz", card->megahertz);
    put_number(writer, "gigabytes_per_second", card->gigabytes_per_second);
    put_number(writer, "vector_gigaflops", card_vector_gigaflops(card));
    put_number(writer, "matrix_gigaflops", card_matrix_gigaflops(card));
    put_close(writer, '}');
}

static void put_time(Writer *writer, const KernelProfile *kernel)
{
    const KernelTime *time = &kernel->time;
    Verdict verdict = profile_verdict(kernel);
    put_open(writer, "time", '{');
    put_number(writer, "nanoseconds", card_nanoseconds(time->card, time->sums.cycles));
    put_number(writer, "cycles", time->sums.cycles);
    put_text(writer, "limited_by", verdict.limit);
    put_text(writer, "reason", verdict.reason);
    put_text(writer, "advice", verdict.advice);
    put_number(writer, "used_wgps", time->spread.wgps);
    put_number(writer, "resident_waves", time->spread.waves);
    put_number(writer, "float_operations", time->sums.float_operations);
    put_number(writer, "operations", time->sums.operations);
    put_number(writer, "memory_bytes", time->sums.memory_bytes);
    put_number(writer, "work", time->sums.work);
    put_number(writer, "replayed_work", time->sums.replayed_work);
    put_open(writer, "busy_cycles", '{');
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
        put_number(writer, resource_names[resource].key, time->sums.busy_cycles[resource]);
    put_close(writer, '}');
    put_card(writer, time->card);
    put_close(writer, '}');
}

static void put_kernel(Writer *writer, const KernelProfile *kernel)
{
    put_open(writer, NULL, '{');
    put_text(writer, "name", kernel->name);
    put_text(writer, "symbol", kernel->symbol);
    put_text(writer, "processor", kernel->processor->name);
    put_number(writer, "launches", kernel->launches);
    put_number(writer, "blocks", kernel->blocks);
    put_number(writer, "waves", kernel->waves);
    put_occupancy(writer, &kernel->shape);
    if (kernel->time.card)
        put_time(writer, kernel);
    put_counts(writer, kernel, &kernel->total);
    put_open(writer, "lines", '[');
    for (size_t i = 0; i < kernel->line_count; i++) {
        const LineProfile *line = &kernel->lines[i];
        put_open(writer, NULL, '{');
        put_text(writer, "file", line->path);
        put_number(writer, "line", line->line);
        put_text(writer, "text", line->text);
        put_counts(writer, kernel, &line->counts);
        put_close(writer, '}');
    }
    put_close(writer, ']');
    put_close(writer, '}');
}

static void put_model(Writer *writer)
{
    put_open(writer, "model", '{');
    put_number(writer, "transaction_bytes", CACHE_LINE_BYTES);
    put_number(writer, "sector_bytes", SECTOR_BYTES);
    put_number(writer, "banks", BANK_COUNT);
    put_number(writer, "bank_bytes", BANK_BYTES);
    put_close(writer, '}');
}

/* What the page calls the keys. */
static void put_words(Writer *writer)
{
    put_open(writer, "resources", '{');
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
        put_text(writer, resource_names[resource].key, resource_names[resource].words);
    put_close(writer, '}');
    put_open(writer, "activities", '{');
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
        put_text(writer, activity_names[activity].key, activity_names[activity].words);
    put_close(writer, '}');
}

void profile_print_json(FILE *out, const KernelProfile *kernels, unsigned wanted)
{
    Writer writer = {out, .is_in_page = wanted & MONITOR_PAGE};
    if (writer.is_in_page)
        fputs("<script type=\"application/json\">", out);
    put_open(&writer, NULL, '{');
    put_number(&writer, "version", PROFILE_JSON_VERSION);
    put_text(&writer, "note", wanted & MONITOR_TIME ? TIME_WARNING : "These are counts from the simulator, not times.");
    put_model(&writer);
    if (writer.is_in_page)
        put_words(&writer);
    put_open(&writer, "kernels", '[');
    for (const KernelProfile *kernel = kernels; kernel; kernel = kernel->next)
        put_kernel(&writer, kernel);
    fputs(writer.is_in_page ? "]}</script>\n" : "]}\n", out);
}

/* The profile for a program: one JSON object on one line, whose numbers are all integers. */
#include "sim/profile/profile.h"

#include <inttypes.h>

/* The length of the well-formed UTF-8 sequence of several bytes at `text`, or 0. */
static size_t sequence_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *text >= 0xf8 ? 0 : *text >= 0xf0 ? 4 : *text >= 0xe0 ? 3 : *text >= 0xc0 ? 2 : 0;
    uint32_t point = *text & 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (text[i] & 0x3fu);
    }
    return point >= least[length] && point <= 0x10ffff && point >> 11 != 0xd800 >> 11 ? length : 0;
}

/* A byte that is not UTF-8 is taken for Latin-1. */
static void put_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, "\"%s\":\"", key);
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        size_t length = *c >= ' ' && *c < 0x7f ? 1 : sequence_length(c);
        if (*c == '"' || *c == '\\')
            fputc('\\', out);
        if (length)
            fwrite(c, 1, length, out);
        else
            fprintf(out, "\\u%04x", *c);
        c += MAX(length, 1);
    }
    fputc('"', out);
}

static void put_number(FILE *out, const char *key, uint64_t number)
{
    fprintf(out, ",\"%s\":%" PRIu64, key, number);
}

static void put_counts(FILE *out, const Counts *counts, bool knows_spills)
{
    static const char *const keys[COUNT_KINDS] = {
#define COUNT(name, key) key,
#include "sim/profile/counts.def"
    };
    for (unsigned kind = 0; kind < COUNT_KINDS; kind++) {
        if (kind == COUNT_SPILLS && !knows_spills)
            fprintf(out, ",\"%s\":null", keys[kind]);
        else
            put_number(out, keys[kind], counts->of[kind]);
    }
}

static void put_occupancy(FILE *out, const LaunchShape *shape)
{
    fputs(",\"occupancy\":{", out);
    if (shape->occupancy.limit)
        put_text(out, "limit", shape->occupancy.limit);
    else
        fputs("\"limit\":null", out);
    put_number(out, "waves", shape->occupancy.waves);
    put_number(out, "max_waves", MAX_WAVES_PER_WGP);
    put_number(out, "block_threads", shape->needs.threads);
    put_number(out, "vgprs", shape->needs.vgprs);
    put_number(out, "shared_bytes", shape->needs.lds_bytes);
    fputc('}', out);
}

static void put_kernel(FILE *out, const KernelProfile *kernel)
{
    put_text(out, "name", kernel->name);
    fputc(',', out);
    put_text(out, "symbol", kernel->symbol);
    fputc(',', out);
    put_text(out, "processor", kernel->processor->name);
    put_number(out, "launches", kernel->launches);
    put_number(out, "blocks", kernel->blocks);
    put_number(out, "waves", kernel->waves);
    put_occupancy(out, &kernel->shape);
    put_counts(out, &kernel->total, kernel->has_line_info);
    fputs(",\"lines\":[", out);
    for (size_t i = 0; i < kernel->line_count; i++) {
        const LineProfile *line = &kernel->lines[i];
        fputs(i ? ",{" : "{", out);
        put_text(out, "file", line->path);
        put_number(out, "line", line->line);
        fputc(',', out);
        put_text(out, "text", line->text);
        put_counts(out, &line->counts, true);
        fputc('}', out);
    }
    fputc(']', out);
}

void profile_print_json(FILE *out, const KernelProfile *kernels)
{
    fprintf(out,
            "{\"version\":%d,\"note\":\"These are counts from the simulator, not times.\","
            "\"model\":{\"transaction_bytes\":%d,\"sector_bytes\":%d,\"banks\":%d,\"bank_bytes\":%d},\"kernels\":[",
            PROFILE_JSON_VERSION, CACHE_LINE_BYTES, SECTOR_BYTES, BANK_COUNT, BANK_BYTES);
    for (const KernelProfile *kernel = kernels; kernel; kernel = kernel->next) {
        fputs(kernel == kernels ? "{" : ",{", out);
        put_kernel(out, kernel);
        fputc('}', out);
    }
    fputs("]}\n", out);
}

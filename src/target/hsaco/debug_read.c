/* Reads the section of debug_format.h, which may hold any bytes. A record that is out of range marks the reader as
 * damaged and reads as something harmless, so only the end has to check. */
#include "target/hsaco/debug.h"

#include "target/hsaco/debug_format.h"
#include "target/hsaco/elf.h"

#include <stdlib.h>

enum { SGPR_LIMIT = 128, VGPR_LIMIT = 256, WIDEST_ACCESS = 64 };

typedef struct {
    DebugInfo *info;
    DebugHeader header;
    const uint8_t *next;
    bool is_damaged;
} Reader;

static void take(Reader *r, void *record, size_t size)
{
    memcpy(record, r->next, size);
    r->next += size;
}

static uint32_t below(Reader *r, uint32_t value, uint64_t limit)
{
    r->is_damaged |= value >= limit;
    return value < limit ? value : 0;
}

static const char *text_at(Reader *r, uint32_t offset)
{
    return r->info->strings + below(r, offset, r->header.string_bytes);
}

/* Only those that are read so far, so that no chain of callers is a cycle. */
static const DebugFrame *frame_of(Reader *r, uint32_t reference)
{
    reference = below(r, reference, (uint64_t)r->info->frame_count + 1);
    return reference ? &r->info->frames[reference - 1] : NULL;
}

static uint64_t ascending(Reader *r, uint32_t offset, uint32_t *previous)
{
    r->is_damaged |= offset < *previous;
    *previous = offset;
    return r->header.text_address + offset;
}

static void read_frames(Reader *r)
{
    for (DebugInfo *info = r->info; info->frame_count < r->header.frame_count; info->frame_count++) {
        FrameRecord record;
        take(r, &record, sizeof record);
        info->frames[info->frame_count] = (DebugFrame){.function = text_at(r, record.function),
                                                       .path = text_at(r, record.path),
                                                       .text = text_at(r, record.text),
                                                       .line = record.line,
                                                       .column = record.column,
                                                       .is_library = record.is_library != 0,
                                                       .caller = frame_of(r, record.caller)};
    }
}

static void read_rows(Reader *r)
{
    for (uint32_t i = 0, previous = 0; i < r->header.row_count; i++) {
        RowRecord record;
        take(r, &record, sizeof record);
        r->info->rows[r->info->row_count++] =
            (DebugRow){ascending(r, record.offset, &previous), frame_of(r, record.frame)};
    }
}

static DebugValue value_of(Reader *r, uint8_t holder, uint32_t number)
{
    DebugValue value = {(DebugHolder)below(r, holder, DEBUG_HOLDER_COUNT), number, NULL};
    if (holder == DEBUG_IN_SGPR)
        below(r, number, SGPR_LIMIT);
    else if (holder == DEBUG_IN_VGPR || holder == DEBUG_IN_VGPR_BY_4)
        below(r, number, VGPR_LIMIT);
    else if (holder == DEBUG_IN_TABLE && range_fits(number, DEBUG_TABLE_BYTES, r->header.string_bytes))
        value.table = (const uint8_t *)r->info->strings + number;
    else
        r->is_damaged |= holder == DEBUG_IN_TABLE;
    return value;
}

static void read_notes(Reader *r)
{
    for (uint32_t i = 0, previous = 0; i < r->header.note_count; i++) {
        NoteRecord record;
        take(r, &record, sizeof record);
        uint32_t variable = below(r, record.variable, (uint64_t)r->header.variable_count + 1);
        r->is_damaged |= !range_fits(record.data_offset, record.data_size, WIDEST_ACCESS);
        r->info->notes[r->info->note_count++] =
            (DebugNote){.address = ascending(r, record.offset, &previous),
                        .kind = (DebugKind)below(r, record.kind, DEBUG_KIND_COUNT),
                        .scope = (DebugScope)below(r, record.scope, DEBUG_SCOPE_COUNT),
                        .frame = frame_of(r, record.frame),
                        .offset = record.data_offset,
                        .size = record.data_size,
                        .alignment = (uint32_t)1 << below(r, record.alignment_log2, 32),
                        .variable = variable ? &r->info->variables[variable - 1] : NULL,
                        .is_after = record.is_after != 0,
                        .mask = value_of(r, record.mask_holder, record.mask),
                        .source = value_of(r, record.source_holder, record.source),
                        .rejoin = record.rejoin};
    }
}

static void read_functions(Reader *r)
{
    for (uint32_t i = 0, previous = 0; i < r->header.function_count; i++) {
        FunctionRecord record;
        take(r, &record, sizeof record);
        bool fits = range_fits(record.first_variable, record.variable_count, r->header.variable_count);
        r->is_damaged |= !fits;
        r->info->functions[r->info->function_count++] =
            (DebugFunction){text_at(r, record.name), ascending(r, record.offset, &previous), record.size,
                            r->info->variables + (fits ? record.first_variable : 0), record.variable_count};
    }
}

static void read_variables(Reader *r)
{
    for (uint32_t i = 0; i < r->header.variable_count; i++) {
        VariableRecord record;
        take(r, &record, sizeof record);
        r->is_damaged |= !range_fits(record.offset, record.size, INT64_MAX);
        r->info->variables[r->info->variable_count++] =
            (DebugVariable){text_at(r, record.name), (DebugSpace)below(r, record.space, DEBUG_SPACE_COUNT),
                            record.offset, record.size, frame_of(r, record.frame)};
    }
}

static uint64_t section_size(const DebugHeader *header)
{
    return sizeof *header + (uint64_t)header->frame_count * sizeof(FrameRecord) +
           (uint64_t)header->row_count * sizeof(RowRecord) + (uint64_t)header->note_count * sizeof(NoteRecord) +
           (uint64_t)header->function_count * sizeof(FunctionRecord) +
           (uint64_t)header->variable_count * sizeof(VariableRecord) + header->string_bytes;
}

static bool allocate(DebugInfo *info, const DebugHeader *header)
{
    info->strings = malloc(header->string_bytes);
    info->frames = calloc((size_t)header->frame_count + 1, sizeof *info->frames);
    info->rows = calloc((size_t)header->row_count + 1, sizeof *info->rows);
    info->notes = calloc((size_t)header->note_count + 1, sizeof *info->notes);
    info->functions = calloc((size_t)header->function_count + 1, sizeof *info->functions);
    info->variables = calloc((size_t)header->variable_count + 1, sizeof *info->variables);
    return info->strings && info->frames && info->rows && info->notes && info->functions && info->variables;
}

static const char *read_section(DebugInfo *info, const uint8_t *bytes, uint64_t size, uint64_t image_size)
{
    static const char damaged[] = "the debug information is damaged";
    Reader r = {info, .next = bytes};
    if (size < sizeof r.header)
        return damaged;
    take(&r, &r.header, sizeof r.header);
    if (r.header.version != DEBUG_VERSION)
        return "the debug information is of another version";
    if (size != section_size(&r.header) || !r.header.string_bytes || bytes[size - 1] ||
        r.header.text_address > image_size)
        return damaged;
    if (!allocate(info, &r.header))
        return hsaco_out_of_memory;
    memcpy(info->strings, bytes + size - r.header.string_bytes, r.header.string_bytes);
    read_frames(&r);
    read_rows(&r);
    read_notes(&r);
    read_functions(&r);
    read_variables(&r);
    info->is_present = true;
    return r.is_damaged ? damaged : NULL;
}

const char *debug_read(DebugInfo *info, const Hsaco *object)
{
    uint64_t size = 0;
    const uint8_t *bytes = hsaco_find_section(object, DEBUG_SECTION, &size);
    *info = (DebugInfo){0};
    const char *error = bytes ? read_section(info, bytes, size, object->image_size) : NULL;
    if (error)
        debug_free(info);
    return error;
}

void debug_free(DebugInfo *info)
{
    free(info->strings);
    free(info->frames);
    free(info->rows);
    free(info->notes);
    free(info->functions);
    free(info->variables);
    *info = (DebugInfo){0};
}

/* How many of the sorted items lie below `address`. Each has its own at `field`. */
static uint32_t count_below(const void *items, uint32_t count, size_t size, size_t field, uint64_t address)
{
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint64_t found;
        memcpy(&found, (const char *)items + middle * size + field, sizeof found);
        if (found < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define COUNT_BELOW(Type, items, count, limit) count_below(items, count, sizeof(Type), offsetof(Type, address), limit)

const DebugFrame *debug_frame_at(const DebugInfo *info, uint64_t address)
{
    uint32_t count = COUNT_BELOW(DebugRow, info->rows, info->row_count, address + 1);
    return count ? info->rows[count - 1].frame : NULL;
}

const DebugFunction *debug_function_at(const DebugInfo *info, uint64_t address)
{
    uint32_t count = COUNT_BELOW(DebugFunction, info->functions, info->function_count, address + 1);
    const DebugFunction *function = count ? &info->functions[count - 1] : NULL;
    return function && address - function->address < function->size ? function : NULL;
}

const DebugNote *debug_notes_at(const DebugInfo *info, uint64_t address, uint32_t *count)
{
    uint32_t first = COUNT_BELOW(DebugNote, info->notes, info->note_count, address);
    for (*count = 0; first + *count < info->note_count && info->notes[first + *count].address == address;)
        ++*count;
    return *count ? &info->notes[first] : NULL;
}

const DebugFrame *debug_user_frame(const DebugFrame *frame)
{
    while (frame && frame->is_library && frame->caller)
        frame = frame->caller;
    return frame;
}

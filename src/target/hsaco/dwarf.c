/* DWARF 4: one compilation unit with the functions and their inlined calls, and its line table. It names no folder, so
 * that the bytes do not depend on where the compiler ran. */
#include "target/hsaco/debug_write.h"

#include "base/map.h"

enum { DWARF_VERSION = 4, ADDRESS_BYTES = 8, LANGUAGE_CPLUSPLUS = 4, INLINED = 1 };
enum { TAG_COMPILE_UNIT = 0x11, TAG_INLINED_SUBROUTINE = 0x1d, TAG_SUBPROGRAM = 0x2e };
enum {
    FORM_ADDRESS = 1,
    FORM_DATA4 = 6,
    FORM_STRING = 8,
    FORM_NUMBER = 0x0f,
    FORM_REFERENCE = 0x13,
    FORM_OFFSET = 0x17
};
enum {
    AT_NAME = 0x03,
    AT_LINE_TABLE = 0x10,
    AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12,
    AT_LANGUAGE = 0x13,
    AT_INLINE = 0x20,
    AT_PRODUCER = 0x25,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_RANGES = 0x55,
    AT_CALL_COLUMN = 0x57,
    AT_CALL_FILE = 0x58,
    AT_CALL_LINE = 0x59,
    AT_LINKAGE_NAME = 0x6e
};
enum { LINE_EXTENDED, LINE_COPY, LINE_ADVANCE_PC, LINE_ADVANCE_LINE, LINE_SET_FILE, LINE_SET_COLUMN };
enum { LINE_END_SEQUENCE = 1, LINE_SET_ADDRESS = 2 };
enum { INSTRUCTION_UNIT = 4, LINE_BASE = -5, LINE_RANGE = 14, FIRST_SPECIAL = 13 };

typedef enum {
    ENTRY_END,
    ENTRY_UNIT,
    ENTRY_ORIGIN,
    ENTRY_FUNCTION,
    ENTRY_LEAF_FUNCTION,
    ENTRY_CALL,
    ENTRY_LEAF_CALL
} Entry;

#define FUNCTION_ATTRIBUTES \
    AT_NAME, FORM_STRING, AT_LINKAGE_NAME, FORM_STRING, AT_LOW_PC, FORM_ADDRESS, AT_HIGH_PC, FORM_DATA4
#define CALL_ATTRIBUTES                                                                                               \
    AT_ABSTRACT_ORIGIN, FORM_REFERENCE, AT_RANGES, FORM_OFFSET, AT_CALL_FILE, FORM_NUMBER, AT_CALL_LINE, FORM_NUMBER, \
        AT_CALL_COLUMN, FORM_NUMBER

/* Each has its tag, whether it has children, and pairs of an attribute and a form. */
/* clang-format off */
static const uint8_t abbreviations[] = {
    ENTRY_UNIT, TAG_COMPILE_UNIT, true,
        AT_PRODUCER, FORM_STRING, AT_LANGUAGE, FORM_NUMBER, AT_NAME, FORM_STRING, AT_LINE_TABLE, FORM_OFFSET,
        AT_LOW_PC, FORM_ADDRESS, AT_HIGH_PC, FORM_DATA4, 0, 0,
    ENTRY_ORIGIN,        TAG_SUBPROGRAM,         false, AT_NAME, FORM_STRING, AT_INLINE, FORM_NUMBER, 0, 0,
    ENTRY_FUNCTION,      TAG_SUBPROGRAM,         true,  FUNCTION_ATTRIBUTES, 0, 0,
    ENTRY_LEAF_FUNCTION, TAG_SUBPROGRAM,         false, FUNCTION_ATTRIBUTES, 0, 0,
    ENTRY_CALL,          TAG_INLINED_SUBROUTINE, true,  CALL_ATTRIBUTES, 0, 0,
    ENTRY_LEAF_CALL,     TAG_INLINED_SUBROUTINE, false, CALL_ATTRIBUTES, 0, 0,
    ENTRY_END};
/* clang-format on */

/* A function's code, or one inlined call in it. */
typedef struct Scope Scope;
struct Scope {
    const FrameRecord *frame; /* one of those inside it */
    IndexVec bounds;          /* the start and end of each of its ranges */
    VEC(Scope *) children;
};

typedef struct {
    Arena *arena;
    const DebugTables *tables;
    DwarfSections out;
    IndexVec paths;
    uint32_t *file_numbers, *origins; /* by frame */
} Dwarf;

static void put_unsigned(Buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_put_le(out, value | 0x80, 1);
    buffer_put_le(out, value, 1);
}

static void put_signed(Buffer *out, int64_t value)
{
    for (; value < -0x40 || value >= 0x40; value = (value - (int64_t)((uint64_t)value & 0x7f)) / 0x80)
        buffer_put_le(out, (uint64_t)value | 0x80, 1);
    buffer_put_le(out, (uint64_t)value & 0x7f, 1);
}

static void put_string(Buffer *out, const char *text)
{
    buffer_append(out, text, strlen(text) + 1);
}

/* Fills the four bytes at `at` with the number of those that follow them. */
static void patch_length(Buffer *out, size_t at)
{
    uint32_t length = (uint32_t)(out->size - at - sizeof length);
    memcpy(out->data + at, &length, sizeof length);
}

static const char *text_at(const Dwarf *d, uint32_t offset)
{
    return d->tables->strings.data + offset;
}

static const FrameRecord *frame_of(const Dwarf *d, uint32_t reference)
{
    return &d->tables->frames.items[reference - 1];
}

/* The line table. */

static void number_files(Dwarf *d)
{
    Map first_users = {0};
    for (uint32_t i = 0; i < d->tables->frames.count; i++) {
        void **slot = map_slot(d->arena, &first_users, d->tables->frames.items[i].path);
        if (!*slot) {
            VEC_PUSH(d->arena, &d->paths, d->tables->frames.items[i].path);
            d->file_numbers[i] = d->paths.count;
            *slot = &d->file_numbers[i];
        }
        d->file_numbers[i] = *(uint32_t *)*slot;
    }
}

static void put_line_header(const Dwarf *d)
{
    static const uint8_t parameters[] = {INSTRUCTION_UNIT, 1, true, (uint8_t)LINE_BASE, LINE_RANGE, FIRST_SPECIAL};
    static const uint8_t operand_counts[FIRST_SPECIAL - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    Buffer *out = d->out.lines;
    buffer_extend(out, 4);
    buffer_put_le(out, DWARF_VERSION, 2);
    size_t length_at = out->size;
    buffer_extend(out, 4);
    buffer_append(out, parameters, sizeof parameters);
    buffer_append(out, operand_counts, sizeof operand_counts);
    buffer_extend(out, 1); /* no folders */
    for (uint32_t i = 0; i < d->paths.count; i++) {
        const char *path = text_at(d, d->paths.items[i]);
        put_string(out, *path ? path : "?");
        buffer_extend(out, 3); /* no folder, time or size */
    }
    buffer_extend(out, 1);
    patch_length(out, length_at);
}

static void put_operation(Buffer *out, uint8_t operation, uint64_t operand)
{
    buffer_put_le(out, operation, 1);
    put_unsigned(out, operand);
}

static void put_step(Buffer *out, uint32_t units, int64_t lines)
{
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        buffer_put_le(out, LINE_ADVANCE_LINE, 1);
        put_signed(out, lines);
        lines = 0;
    }
    if (units >= (UINT8_MAX - FIRST_SPECIAL) / LINE_RANGE) {
        put_operation(out, LINE_ADVANCE_PC, units);
        units = 0;
    }
    buffer_put_le(out, FIRST_SPECIAL + (uint64_t)(lines - LINE_BASE) + (uint64_t)units * LINE_RANGE, 1);
}

/* Rows up to the next one without a frame, which it returns. */
static const RowRecord *put_sequence(const Dwarf *d, const RowRecord *row)
{
    Buffer *out = d->out.lines;
    uint32_t offset = row->offset, file = 1, line = 1, column = 0;
    buffer_append(out, (uint8_t[]){LINE_EXTENDED, 1 + ADDRESS_BYTES, LINE_SET_ADDRESS}, 3);
    buffer_put_le(out, d->tables->text_address + offset, ADDRESS_BYTES);
    for (; row->frame; row++) {
        const FrameRecord *frame = frame_of(d, row->frame);
        if (d->file_numbers[row->frame - 1] != file)
            put_operation(out, LINE_SET_FILE, file = d->file_numbers[row->frame - 1]);
        if (frame->column != column)
            put_operation(out, LINE_SET_COLUMN, column = frame->column);
        put_step(out, (row->offset - offset) / INSTRUCTION_UNIT, (int64_t)frame->line - line);
        offset = row->offset;
        line = frame->line;
    }
    put_operation(out, LINE_ADVANCE_PC, (row->offset - offset) / INSTRUCTION_UNIT);
    buffer_append(out, (uint8_t[]){LINE_EXTENDED, 1, LINE_END_SEQUENCE}, 3);
    return row;
}

static void put_lines(const Dwarf *d)
{
    const RowRecord *rows = d->tables->rows.items;
    put_line_header(d);
    for (uint32_t i = 0; i < d->tables->rows.count; i++)
        if (rows[i].frame)
            i = (uint32_t)(put_sequence(d, &rows[i]) - rows);
    patch_length(d->out.lines, 0);
}

/* The tree of inlined calls. */

/* One entry for each name that was inlined. */
static void put_origins(const Dwarf *d)
{
    Map first_users = {0};
    for (uint32_t i = 0; i < d->tables->frames.count; i++) {
        const FrameRecord *frame = &d->tables->frames.items[i];
        void **slot = frame->caller ? map_slot(d->arena, &first_users, frame->function) : NULL;
        if (slot && !*slot) {
            d->origins[i] = (uint32_t)d->out.info->size;
            *slot = &d->origins[i];
            put_unsigned(d->out.info, ENTRY_ORIGIN);
            put_string(d->out.info, text_at(d, frame->function));
            put_unsigned(d->out.info, INLINED);
        }
        d->origins[i] = slot ? *(uint32_t *)*slot : 0;
    }
}

/* Adds the range to the scope of `frame` and to all around it, and returns that scope. */
static Scope *add_range(const Dwarf *d, Map *scopes, Scope *root, const FrameRecord *frame, const RowRecord *row)
{
    if (!frame->caller)
        return root;
    Scope *parent = add_range(d, scopes, root, frame_of(d, frame->caller), row);
    void **slot = map_slot(d->arena, scopes, (uint64_t)frame->caller << 32 | frame->function);
    Scope *scope = *slot;
    if (!scope) {
        *slot = scope = ARENA_NEW(d->arena, Scope);
        scope->frame = frame;
        VEC_PUSH(d->arena, &parent->children, scope);
    }
    if (scope->bounds.count && VEC_LAST(&scope->bounds) == row->offset)
        scope->bounds.count--;
    else
        VEC_PUSH(d->arena, &scope->bounds, row->offset);
    VEC_PUSH(d->arena, &scope->bounds, row[1].offset);
    return scope;
}

static void put_calls_in(const Dwarf *d, const Scope *parent)
{
    Buffer *out = d->out.info;
    for (uint32_t i = 0; i < parent->children.count; i++) {
        const Scope *scope = parent->children.items[i];
        const FrameRecord *call = frame_of(d, scope->frame->caller);
        put_unsigned(out, scope->children.count ? ENTRY_CALL : ENTRY_LEAF_CALL);
        buffer_put_le(out, d->origins[scope->frame - d->tables->frames.items], 4);
        buffer_put_le(out, d->out.ranges->size, 4);
        put_unsigned(out, d->file_numbers[scope->frame->caller - 1]);
        put_unsigned(out, call->line);
        put_unsigned(out, call->column);
        for (uint32_t k = 0; k < scope->bounds.count; k++)
            buffer_put_le(d->out.ranges, scope->bounds.items[k], ADDRESS_BYTES);
        buffer_extend(d->out.ranges, 2 * (size_t)ADDRESS_BYTES);
        put_calls_in(d, scope);
    }
    if (parent->children.count)
        put_unsigned(out, ENTRY_END);
}

static void put_functions(const Dwarf *d, const HsacoInput *input)
{
    Buffer *out = d->out.info;
    const RowRecord *rows = d->tables->rows.items;
    for (uint32_t i = 0, row = 0; i < d->tables->functions.count; i++) {
        const FunctionRecord *function = &d->tables->functions.items[i];
        Scope root = {0};
        Map scopes = {0};
        for (; row + 1 < d->tables->rows.count && rows[row].offset < function->offset + function->size; row++)
            if (rows[row].frame)
                add_range(d, &scopes, &root, frame_of(d, rows[row].frame), &rows[row]);
        put_unsigned(out, root.children.count ? ENTRY_FUNCTION : ENTRY_LEAF_FUNCTION);
        put_string(out, text_at(d, function->name));
        put_string(out, input->functions.items[i].name);
        buffer_put_le(out, d->tables->text_address + function->offset, ADDRESS_BYTES);
        buffer_put_le(out, function->size, 4);
        put_calls_in(d, &root);
    }
}

static void put_unit(const Dwarf *d, const HsacoInput *input)
{
    Buffer *out = d->out.info;
    const RowRecord *first = d->tables->rows.items;
    buffer_extend(out, 4);
    buffer_put_le(out, DWARF_VERSION, 2);
    buffer_extend(out, 4); /* where the abbreviations start */
    buffer_put_le(out, ADDRESS_BYTES, 1);
    put_unsigned(out, ENTRY_UNIT);
    put_string(out, "barracuda");
    put_unsigned(out, LANGUAGE_CPLUSPLUS);
    const FrameRecord *frame = first && first->frame ? frame_of(d, first->frame) : NULL;
    while (frame && frame->caller)
        frame = frame_of(d, frame->caller);
    put_string(out, frame ? text_at(d, frame->path) : "?");
    buffer_extend(out, 4); /* where the line table starts */
    buffer_put_le(out, d->tables->text_address, ADDRESS_BYTES);
    buffer_put_le(out, input->text.size, 4);
    put_origins(d);
    put_functions(d, input);
    put_unsigned(out, ENTRY_END);
    patch_length(out, 0);
}

void dwarf_write(const DebugTables *tables, const HsacoInput *input, DwarfSections out)
{
    Arena scratch = {0};
    Dwarf d = {.arena = &scratch,
               .tables = tables,
               .out = out,
               .file_numbers = ARENA_ARRAY(&scratch, uint32_t, tables->frames.count),
               .origins = ARENA_ARRAY(&scratch, uint32_t, tables->frames.count)};
    buffer_append(out.abbreviations, abbreviations, sizeof abbreviations);
    number_files(&d);
    put_lines(&d);
    put_unit(&d, input);
    arena_free(&scratch);
}

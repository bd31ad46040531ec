/* Turns the marks and notes that the compiler gathered into the tables of debug_format.h, with each string and frame
 * stored once. */
#include "target/hsaco/debug_write.h"

#include "base/map.h"
#include "base/text_map.h"

/* Of a longer line only the start is kept. */
enum { LONGEST_TEXT = 1000 };

typedef struct {
    DebugTables tables;
    Sources *sources;
    TextMap strings; /* to their offsets */
    TextMap frames;  /* from the bytes of a FrameRecord or of a Question, to a reference to a frame */
    Map variables;   /* likewise to a variable */
} Tabulator;

typedef struct {
    uint32_t loc, function, caller;
} Question;

HsacoNote *hsaco_join_notes(HsacoNote *first, HsacoNote *second)
{
    HsacoNote **end = &first;
    while (*end)
        end = &(*end)->next;
    *end = second;
    return first;
}

static uint32_t *boxed(Tabulator *t, uint32_t number)
{
    return arena_copy(t->tables.arena, &number, sizeof number);
}

static uint32_t add_bytes(Tabulator *t, const void *bytes, size_t size)
{
    void **offset = text_map_slot_for_bytes(&t->strings, bytes, size);
    if (!*offset) {
        *offset = boxed(t, (uint32_t)t->tables.strings.size);
        buffer_append(&t->tables.strings, bytes, size);
        buffer_putc(&t->tables.strings, 0);
    }
    return *(uint32_t *)*offset;
}

static uint32_t add_text(Tabulator *t, const char *text)
{
    return add_bytes(t, text, strlen(text));
}

static uint32_t add_line_text(Tabulator *t, SourcePosition position)
{
    size_t length = 0;
    while (!position.file->is_stand_in && length < LONGEST_TEXT && !strchr("\n", position.line_text[length]))
        length++;
    return add_bytes(t, position.line_text, length);
}

static uint32_t add_frame(Tabulator *t, Question question)
{
    SourcePosition position = sources_position(t->sources, question.loc);
    if (!position.file)
        return question.caller;
    FrameRecord frame = {.function = question.function,
                         .path = add_text(t, position.path),
                         .text = add_line_text(t, position),
                         .line = position.line,
                         .column = position.file->is_stand_in || !position.file->size ? 0 : position.column,
                         .is_library = position.file->is_library,
                         .caller = question.caller};
    void **reference = text_map_slot_for_bytes(&t->frames, &frame, sizeof frame);
    if (!*reference) {
        VEC_PUSH(t->tables.arena, &t->tables.frames, frame);
        *reference = boxed(t, t->tables.frames.count);
    }
    return *(uint32_t *)*reference;
}

static uint32_t frame_for(Tabulator *t, Question question)
{
    const Question asked = question;
    const uint32_t *known = *text_map_slot_for_bytes(&t->frames, &asked, sizeof asked);
    if (known)
        return *known;
    for (const SourceInlining *inlining; (inlining = sources_inlining(t->sources, question.loc));) {
        uint32_t caller = frame_for(t, (Question){inlining->call, question.function, question.caller});
        question = (Question){inlining->inner, add_text(t, inlining->function), caller};
    }
    uint32_t frame = add_frame(t, question);
    *text_map_slot_for_bytes(&t->frames, &asked, sizeof asked) = boxed(t, frame);
    return frame;
}

static void add_variable(Tabulator *t, const HsacoVariable *variable, uint64_t offset, uint32_t function)
{
    VariableRecord record = {.offset = offset,
                             .size = variable->size,
                             .name = add_text(t, variable->name),
                             .space = variable->space,
                             .frame = frame_for(t, (Question){variable->loc, function, 0})};
    VEC_PUSH(t->tables.arena, &t->tables.variables, record);
    *map_slot(t->tables.arena, &t->variables, POINTER_KEY(variable)) = boxed(t, t->tables.variables.count);
}

static uint32_t number_of(Tabulator *t, DebugValue value)
{
    return value.holder == DEBUG_IN_TABLE ? add_bytes(t, value.table, DEBUG_TABLE_BYTES) : value.number;
}

static void add_note(Tabulator *t, uint32_t offset, const HsacoNote *note, uint32_t function)
{
    const uint32_t *variable = note->variable ? map_get(&t->variables, POINTER_KEY(note->variable)) : NULL;
    NoteRecord record = {.offset = offset,
                         .frame = frame_for(t, (Question){note->loc, function, 0}),
                         .kind = (uint8_t)note->kind,
                         .scope = (uint8_t)note->scope,
                         .is_after = note->is_after,
                         .alignment_log2 = (uint8_t)trailing_zeros(MAX(note->alignment, 1)),
                         .data_offset = (uint8_t)note->offset,
                         .data_size = (uint8_t)note->size,
                         .mask_holder = (uint8_t)note->mask.holder,
                         .source_holder = (uint8_t)note->source.holder,
                         .variable = variable ? *variable : 0,
                         .rejoin = note->rejoin,
                         .mask = note->mask.number,
                         .source = number_of(t, note->source)};
    VEC_PUSH(t->tables.arena, &t->tables.notes, record);
}

static void add_row(Tabulator *t, RowRecord row)
{
    if (t->tables.rows.count && VEC_LAST(&t->tables.rows).offset == row.offset)
        t->tables.rows.count--;
    if (!t->tables.rows.count || VEC_LAST(&t->tables.rows).frame != row.frame)
        VEC_PUSH(t->tables.arena, &t->tables.rows, row);
}

/* An instruction that has no location goes on with that of the one before. Returns the first mark that is left. */
static uint32_t add_function(Tabulator *t, const HsacoInput *input, uint32_t index, uint32_t next_mark)
{
    const HsacoDebug *debug = input->debug;
    const HsacoFunction *code = &input->functions.items[index];
    const HsacoFunctionSource *source = &debug->functions[index];
    uint32_t name = add_text(t, source->name), end = code->offset + code->size;
    FunctionRecord record = {name, code->offset, code->size, t->tables.variables.count, source->variables.count};
    VEC_PUSH(t->tables.arena, &t->tables.functions, record);
    for (uint32_t i = 0; i < source->variables.count; i++)
        add_variable(t, source->variables.items[i], source->variables.items[i]->offset, name);

    add_row(t, (RowRecord){code->offset, frame_for(t, (Question){source->loc, name, 0})});
    for (; next_mark < debug->marks.count && debug->marks.items[next_mark].offset < end; next_mark++) {
        const HsacoMark *mark = &debug->marks.items[next_mark];
        if (mark->loc)
            add_row(t, (RowRecord){mark->offset, frame_for(t, (Question){mark->loc, name, 0})});
        for (const HsacoNote *note = mark->notes; note; note = note->next)
            add_note(t, mark->offset, note, name);
    }
    add_row(t, (RowRecord){end, 0});
    return next_mark;
}

DebugTables debug_tabulate(Arena *arena, const HsacoInput *input, uint64_t text_address, const uint64_t *data_addresses)
{
    Tabulator t = {.tables = {arena, text_address, .strings.arena = arena},
                   .sources = input->debug->sources,
                   .strings = text_map_new(arena),
                   .frames = text_map_new(arena)};
    uint32_t no_function = add_text(&t, "");
    for (uint32_t i = 0; i < input->data.count; i++)
        add_variable(&t, input->debug->data[i], data_addresses[i], no_function);
    for (uint32_t i = 0, next_mark = 0; i < input->functions.count; i++)
        next_mark = add_function(&t, input, i, next_mark);
    return t.tables;
}

#define PUT_TABLE(out, vec) buffer_append(out, (vec).items, (vec).count * sizeof *(vec).items)

void debug_write_section(const DebugTables *tables, Buffer *out)
{
    DebugHeader header = {.version = DEBUG_VERSION,
                          .frame_count = tables->frames.count,
                          .row_count = tables->rows.count,
                          .note_count = tables->notes.count,
                          .function_count = tables->functions.count,
                          .variable_count = tables->variables.count,
                          .string_bytes = (uint32_t)tables->strings.size,
                          .text_address = tables->text_address};
    buffer_append(out, &header, sizeof header);
    PUT_TABLE(out, tables->frames);
    PUT_TABLE(out, tables->rows);
    PUT_TABLE(out, tables->notes);
    PUT_TABLE(out, tables->functions);
    PUT_TABLE(out, tables->variables);
    buffer_append(out, tables->strings.data, tables->strings.size);
}

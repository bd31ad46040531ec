/* Writes each stage of a function as the rows that are new, and runs of those that are not. */
#include "explain/history.h"
#include "explain/json.h"

enum { NEW_ROWS = -1 };

Row *history_new_row(History *history)
{
    Row *row = ARENA_NEW(history->json.arena, Row);
    row->key = ++history->key_count;
    return row;
}

Row *history_row_for(History *history, Map *rows, const void *object)
{
    void **slot = map_slot(history->json.arena, rows, POINTER_KEY(object));
    if (!*slot)
        *slot = history_new_row(history);
    return *slot;
}

void history_skip(History *history, uint32_t pass)
{
    json_next(&history->json);
    buffer_printf(&history->json, "{\"pass\":%u}", pass);
}

void history_begin(History *history, uint32_t pass)
{
    json_next(&history->json);
    buffer_printf(&history->json, "{\"pass\":%u,\"rows\":[", pass);
    history->stage++;
    history->previous_row_count = history->row_count;
    history->row_count = history->runs.count = 0;
}

static bool continues(RowRun run, int64_t from)
{
    return from == (run.from == NEW_ROWS ? NEW_ROWS : run.from + run.count);
}

static void extend_runs(History *history, int64_t from)
{
    if (history->runs.count && continues(VEC_LAST(&history->runs), from))
        VEC_LAST(&history->runs).count++;
    else
        VEC_PUSH(history->json.arena, &history->runs, ((RowRun){from, 1}));
}

void history_add(History *history, Row *row, SourceLoc loc)
{
    Buffer *json = &history->json;
    const char *text = buffer_text(&history->text);
    bool is_same = row->text && row->stage + 1 == history->stage && row->loc == loc && !strcmp(row->text, text);
    extend_runs(history, is_same ? (int64_t)row->index : NEW_ROWS);
    if (!is_same) {
        row->text = arena_text(json->arena, text, history->text.size);
        row->loc = loc;
        json_add_text(json, "[");
        json_add_number(json, row->key);
        json_add_number(json, places_number(history->places, loc));
        json_add_string(json, text);
        buffer_putc(json, ']');
    }
    row->stage = history->stage;
    row->index = history->row_count++;
    history->text.size = 0;
}

bool history_is_unchanged(const History *history)
{
    return history->runs.count == 1 && history->runs.items[0].from == 0 &&
           history->row_count == history->previous_row_count;
}

void history_end_rows(History *history)
{
    buffer_puts(&history->json, "],\"runs\":[");
    for (uint32_t i = 0; i < history->runs.count; i++) {
        json_add_number(&history->json, history->runs.items[i].from);
        json_add_number(&history->json, history->runs.items[i].count);
    }
    buffer_putc(&history->json, ']');
}

/* The stages of IR. A value keeps its number from pass to pass, so that only real changes show.
 * Each stage also has
 *
 *   replaced  [a value that went, what took over its uses]
 *   forks     [a value, what stands for it, the key of the instruction for which it does, or 0 in a copy] */
#include "explain/record.h"
#include "middle/ir/forks.h"
#include "middle/ir/text.h"

/* Bounds the walk along what replaced what, among values that came and went within one pass. */
enum { MOST_REPLACEMENTS = 256 };

static uint32_t stable_number(Record *record, const void *object, uint32_t *next)
{
    Row *row = history_row_for(&record->history, &record->ir_rows, object);
    if (!row->text)
        row->number = (*next)++;
    return row->number;
}

static IrNumbering number_function(Record *record, Arena *scratch)
{
    const IrFunc *fn = record->fn;
    IrNumbering numbering = {fn, ARENA_ARRAY(scratch, uint32_t, fn->value_ids),
                             ARENA_ARRAY(scratch, uint32_t, fn->block_ids)};
    IR_EACH_BLOCK(block, fn) {
        numbering.blocks[block->id] = stable_number(record, block, &record->next_block);
        IR_EACH_INST(inst, block)
            if (inst->type != IR_VOID)
                numbering.values[inst->id] = stable_number(record, inst, &record->next_value);
    }
    return numbering;
}

static void add_rows(Record *record, const IrNumbering *numbering)
{
    History *history = &record->history;
    ir_print_signature(&history->text, record->fn);
    history_add(history, history_row_for(history, &record->ir_rows, record->fn), record->fn->loc);
    IR_EACH_BLOCK(block, record->fn) {
        ir_print_numbered_label(&history->text, numbering, block);
        history_add(history, history_row_for(history, &record->ir_rows, block), 0);
        IR_EACH_INST(inst, block) {
            ir_print_numbered_inst(&history->text, numbering, inst);
            history_add(history, history_row_for(history, &record->ir_rows, inst), inst->loc);
        }
    }
    history_end_rows(history);
}

static bool still_exists(const Record *record, const IrInst *value)
{
    const Row *row = map_get(&record->ir_rows, POINTER_KEY(value));
    return row ? row->stage == record->history.stage
               : value->op == IR_PARAM || value->op == IR_CONST || value->op == IR_UNDEF || value->op == IR_GLOBAL ||
                     value->op == IR_FUNC;
}

static const IrInst *heir_of(const Record *record, const IrInst *value)
{
    for (unsigned steps = 0; value && steps < MOST_REPLACEMENTS; steps++) {
        if (still_exists(record, value))
            return value;
        value = map_get(record->fn->module->replacements, POINTER_KEY(value));
    }
    return NULL;
}

/* Leaves the array open. */
static void add_succession(Record *record, const IrNumbering *numbering, const Row *row, const IrInst *heir)
{
    History *history = &record->history;
    json_next(&history->json);
    buffer_printf(&history->json, "[\"%%%u\"", row->number);
    ir_print_numbered_value(&history->text, numbering, heir);
    json_add_string(&history->json, buffer_text(&history->text));
    history->text.size = 0;
}

static void add_replacements(Record *record, const IrNumbering *numbering)
{
    Buffer *json = &record->history.json;
    buffer_puts(json, ",\"replaced\":[");
    for (uint32_t i = 0; i < record->values.count; i++) {
        const IrInst *value = record->values.items[i], *heir = heir_of(record, value);
        if (!heir || heir == value)
            continue;
        add_succession(record, numbering, map_get(&record->ir_rows, POINTER_KEY(value)), heir);
        buffer_putc(json, ']');
    }
    buffer_putc(json, ']');
}

/* What came and went within the pass has no row, and is left out. */
static void add_forks(Record *record, const IrNumbering *numbering)
{
    Buffer *json = &record->history.json;
    IrForkVec *forks = ir_forks(record->fn);
    buffer_puts(json, ",\"forks\":[");
    for (uint32_t i = 0; i < forks->count; i++) {
        IrFork fork = forks->items[i];
        const Row *row = map_get(&record->ir_rows, POINTER_KEY(fork.original));
        const Row *user = fork.user ? map_get(&record->ir_rows, POINTER_KEY(fork.user)) : NULL;
        const IrInst *heir = heir_of(record, fork.value);
        if (!row || !heir || (fork.user && !user))
            continue;
        add_succession(record, numbering, row, heir);
        json_add_number(json, user ? user->key : 0);
        buffer_putc(json, ']');
    }
    buffer_putc(json, ']');
    forks->count = 0;
}

/* A pass that runs others is shown in parts, between theirs. Of all those stages, only the ones that change something
 * are kept. A pass that changed nothing at all still gets one stage, which says so. */
static bool is_worth_keeping(Record *record, Turn turn)
{
    bool changed = !history_is_unchanged(&record->history);
    if (turn.within)
        return changed;
    if (turn.is_unfinished) {
        record->shows_part |= changed;
        return changed;
    }
    bool has_been_shown = record->shows_part;
    record->shows_part = false;
    return changed || !has_been_shown;
}

void explain_ir(Explainer *explainer, Turn turn, const IrFunc *fn)
{
    Record *record = record_of(explainer, fn);
    size_t size_before = record->history.json.size;
    if (!record_begin_stage(explainer, record, turn))
        return;
    Arena scratch = {0};
    IrNumbering numbering = number_function(record, &scratch);
    add_rows(record, &numbering);
    add_replacements(record, &numbering);
    add_forks(record, &numbering);
    buffer_putc(&record->history.json, '}');
    arena_free(&scratch);
    if (!is_worth_keeping(record, turn))
        record->history.json.size = size_before;
    record->values.count = 0;
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            if (inst->type != IR_VOID)
                VEC_PUSH(explainer->arena, &record->values, inst);
}

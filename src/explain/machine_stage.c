/* The stages of machine IR. That of selection also has
 *
 *   origins  [key of an IR instruction, keys of those made for it...]
 *   holders  [IR value, its virtual registers...]
 *
 * and one of allocation has `ranges`: [register, its last home or -1 if spilled, start, end, start, end...], with the
 * points of liveness.h in the stage before. */
#include "explain/record.h"

static Row *machine_row(Record *record, const void *object)
{
    return history_row_for(&record->history, &record->machine_rows, object);
}

static void add_rows(Explainer *explainer, Record *record, const MirFunc *fn)
{
    History *history = &record->history;
    record->by_serial.count = record->by_label.count = 0;
    VEC_PUSH(explainer->arena, &record->by_serial, NULL);
    for (uint32_t b = 0; b < fn->blocks.count; b++) {
        const MirBlock *block = fn->blocks.items[b];
        VEC_PUSH(explainer->arena, &record->by_label, machine_row(record, block));
        mir_print_label(&history->text, block);
        history_add(history, VEC_LAST(&record->by_label), 0);
        for (uint32_t i = 0; i < block->insts.count; i++) {
            VEC_PUSH(explainer->arena, &record->by_serial, machine_row(record, block->insts.items[i]));
            mir_print_inst(&history->text, fn, block, block->insts.items[i]);
            history_add(history, VEC_LAST(&record->by_serial), block->insts.items[i]->loc);
        }
    }
    history_end_rows(history);
}

static void add_origins(Record *record, const MirFunc *fn)
{
    Buffer *json = &record->history.json;
    buffer_puts(json, ",\"origins\":[");
    IR_EACH_BLOCK(block, fn->source) {
        const MirInstVec *made = &fn->blocks.items[block->id]->insts;
        IR_EACH_INST(inst, block) {
            json_add_text(json, "[");
            json_add_number(json, history_row_for(&record->history, &record->ir_rows, inst)->key);
            uint32_t end = inst->next ? fn->notes->starts[inst->next->id] : made->count;
            for (uint32_t i = fn->notes->starts[inst->id]; i < end; i++)
                json_add_number(json, machine_row(record, made->items[i])->key);
            buffer_putc(json, ']');
        }
    }
    buffer_putc(json, ']');
}

static void add_register(Buffer *json, Operand operand)
{
    json_add_text(json, "\"");
    mir_print_register(json, operand);
    buffer_putc(json, '"');
}

static void add_holder(Buffer *json, const MirNotes *notes, const IrInst *value, uint32_t number)
{
    const Operand *words = notes->words[value->id];
    json_next(json);
    buffer_printf(json, "[\"%%%u\"", number);
    for (unsigned i = 0; words && 32 * i < ir_type_bits(value->type); i++)
        if (mir_is_virtual(words[i]))
            add_register(json, words[i]);
    buffer_putc(json, ']');
}

static void add_holders(Record *record, const MirFunc *fn)
{
    Buffer *json = &record->history.json;
    buffer_puts(json, ",\"holders\":[");
    for (uint32_t i = 0; i < fn->source->params.count; i++)
        add_holder(json, fn->notes, fn->source->params.items[i].value, i);
    for (uint32_t i = 0; i < record->values.count; i++) {
        const IrInst *value = record->values.items[i];
        add_holder(json, fn->notes, value, history_row_for(&record->history, &record->ir_rows, value)->number);
    }
    buffer_putc(json, ']');
}

static void add_ranges(Buffer *json, const Liveness *liveness, const uint32_t *homes)
{
    buffer_printf(json, ",\"bank\":\"%c\",\"ranges\":[", liveness->bank == OPERAND_VGPR ? 'v' : 's');
    for (uint32_t reg = 0; reg < liveness->register_count; reg++) {
        const LiveRange *range = &liveness->ranges[reg];
        if (!range->count)
            continue;
        json_add_text(json, "[");
        add_register(json, (Operand){.kind = (uint8_t)liveness->bank, .width = 1, .reg = reg});
        json_add_number(json, reg < FIRST_VIRTUAL ? (int64_t)reg : (int64_t)homes[reg] - 1);
        for (uint32_t i = 0; i < range->count; i++) {
            json_add_number(json, range->items[i].start);
            json_add_number(json, range->items[i].end);
        }
        buffer_putc(json, ']');
    }
    buffer_putc(json, ']');
}

/* Only the last attempt at a function counts. */
static void start_selection(Record *record)
{
    if (!record->ir_size)
        record->ir_size = record->history.json.size;
    record->history.json.size = record->ir_size;
    record->machine_rows = (Map){0};
}

void explain_before_allocation(Explainer *explainer, const MirFunc *fn, OperandKind bank)
{
    explainer->liveness = mir_liveness(fn, bank, &explainer->liveness_arena);
}

void explain_machine_ir(Explainer *explainer, Turn turn, const MirFunc *fn)
{
    Record *record = record_of(explainer, fn->source);
    bool is_selection = !strcmp(turn.pass, "select");
    if (is_selection)
        start_selection(record);
    if (!record_begin_stage(explainer, record, turn))
        return;
    add_rows(explainer, record, fn);
    if (is_selection) {
        add_origins(record, fn);
        add_holders(record, fn);
    }
    if (explainer->liveness.ranges) {
        add_ranges(&record->history.json, &explainer->liveness, fn->notes->homes);
        explainer->liveness = (Liveness){0};
        arena_free(&explainer->liveness_arena);
    }
    buffer_putc(&record->history.json, '}');
}

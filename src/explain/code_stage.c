/* The stages of emission, and the bits that they end in. Each half of a dual issue is a row of its own. */
#include "back/emit/pass.h"
#include "explain/bits.h"
#include "explain/record.h"

/* Gives what a pass added a serial, by which it is known after later ones. */
static Row *row_of(Explainer *explainer, Record *record, EmitInst *inst)
{
    if (!inst->serial) {
        bool is_block = inst->kind == EMIT_LABEL && inst->label < record->by_label.count;
        inst->serial = record->by_serial.count;
        VEC_PUSH(explainer->arena, &record->by_serial,
                 is_block ? record->by_label.items[inst->label] : history_new_row(&record->history));
    }
    return record->by_serial.items[inst->serial];
}

static void add_entry(Explainer *explainer, Record *record, EmitListing *listing, EmitInst *inst)
{
    History *history = &record->history;
    listing->out->size = 0;
    emit_print_entry(listing, inst);
    const char *text = buffer_text(listing->out), *second = inst->isa.is_dual ? strstr(text, " :: ") : NULL;
    buffer_append(&history->text, text, second ? (size_t)(second - text) : listing->out->size);
    history_add(history, row_of(explainer, record, inst), inst->loc);
    if (second) {
        buffer_puts(&history->text, second + 1);
        history_add(history, row_of(explainer, record, inst + 1), inst[1].loc);
    }
}

void explain_code(Explainer *explainer, Turn turn, const EmitModule *module, uint32_t function)
{
    const EmitFunction *emitted = &module->functions.items[function];
    Record *record = map_get(&explainer->records_by_name, POINTER_KEY(emitted->name));
    if (!record_begin_stage(explainer, record, turn))
        return;
    Arena scratch = {0};
    Buffer text = {.arena = &scratch};
    EmitListing listing = {.module = module, .out = &text, .function = function};
    buffer_printf(&record->history.text, "%s:", emitted->name);
    history_add(&record->history, record->by_label.items[0], 0);
    for (uint32_t i = 0; i < emitted->code.count; i += emit_span(&emitted->code.items[i]))
        add_entry(explainer, record, &listing, &emitted->code.items[i]);
    history_end_rows(&record->history);
    /* Serials have 24 bits. A page with that many instructions would take gigabytes. */
    if (record->by_serial.count >> 24)
        out_of_memory();
    buffer_putc(&record->history.json, '}');
    arena_free(&scratch);
}

/* A shape is an array of [name, position, bits, purpose]. */
static uint32_t shape_number(Explainer *explainer, const BitFields *fields, Arena *scratch)
{
    Buffer json = {.arena = scratch};
    buffer_putc(&json, '[');
    for (const BitField *field = fields->items; field < fields->items + fields->count; field++) {
        json_add_text(&json, "[");
        json_add_string(&json, field->name);
        json_add_number(&json, field->position);
        json_add_number(&json, field->bits);
        json_add_string(&json, field->purpose);
        buffer_putc(&json, ']');
    }
    buffer_putc(&json, ']');
    uint32_t known = explainer->shapes.count;
    const Name *shape = names_get(&explainer->shapes, buffer_text(&json));
    if (shape->id == known)
        json_add_text(&explainer->shape_list, shape->text);
    return shape->id;
}

static void add_words(Buffer *out, const uint8_t *bytes, uint32_t size)
{
    json_add_text(out, "[");
    for (const uint8_t *word = bytes; word < bytes + size; word += 4)
        json_add_number(out, word[0] | word[1] << 8 | word[2] << 16 | (int64_t)word[3] << 24);
    buffer_putc(out, ']');
}

void record_add_encodings(Explainer *explainer, const Record *record, const EmitModule *module, const uint8_t *text,
                          Buffer *out)
{
    const EmitCode *code = &module->functions.items[record->symbol].code;
    Generation generation = module->object.processor->generation;
    Arena scratch = {0};
    text += module->object.functions.items[record->symbol].offset;
    for (uint32_t i = 0, offset = 0; i < code->count; i += emit_span(&code->items[i])) {
        const EmitInst *inst = &code->items[i];
        if (inst->kind == EMIT_LABEL)
            continue;
        IsaInst pair[2];
        BitFields fields = bit_fields_of(&scratch, generation, emit_gather(inst, pair));
        json_add_text(out, "[");
        json_add_number(out, record->by_serial.items[inst->serial]->key);
        json_add_number(out, offset);
        add_words(out, text + offset, emit_size(generation, inst));
        json_add_number(out, shape_number(explainer, &fields, &scratch));
        json_add_text(out, "[");
        for (uint32_t n = 0; n < fields.count; n++)
            json_add_string(out, fields.items[n].meaning);
        buffer_puts(out, "]]");
        offset += emit_size(generation, inst);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

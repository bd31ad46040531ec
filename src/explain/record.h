/* record.h - what the parts of the explainer share. */
#ifndef BARRACUDA_EXPLAIN_RECORD_H
#define BARRACUDA_EXPLAIN_RECORD_H
#include "back/mir/liveness.h"
#include "base/names.h"
#include "explain/explain.h"
#include "explain/history.h"
#include "explain/json.h"

typedef VEC(Row *) RowVec;

/* All that is known of one function. */
typedef struct {
    const IrFunc *fn;
    History history;
    Map ir_rows, machine_rows; /* by instruction or block */
    uint32_t next_value, next_block;
    VEC(const IrInst *) values; /* those of the last stage of IR */
    bool shows_part;            /* of the work of a pass that is not finished */
    size_t ir_size;             /* of the history's JSON when selection first began */
    RowVec by_serial, by_label; /* for emission; the first counts from 1 */
    bool has_code;
    uint32_t symbol; /* if it has, its place in the EmitModule */
} Record;

struct Explainer {
    Arena *arena;
    const IrModule *module;
    Places places;
    VEC(Record *) records;
    Map records_by_function, records_by_name;
    Names pass_names;
    Buffer passes; /* the items of a JSON array of [name, phase, its title, summary, the pass that runs it or ""] */
    Names shapes;  /* the layouts of bit fields that occur, as JSON */
    Buffer shape_list;
    Arena liveness_arena; /* empty but during allocation */
    Liveness liveness;
};

Record *record_of(Explainer *explainer, const IrFunc *fn);
/* Returns false, and records that, if the pass was left out. */
bool record_begin_stage(Explainer *explainer, Record *record, Turn turn);
/* Adds the items of a JSON array: [key, offset, words, shape, meanings] for each instruction of `text`. */
void record_add_encodings(Explainer *explainer, const Record *record, const EmitModule *module, const uint8_t *text,
                          Buffer *out);
#endif

/* The explainer's records: one for each function, and a number for each pass. */
#include "explain/record.h"

Explainer *explain_begin(IrModule *module, Sources *sources, const SourceFile *input)
{
    Arena *arena = module->arena;
    Explainer explainer = {.arena = arena,
                           .module = module,
                           .places = places_begin(sources, input),
                           .pass_names.arena = arena,
                           .passes.arena = arena,
                           .shapes.arena = arena,
                           .shape_list.arena = arena};
    module->replacements = ARENA_NEW(arena, Map);
    module->records_inlining = true;
    return arena_copy(arena, &explainer, sizeof explainer);
}

Record *record_of(Explainer *explainer, const IrFunc *fn)
{
    Arena *arena = explainer->arena;
    Record *record = map_get(&explainer->records_by_function, POINTER_KEY(fn));
    if (record)
        return record;
    record = ARENA_NEW(arena, Record);
    *record = (Record){.fn = fn,
                       .history = {.places = &explainer->places, .json.arena = arena, .text.arena = arena},
                       .next_value = fn->params.count};
    *map_slot(arena, &explainer->records_by_function, POINTER_KEY(fn)) = record;
    *map_slot(arena, &explainer->records_by_name, POINTER_KEY(fn->name)) = record;
    VEC_PUSH(arena, &explainer->records, record);
    return record;
}

/* A pass has a number for each phase that it runs in, and for each pass that runs it. */
static uint32_t pass_number(Explainer *explainer, Turn turn)
{
    Buffer *out = &explainer->passes;
    uint32_t known = explainer->pass_names.count;
    const char *within = turn.within ? turn.within : "";
    const Name *name =
        names_get(&explainer->pass_names, arena_printf(explainer->arena, "%d%s %s", turn.phase, turn.pass, within));
    if (name->id == known) {
        json_add_text(out, "[");
        json_add_string(out, turn.pass);
        json_add_number(out, turn.phase);
        json_add_string(out, phase_title(turn.phase));
        json_add_string(out, turn.summary);
        json_add_string(out, within);
        buffer_putc(out, ']');
    }
    return name->id;
}

bool record_begin_stage(Explainer *explainer, Record *record, Turn turn)
{
    (turn.ran ? history_begin : history_skip)(&record->history, pass_number(explainer, turn));
    return turn.ran;
}

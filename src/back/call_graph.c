/* Orders the callable functions by a depth-first walk. An edge back to a function whose walk is still open closes a
 * cycle: that function will be compiled after one of its callers, so it must keep to the standard convention. */
#include "back/call_graph.h"

typedef enum { UNVISITED, OPEN, DONE } State;

typedef struct {
    CallGraph graph;
    Arena *arena;
    State *states;
} Walk;

static uint32_t pointer_node(const Layout *layout)
{
    return layout->functions.count;
}

static void note_pointer_to(CallGraph *graph, const IrFunc *fn)
{
    bool *is_pointed_to = &graph->is_pointed_to[graph->layout->function_symbols[fn->index]];
    if (fn->is_kernel || *is_pointed_to)
        return;
    *is_pointed_to = true;
    graph->pointed_to_left++;
}

static void find_pointers(CallGraph *graph)
{
    const Layout *layout = graph->layout;
    for (uint32_t f = 0; f < layout->functions.count; f++) {
        const IrFunc *fn = layout->functions.items[f];
        for (uint32_t i = 0; i < fn->constants.count; i++) {
            const IrInst *value = fn->constants.items[i];
            if (value->op != IR_FUNC)
                continue;
            IR_EACH_USE(use, value)
                if (!ir_is_callee(use))
                    note_pointer_to(graph, value->as.func);
        }
    }
    for (uint32_t d = 0; d < layout->data.count; d++)
        for (uint32_t i = 0; i < layout->data.items[d]->pointers.count; i++)
            if (layout->data.items[d]->pointers.items[i].func)
                note_pointer_to(graph, layout->data.items[d]->pointers.items[i].func);
}

static void for_each_callee(Walk *w, uint32_t node, void (*action)(Walk *, uint32_t))
{
    const Layout *layout = w->graph.layout;
    if (node == pointer_node(layout)) {
        for (uint32_t callee = 0; callee < node; callee++)
            if (w->graph.is_pointed_to[callee])
                action(w, callee);
        return;
    }
    IR_EACH_BLOCK(block, layout->functions.items[node])
        IR_EACH_INST(inst, block)
            if (inst->op == IR_CALL)
                action(w, layout_callee(layout, inst));
}

/* Its callees keep to it too, or it would have to save their registers at every level of the recursion. */
static void hold_to_standard(Walk *w, uint32_t node)
{
    if (w->graph.keeps_standard[node])
        return;
    w->graph.keeps_standard[node] = true;
    for_each_callee(w, node, hold_to_standard);
}

static void visit(Walk *w, uint32_t node)
{
    if (w->states[node] == OPEN)
        hold_to_standard(w, node);
    if (w->states[node] != UNVISITED)
        return;
    w->states[node] = OPEN;
    for_each_callee(w, node, visit);
    if (node != pointer_node(w->graph.layout))
        VEC_PUSH(w->arena, &w->graph.order, node);
    w->states[node] = DONE;
}

static Clobbers standard_clobbers(void)
{
    Clobbers clobbers = {{{0}}, {{0}}};
    for (uint32_t reg = 0; reg < MAX_VGPRS; reg++) {
        if (!is_callee_saved(OPERAND_SGPR, reg))
            bank_set_add(&clobbers.sgprs, reg);
        if (!is_callee_saved(OPERAND_VGPR, reg))
            bank_set_add(&clobbers.vgprs, reg);
    }
    return clobbers;
}

CallGraph call_graph_build(const Layout *layout, Arena *arena)
{
    uint32_t pointer = pointer_node(layout), nodes = pointer + 1;
    Walk w = {{.layout = layout,
               .keeps_standard = ARENA_ARRAY(arena, bool, nodes),
               .is_pointed_to = ARENA_ARRAY(arena, bool, nodes),
               .clobbers = ARENA_ARRAY(arena, Clobbers, nodes)},
              arena,
              ARENA_ARRAY(arena, State, nodes)};
    find_pointers(&w.graph);
    /* Starting here, a call through a pointer comes too early only if it may lead back to itself. */
    visit(&w, pointer);
    Clobbers standard = w.graph.clobbers[pointer] = standard_clobbers();
    for (uint32_t symbol = 0; symbol < pointer; symbol++) {
        if (!layout->functions.items[symbol]->is_kernel)
            visit(&w, symbol);
        w.graph.clobbers[symbol] = standard;
    }
    return w.graph;
}

void call_graph_publish(CallGraph *graph, uint32_t symbol, const Clobbers *clobbers)
{
    graph->clobbers[symbol] = *clobbers;
    if (!graph->is_pointed_to[symbol] || --graph->pointed_to_left)
        return;
    uint32_t pointer = pointer_node(graph->layout);
    graph->clobbers[pointer] = *clobbers;
    for (uint32_t callee = 0; callee < pointer; callee++)
        if (graph->is_pointed_to[callee])
            clobbers_unite(&graph->clobbers[pointer], &graph->clobbers[callee]);
}

#include "middle/ir/link.h"
#include "base/text_map.h"

/* A function or a variable, with what linking asks of either. */
typedef struct {
    IrFunc *func;
    IrGlobal *global;
    const char **name, *source_name;
    SourceLoc loc;
    IrLinkage linkage;
    bool is_defined;
    const IrLinkInput *input;
} Symbol;

typedef struct {
    IrModule *linked;
    Diags *diags;
    Arena *scratch;
    TextMap holders; /* for each name, the symbol that has it in the result */
    VEC(Symbol) symbols;
    Map replacements; /* the Symbol that stands for a function or variable that was dropped */
} Linker;

static void collect_symbols(Linker *l, const IrLinkInput *input)
{
    for (uint32_t i = 0; i < input->module->globals.count; i++) {
        IrGlobal *g = input->module->globals.items[i];
        Symbol symbol = {NULL, g, &g->name, g->source_name, g->loc, g->linkage, !g->is_declaration, input};
        VEC_PUSH(l->scratch, &l->symbols, symbol);
    }
    for (uint32_t i = 0; i < input->module->funcs.count; i++) {
        IrFunc *fn = input->module->funcs.items[i];
        Symbol symbol = {fn, NULL, &fn->name, fn->source_name, fn->loc, fn->linkage, fn->first != NULL, input};
        VEC_PUSH(l->scratch, &l->symbols, symbol);
    }
}

static bool have_one_signature(const IrFunc *a, const IrFunc *b)
{
    if (a->is_kernel != b->is_kernel || a->result != b->result || a->params.count != b->params.count)
        return false;
    for (uint32_t i = 0; i < a->params.count; i++)
        if (a->params.items[i].value->type != b->params.items[i].value->type)
            return false;
    return true;
}

/* How two symbols of one name disagree, or NULL. An array that is only declared may lack its size. */
static const char *disagreement(const Symbol *a, const Symbol *b)
{
    if (a->func && b->func)
        return have_one_signature(a->func, b->func) ? NULL : "has different parameter or result types";
    if (!a->global || !b->global)
        return "is a function in one file and a variable in another";
    if (a->global->pointer_type != b->global->pointer_type)
        return "lives in different memory spaces";
    return a->global->size && b->global->size && a->global->size != b->global->size ? "has different sizes" : NULL;
}

enum { DECLARED, REPEATABLE, OPTIONAL, STANDS };

static int strength(const Symbol *symbol)
{
    if (!symbol->is_defined)
        return DECLARED;
    return symbol->linkage == IR_LINK_INLINE ? REPEATABLE : symbol->input->is_optional ? OPTIONAL : STANDS;
}

static void claim_name(Linker *l, Symbol *symbol)
{
    const Symbol *holder = text_map_get(&l->holders, *symbol->name);
    bool are_both_chosen = holder && strength(holder) == STANDS && strength(symbol) == STANDS;
    const char *fault = are_both_chosen ? "is defined twice" : holder ? disagreement(holder, symbol) : NULL;
    if (fault) {
        diag_error(l->diags, symbol->loc, "'%s' %s: in '%s' and in '%s'", symbol->source_name, fault,
                   holder->input->origin, symbol->input->origin);
        diag_note(l->diags, holder->loc, "the other one is here");
    } else if (!holder || strength(symbol) > strength(holder)) {
        *text_map_slot(&l->holders, *symbol->name) = symbol;
    }
}

static void claim_free_name(Linker *l, Symbol *symbol)
{
    const char *name = *symbol->name;
    for (uint32_t number = l->holders.values.count; text_map_get(&l->holders, name); number++)
        name = arena_printf(l->scratch, "%s.%u", *symbol->name, number);
    *text_map_slot(&l->holders, name) = symbol;
    *symbol->name = arena_text(l->linked->arena, name, strlen(name));
}

static void adopt_or_drop(Linker *l, const Symbol *symbol)
{
    IrModule *linked = l->linked;
    Symbol *holder = text_map_get(&l->holders, *symbol->name);
    if (holder != symbol) {
        *map_slot(l->scratch, &l->replacements,
                  symbol->func ? POINTER_KEY(symbol->func) : POINTER_KEY(symbol->global)) = holder;
        if (symbol->global) {
            holder->global->align = MAX(holder->global->align, symbol->global->align);
            holder->global->is_host_visible |= symbol->global->is_host_visible;
        }
    } else if (symbol->func) {
        symbol->func->module = linked;
        symbol->func->index = linked->funcs.count;
        VEC_PUSH(linked->arena, &linked->funcs, symbol->func);
    } else {
        symbol->global->index = linked->globals.count;
        VEC_PUSH(linked->arena, &linked->globals, symbol->global);
    }
}

static void redirect_addresses(const Linker *l, IrFunc *fn)
{
    for (uint32_t i = 0; i < fn->constants.count; i++) {
        IrInst *address = fn->constants.items[i];
        if (address->op != IR_FUNC && address->op != IR_GLOBAL)
            continue;
        const Symbol *holder = map_get(&l->replacements, address->op == IR_FUNC ? POINTER_KEY(address->as.func)
                                                                                : POINTER_KEY(address->as.global));
        if (holder)
            ir_replace_uses(address,
                            holder->func ? ir_func_address(fn, holder->func) : ir_global_address(fn, holder->global));
    }
}

static void redirect_pointers(const Linker *l, const IrGlobal *global)
{
    for (uint32_t i = 0; i < global->pointers.count; i++) {
        IrPointerInit *pointer = &global->pointers.items[i];
        const Symbol *holder =
            map_get(&l->replacements, pointer->func ? POINTER_KEY(pointer->func) : POINTER_KEY(pointer->global));
        if (holder) {
            pointer->func = holder->func;
            pointer->global = holder->global;
        }
    }
}

static bool link_symbols(Linker *l)
{
    uint32_t errors_before = l->diags->error_count;
    for (uint32_t i = 0; i < l->symbols.count; i++)
        if (l->symbols.items[i].linkage != IR_LINK_INTERNAL)
            claim_name(l, &l->symbols.items[i]);
    if (l->diags->error_count > errors_before)
        return false;
    for (uint32_t i = 0; i < l->symbols.count; i++) {
        if (l->symbols.items[i].linkage == IR_LINK_INTERNAL)
            claim_free_name(l, &l->symbols.items[i]);
        adopt_or_drop(l, &l->symbols.items[i]);
    }
    for (uint32_t i = 0; i < l->linked->funcs.count; i++)
        redirect_addresses(l, l->linked->funcs.items[i]);
    for (uint32_t i = 0; i < l->linked->globals.count; i++)
        redirect_pointers(l, l->linked->globals.items[i]);
    return true;
}

bool ir_link(IrModule *linked, const IrLinkInput *inputs, uint32_t count, Diags *diags)
{
    Arena scratch = {0};
    Linker l = {linked, diags, &scratch, .holders = text_map_new(&scratch)};
    for (uint32_t i = 0; i < count; i++) {
        collect_symbols(&l, &inputs[i]);
        linked->has_line_info |= inputs[i].module->has_line_info;
    }
    bool is_linked = link_symbols(&l);
    arena_free(&scratch);
    return is_linked;
}

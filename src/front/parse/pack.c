/* Pack expansion, by reading a pattern once for each element. */
#include "front/parse/parser.h"

static bool is_pattern(const Decl *element)
{
    return element->kind == DECL_VARIABLE ? ((const Variable *)element)->is_pack
                                          : ((const Argument *)element)->value.is_expansion;
}

static bool is_unbound(const Pack *pack)
{
    return pack->elements.count == 1 && is_pattern(pack->elements.items[0]);
}

static bool contains(DeclVec list, const Decl *decl)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.items[i] == decl)
            return true;
    return false;
}

Decl *pack_element(Sema *s, Decl *decl)
{
    if (!decl || decl->kind != DECL_PACK)
        return decl;
    Pack *pack = (Pack *)decl;
    for (const Element *e = s->context.expansion; e; e = e->outer)
        if (contains(e->packs, decl))
            return pack->elements.items[e->index];
    PUSH(s, &s->unexpanded, decl);
    if (is_unbound(pack))
        return pack->elements.items[0];
    Argument *placeholder = NEW_DECL(s, Argument, DECL_ARGUMENT, decl->name, decl->loc);
    placeholder->value = parameter_placeholder(s, pack->kind, UINT32_MAX, true, decl->name);
    return &placeholder->decl;
}

Expr *pack_size(Sema *s, const Pack *pack, SourceLoc loc)
{
    Dependent size = {.form = DEPENDENT_SIZEOF_PACK};
    for (uint32_t i = 0; i < pack->elements.count; i++) {
        Decl *element = pack->elements.items[i];
        if (!is_pattern(element))
            continue;
        TemplateArg value = {.kind = ARG_VALUE};
        if (element->kind == DECL_VARIABLE)
            value.value = node_variable(s, (Variable *)element, loc);
        PUSH(s, &size.arguments, element->kind == DECL_VARIABLE ? value : ((Argument *)element)->value);
    }
    if (size.arguments.count)
        return node_dependent(s, size, OPERATOR_NONE, (ExprVec){0}, loc);
    return node_integer(s, basic_type(s, TYPE_ULONG), pack->elements.count, loc);
}

Element element_begin(Sema *s)
{
    return (Element){.outer = s->context.expansion, .start = s->context.position, .mark = s->unexpanded.count};
}

bool element_next(Sema *s, Element *e)
{
    if (!e->is_started)
        return e->is_started = true;
    if (e->stage == ELEMENT_REPEATING && e->index == e->count)
        e->stage = ELEMENT_DONE;
    s->parser->peeked.end = 0;
    s->context.position = e->stage == ELEMENT_DONE ? e->end : e->start;
    s->context.expansion = e->stage == ELEMENT_DONE ? e->outer : e->stage == ELEMENT_REPEATING ? e : NULL;
    return e->stage != ELEMENT_DONE;
}

/* Returns whether the packs are known well enough to repeat over. */
static bool collect_packs(Sema *s, Element *e)
{
    bool is_bound = true;
    for (uint32_t i = e->mark; i < s->unexpanded.count; i++) {
        if (!contains(e->packs, s->unexpanded.items[i]))
            PUSH(s, &e->packs, s->unexpanded.items[i]);
        is_bound &= !is_unbound((Pack *)s->unexpanded.items[i]);
    }
    s->unexpanded.count = e->mark;
    if (!e->packs.count)
        sema_fail(s, s->tokens[e->start].loc, "'...' follows something that mentions no parameter pack");
    e->count = ((Pack *)e->packs.items[0])->elements.count;
    for (uint32_t i = 1; is_bound && i < e->packs.count; i++)
        if (((Pack *)e->packs.items[i])->elements.count != e->count)
            sema_fail(s, s->tokens[e->start].loc, "the packs '%s' and '%s' differ in length",
                      e->packs.items[0]->name->text, e->packs.items[i]->name->text);
    return is_bound;
}

bool element_keep(Sema *s, Element *e, bool has_ellipsis)
{
    if (e->stage == ELEMENT_REPEATING) {
        e->is_expansion = is_pattern(((Pack *)e->packs.items[0])->elements.items[e->index++]);
        s->unexpanded.count = e->mark;
        return true;
    }
    e->end = s->context.position;
    if (!has_ellipsis) {
        e->stage = ELEMENT_DONE;
        return true;
    }
    e->is_pack = true;
    /* An inner `...` expands even the packs that an outer one is going through. */
    if (e->stage == ELEMENT_FIRST && e->outer) {
        s->unexpanded.count = e->mark;
        e->stage = ELEMENT_PROBING;
        return false;
    }
    e->is_expansion = !collect_packs(s, e);
    e->stage = e->is_expansion ? ELEMENT_DONE : ELEMENT_REPEATING;
    return e->is_expansion;
}

bool mentions_empty_pack(Sema *s, uint32_t end)
{
    uint32_t mark = s->unexpanded.count;
    Element *expansion = s->context.expansion;
    s->context.expansion = NULL;
    bool is_empty = mentions_unexpanded_pack(s, end);
    while (s->unexpanded.count > mark)
        is_empty &= !((Pack *)VEC_POP(&s->unexpanded))->elements.count;
    s->context.expansion = expansion;
    return is_empty;
}

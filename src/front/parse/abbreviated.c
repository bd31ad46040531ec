/* `auto` in a parameter list, as in `[](auto x)` and C++20's `void f(auto x)`. Each stands for a template parameter,
 * which is named after the position of its `auto`. */
#include "front/parse/parser.h"

static const Name *invented_name(Sema *s, uint32_t position)
{
    return names_get(s->names, arena_printf(s->arena, "auto:%u", position));
}

Type *invented_parameter(Sema *s)
{
    if (s->context.scope->kind != SCOPE_PARAMETERS || s->context.scope->is_closed)
        return NULL;
    Found found = lookup_unqualified(s, invented_name(s, s->context.position), LOOKUP_ANY);
    s->context.mentions |= found.count ? MENTIONS_DEPENDENT_TYPE : 0;
    return found.count ? ((Argument *)pack_element(s, found.items[0]->decl))->value.type : NULL;
}

static bool is_invented(const Sema *s, uint32_t position)
{
    /* In `auto (*f)() -> int` it only stands before a trailing result. */
    uint32_t after_pointer = step_over(s, step_over(s, position + 1));
    return kind_at(s, position) == TOKEN_KW_AUTO && kind_at(s, position - 1) != TOKEN_KW_NEW &&
           !(kind_at(s, position + 1) == TOKEN_LPAREN && kind_at(s, after_pointer) == TOKEN_ARROW);
}

void invent_parameters(Sema *s, TemplateSource *source, uint32_t position)
{
    uint32_t saved = s->context.position;
    for (uint32_t i = position + 1, concept = 0; !ends_group(kind_at(s, i)); i = step_over(s, i)) {
        s->context.position = i;
        if (at_concept(s) && kind_at(s, after_concept(s, i)) == TOKEN_KW_AUTO) {
            concept = i;
            i = after_concept(s, i);
        }
        if (!is_invented(s, i))
            continue;
        TemplateParameter parameter = {.kind = ARG_TYPE, .name = invented_name(s, i)};
        for (uint32_t n = i; kind_at(s, n) != TOKEN_COMMA && !ends_group(kind_at(s, n)); n = step_over(s, n))
            parameter.is_pack |= kind_at(s, n) == TOKEN_ELLIPSIS;
        if (!source->parameters.count)
            scope_push(s, SCOPE_TEMPLATE);
        if (concept)
            add_constraint(s, source, (Constraint){concept, source->parameters.count, true});
        add_template_parameter(s, &source->parameters, parameter);
        concept = 0;
    }
    s->context.position = saved;
}

static bool holds_invented(const Sema *s, uint32_t position)
{
    for (uint32_t i = position + 1; !ends_group(kind_at(s, i)); i = step_over(s, i))
        if (is_invented(s, i))
            return true;
    return false;
}

uint32_t find_abbreviated_parameters(const Sema *s)
{
    for (uint32_t i = s->context.position; s->unit->is_cxx20; i = step_over(s, i)) {
        TokenKind kind = kind_at(s, i), before = kind_at(s, i - 1);
        if (kind == TOKEN_SEMICOLON || kind == TOKEN_LBRACE || ends_group(kind) ||
            (kind == TOKEN_ASSIGN && before != TOKEN_KW_OPERATOR))
            break;
        if (kind == TOKEN_LPAREN && before != TOKEN_KW_DECLTYPE && holds_invented(s, i))
            return i;
    }
    return 0;
}

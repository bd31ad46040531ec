#include "host/stub.h"

/* A function parameter or a template parameter. */
typedef struct {
    const Token *start, *end; /* without its default */
    const Token *name;        /* or the token before which one would stand */
    bool is_named, is_pack;
    const char *spelling; /* its own name, or the one that it was given */
} Parameter;

typedef VEC(Parameter) ParameterVec;

/* `class T` declares a type in a template's list, but `typename A::B` and `class C *` only name one. */
static bool declares_type(const Token *token, const Token *end)
{
    if (token->kind != TOKEN_KW_CLASS && token->kind != TOKEN_KW_TYPENAME)
        return false;
    token += token[1].kind == TOKEN_ELLIPSIS ? 2 : 1;
    return token + (token->kind == TOKEN_IDENTIFIER) == end;
}

static bool ends_name_search(const Token *token)
{
    if (token->kind == TOKEN_LPAREN)
        return token[1].kind != TOKEN_STAR && token[1].kind != TOKEN_AMP && token[2].kind != TOKEN_SCOPE;
    return token->kind == TOKEN_RPAREN || (token->kind == TOKEN_LBRACKET && token[1].kind != TOKEN_LBRACKET);
}

/* The name is the first unqualified identifier after the type. */
static void find_name(Parameter *parameter, bool is_template_parameter)
{
    const Token *token = parameter->start;
    for (bool saw_type = false; token < parameter->end && !ends_name_search(token);) {
        bool is_qualified = token[-1].kind == TOKEN_SCOPE || token[1].kind == TOKEN_SCOPE;
        if (token->kind == TOKEN_IDENTIFIER && saw_type && !is_qualified && token[1].kind != TOKEN_LESS) {
            parameter->is_named = true;
            break;
        }
        bool takes_operand = token->kind == TOKEN_KW_DECLTYPE || token->kind == TOKEN_KW_TYPEOF;
        saw_type |= token->kind == TOKEN_IDENTIFIER || takes_operand || skim_names_type(token->kind) ||
                    (is_template_parameter && declares_type(token, parameter->end));
        parameter->is_pack |= token->kind == TOKEN_ELLIPSIS;
        if (takes_operand || token->kind == TOKEN_KW_ATTRIBUTE)
            token = token_skip(token + 1);
        else
            token = skim_angles(token->kind == TOKEN_LBRACKET ? token_skip(token) : token + 1);
    }
    parameter->name = MIN(token, parameter->end);
}

static ParameterVec split_parameters(Editor *editor, const Token *start, const Token *end, bool are_template_parameters)
{
    ParameterVec parameters = {0};
    for (const Token *token = start; token < end; token++) {
        Parameter parameter = {.start = token};
        for (; token < end && token->kind != TOKEN_COMMA; token = skim_step(token))
            if (token->kind == TOKEN_ASSIGN && !parameter.end)
                parameter.end = token;
        if (!parameter.end)
            parameter.end = MIN(token, end);
        find_name(&parameter, are_template_parameters);
        if (parameter.start->kind != TOKEN_KW_VOID || parameter.end != parameter.start + 1)
            VEC_PUSH(editor->arena, &parameters, parameter);
    }
    return parameters;
}

static void name_parameters(Editor *editor, ParameterVec parameters, const char *prefix)
{
    for (uint32_t i = 0; i < parameters.count; i++) {
        Parameter *parameter = &parameters.items[i];
        parameter->spelling =
            parameter->is_named ? parameter->name->name->text : arena_printf(editor->arena, " %s%u ", prefix, i);
        if (!parameter->is_named)
            editor_insert_before(editor, parameter->name, parameter->spelling);
    }
}

/* g++ cannot take the address of a template whose parameter pack is const or __restrict__, though that is no part of
 * its type. */
static void drop_qualifiers_from_pack(Editor *editor, const Parameter *parameter)
{
    const Token *outermost = parameter->start;
    for (const Token *token = parameter->start; token < parameter->name; token = skim_angles(token + 1))
        if (token->kind == TOKEN_STAR || token->kind == TOKEN_AMP || token->kind == TOKEN_AMP_AMP)
            outermost = token;
    for (const Token *token = outermost; parameter->is_pack && token < parameter->name; token = skim_angles(token + 1))
        if (token->kind == TOKEN_KW_CONST || token->kind == TOKEN_KW_RESTRICT)
            editor_erase(editor, token, token + 1);
}

/* `pattern` for each parameter, with its name in place of every `@`, commas between, and packs expanded. */
static const char *list(Editor *editor, ParameterVec parameters, const char *pattern)
{
    Buffer text = {.arena = editor->arena};
    for (uint32_t i = 0; i < parameters.count; i++) {
        buffer_puts(&text, i ? ", " : "");
        for (const char *c = pattern; *c; c++)
            if (*c == '@')
                buffer_puts(&text, parameters.items[i].spelling);
            else
                buffer_putc(&text, *c);
        buffer_puts(&text, parameters.items[i].is_pack ? "..." : "");
    }
    return buffer_text(&text);
}

/* Returns the template's own parameters as a list of arguments, or "" if it is no template. */
static const char *expose_template_arguments(Editor *editor, const Token *start)
{
    if (start->kind != TOKEN_KW_TEMPLATE || start[1].kind != TOKEN_LESS)
        return "";
    const Token *end = skim_angles(start + 1) - 1;
    ParameterVec parameters = split_parameters(editor, start + 2, end + (end->kind == TOKEN_SHR), true);
    for (uint32_t i = 0; i + 1 < parameters.count; i++)
        if (parameters.items[i].is_pack)
            diag_error(editor->diags, parameters.items[i].start->loc, "a kernel template's pack must come last");
    name_parameters(editor, parameters, "__barracuda_T");
    return arena_printf(editor->arena, "<%s>", list(editor, parameters, "@"));
}

static const Token *start_of_name(const Skimmed *kernel)
{
    const Token *start = kernel->name;
    while (start[-1].kind == TOKEN_SCOPE && start[-2].kind == TOKEN_IDENTIFIER)
        start -= 2;
    return start;
}

/* The kernel's name from the global namespace, with the arguments of its instance. */
static const char *spell_self(Editor *editor, const Skimmed *kernel, const char *scope)
{
    const Token *start = start_of_name(kernel), *arguments = kernel->name + 1;
    const char *own = expose_template_arguments(editor, kernel->start);
    if (arguments->kind == TOKEN_LESS)
        own = editor_spell(editor, arguments, skim_angles(arguments));
    return arena_printf(editor->arena, "&%s%s%s", scope, editor_spell(editor, start, arguments), own);
}

static bool is_part_of_result(TokenKind kind)
{
    return kind < TOKEN_KW_GLOBAL && kind != TOKEN_KW_STATIC && kind != TOKEN_KW_INLINE && kind != TOKEN_KW_EXTERN &&
           kind != TOKEN_KW_FRIEND && kind != TOKEN_STRING;
}

/* The result type as it is written. If it is not void, the stub must still compile, so that the device half can say so.
 */
static const char *spell_result(Editor *editor, const Skimmed *kernel)
{
    const Token *name = start_of_name(kernel);
    const Token *token = kernel->start->kind == TOKEN_KW_TEMPLATE ? skim_step(kernel->start) : kernel->start;
    const Token *end = name[-1].kind == TOKEN_LPAREN ? name - 1 : name;
    if (kernel->has_trailing_result) {
        for (token = kernel->parameters; token < kernel->body && token->kind != TOKEN_ARROW;)
            token = token_skip(token);
        token++;
        end = kernel->body;
    }
    Buffer text = {.arena = editor->arena};
    for (; (token = skim_attributes(token)) < end; token = skim_step(token)) {
        if (token->kind == TOKEN_KW_VOID && token[1].kind != TOKEN_STAR)
            return "void";
        if (is_part_of_result(token->kind))
            buffer_printf(&text, "%s ", editor_spell(editor, token, skim_step(token)));
    }
    return buffer_text(&text);
}

/* Optimising a stub gains nothing, and takes the host compiler some 10 ms for each instance. */
const char *stub_attribute(const Editor *editor)
{
    static const char mark[] = "__barracuda_has_optnone";
    return names_find(editor->source->names, mark, strlen(mark)) ? "__attribute__((optnone))"
                                                                 : "__attribute__((optimize(0)))";
}

void stub_write(Editor *editor, const Skimmed *kernel, const char *scope, uint32_t number)
{
    const char *self = spell_self(editor, kernel, scope), *result = spell_result(editor, kernel);
    ParameterVec parameters =
        split_parameters(editor, kernel->parameters + 1, token_skip(kernel->parameters) - 1, false);
    name_parameters(editor, parameters, "__barracuda_p");
    for (uint32_t i = 0; i < parameters.count; i++)
        drop_qualifiers_from_pack(editor, &parameters.items[i]);

    Buffer body = {.arena = editor->arena};
    buffer_printf(&body, "typedef ::__barracuda_stub<%u, %s (*)(%s)> __barracuda_S; ", number, result,
                  list(editor, parameters, "typename __barracuda_parameter<decltype(@)>::type"));
    buffer_printf(&body, "(void)&__barracuda_S::template at<%s >::address; ", self);
    /* As numbers, since no pointer type takes the address of a __restrict__ pointer without complaint. */
    buffer_printf(&body, "::size_t __barracuda_addresses[] = {%s%s0}; ",
                  list(editor, parameters, "reinterpret_cast< ::size_t>(__builtin_addressof(@))"),
                  parameters.count ? ", " : "");
    buffer_printf(&body, "__barracuda_S::launch(%s, __barracuda_addresses);", self);
    if (strcmp(result, "void") != 0)
        buffer_printf(&body, " if (!::std::is_void<%s>::value) __builtin_trap();", result);
    editor_erase_statements(editor, kernel->body + 1, token_skip(kernel->body) - 1);
    editor_insert_after(editor, kernel->body, buffer_text(&body));
}

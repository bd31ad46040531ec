#include "host/stub.h"

#define PARAMETER "__barracuda_parameter<decltype(@)>"

/* A function parameter or a template parameter. */
typedef struct {
    const Token *start, *end; /* without its default */
    const Token *name;        /* or the token before which one would stand */
    bool is_named, is_pack, has_default;
    const char *spelling; /* its own name, or the one that it was given */
} Parameter;

typedef VEC(Parameter) ParameterVec;

static bool names_type(TokenKind kind)
{
    switch (kind) {
    case TOKEN_KW_AUTO:
    case TOKEN_KW_BOOL:
    case TOKEN_KW_CHAR:
    case TOKEN_KW_CHAR16_T:
    case TOKEN_KW_CHAR32_T:
    case TOKEN_KW_DOUBLE:
    case TOKEN_KW_FLOAT:
    case TOKEN_KW_FLOAT16:
    case TOKEN_KW_INT:
    case TOKEN_KW_INT128:
    case TOKEN_KW_LONG:
    case TOKEN_KW_SHORT:
    case TOKEN_KW_SIGNED:
    case TOKEN_KW_UNSIGNED:
    case TOKEN_KW_VOID:
    case TOKEN_KW_WCHAR_T: return true;
    default: return false;
    }
}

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
        saw_type |= token->kind == TOKEN_IDENTIFIER || takes_operand || names_type(token->kind) ||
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
        parameter.has_default = parameter.end != NULL;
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

/* g++ cannot take the address of a template whose parameter pack is const, though that is no part of its type. */
static void drop_const_from_pack(Editor *editor, const Parameter *parameter)
{
    const Token *qualifier = NULL;
    for (const Token *token = parameter->start; token < parameter->name; token = skim_angles(token + 1)) {
        if (token->kind == TOKEN_KW_CONST)
            qualifier = token;
        else if (token->kind == TOKEN_STAR || token->kind == TOKEN_AMP || token->kind == TOKEN_AMP_AMP)
            qualifier = NULL;
    }
    if (qualifier && parameter->is_pack)
        editor_erase(editor, qualifier, qualifier + 1);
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

/* Declares a class template with the kernel's own parameters, which can hold any arguments that the kernel has. */
static void declare_argument_holder(Editor *editor, const Token *start, ParameterVec parameters, const char *holder)
{
    Buffer text = {.arena = editor->arena};
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Parameter *parameter = &parameters.items[i];
        buffer_printf(&text, "%s%s", i ? ", " : "template <", editor_spell(editor, parameter->start, parameter->end));
    }
    buffer_printf(&text, " > struct %s; ", holder);
    editor_insert_before(editor, start, buffer_text(&text));
}

/* Returns the template's own parameters as a list of arguments, or "" if it is no template. */
static const char *expose_template_arguments(Editor *editor, const Token *start, const char *holder)
{
    if (start->kind != TOKEN_KW_TEMPLATE)
        return "";
    const Token *end = skim_angles(start + 1) - 1;
    ParameterVec parameters = split_parameters(editor, start + 2, end + (end->kind == TOKEN_SHR), true);
    /* Those that only serve enable_if are left to their defaults. */
    while (parameters.count > 1 && !VEC_LAST(&parameters).is_named && VEC_LAST(&parameters).has_default)
        parameters.count--;
    if (!parameters.count)
        return "";
    for (uint32_t i = 0; i + 1 < parameters.count; i++)
        if (parameters.items[i].is_pack)
            diag_error(editor->diags, parameters.items[i].start->loc, "a kernel template's pack must come last");
    name_parameters(editor, parameters, "__barracuda_T");
    declare_argument_holder(editor, start, parameters, holder);
    return arena_printf(editor->arena, "<%s>", list(editor, parameters, "@"));
}

static HostKernel read_name(Editor *editor, const Token *parameters, const char *scope)
{
    const Token *end = parameters;
    if (end[-1].kind == TOKEN_GREATER || end[-1].kind == TOKEN_SHR)
        end = skim_opener(end - 1);
    const Token *start = end - 1;
    while (start->kind == TOKEN_IDENTIFIER && start[-1].kind == TOKEN_SCOPE && start[-2].kind == TOKEN_IDENTIFIER)
        start -= 2;
    return (HostKernel){.name = arena_printf(editor->arena, "%s%s", scope, editor_spell(editor, start, end)),
                        .arguments = editor_spell(editor, end, parameters),
                        .loc = end[-1].loc};
}

HostKernel stub_write(Editor *editor, const Skimmed *kernel, const char *scope, uint32_t number)
{
    HostKernel result = read_name(editor, kernel->parameters, scope);
    const char *holder = arena_printf(editor->arena, "__barracuda_arguments_%u", number);
    const char *arguments = expose_template_arguments(editor, kernel->start, holder);
    ParameterVec parameters =
        split_parameters(editor, kernel->parameters + 1, token_skip(kernel->parameters) - 1, false);
    name_parameters(editor, parameters, "__barracuda_p");
    for (uint32_t i = 0; i < parameters.count; i++)
        drop_const_from_pack(editor, &parameters.items[i]);

    const char *self = arena_printf(editor->arena, "&%s%s%s", result.name, result.arguments, arguments);
    const char *comma = parameters.count ? ", " : "";
    Buffer body = {.arena = editor->arena};
    buffer_printf(&body, "typedef void (*__barracuda_F)(%s); ",
                  list(editor, parameters, "typename " PARAMETER "::type"));
    buffer_printf(
        &body,
        "void (*__barracuda_record)() = &__barracuda_enrol<__barracuda_description<%u, %s%s, "
        "__barracuda_mark, __barracuda_F, __barracuda_mark%s%s>, __barracuda_F, %s >; (void)__barracuda_record; ",
        number, *arguments ? holder : "void", arguments, comma, list(editor, parameters, PARAMETER "::size"), self);
    buffer_printf(&body, "__barracuda_launch((const void *)static_cast<__barracuda_F>(%s)%s%s);", self, comma,
                  list(editor, parameters, PARAMETER "(@)"));
    editor_erase(editor, kernel->body + 1, token_skip(kernel->body) - 1);
    editor_insert_after(editor, kernel->body, buffer_text(&body));
    return result;
}

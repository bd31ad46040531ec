#include "front/pp/references.h"

static const char *const templates[] = {"texture", "surface"};

static bool is_spelt(const Token *token, const char *name)
{
    return token->kind == TOKEN_IDENTIFIER && token->name->text[0] == name[0] && name_is(token->name, name);
}

static bool needs_template(const Token *program, const Name *name)
{
    bool has_arguments = false;
    for (const Token *token = program; token->kind != TOKEN_END; token++) {
        if (token->name != name)
            continue;
        if (token[1].kind == TOKEN_LESS)
            has_arguments = true;
        else if (token[-2].kind == TOKEN_GREATER &&
                 (token[-1].kind == TOKEN_KW_STRUCT || token[-1].kind == TOKEN_KW_CLASS))
            return false;
    }
    return has_arguments;
}

TokenRefVec references_to_hide(Arena *arena, const Token *library, const Token *program)
{
    TokenRefVec hidden = {0};
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        const Token *token = library;
        while (token < program && !is_spelt(token, templates[i]))
            token++;
        if (token == program || needs_template(program, token->name))
            continue;
        for (const Name *name = token->name; token < program; token++)
            if (token->name == name)
                VEC_PUSH(arena, &hidden, token);
    }
    return hidden;
}

const char *references_hidden_name(Arena *arena, const Token *token)
{
    return arena_printf(arena, "__barracuda_hidden_%s", token->name->text);
}

void references_hide(Names *names, Token *tokens, uint32_t library_count)
{
    TokenRefVec hidden = references_to_hide(names->arena, tokens, tokens + library_count);
    for (uint32_t i = 0; i < hidden.count; i++)
        tokens[hidden.items[i] - tokens].name = names_get(names, references_hidden_name(names->arena, hidden.items[i]));
}

bool references_are_declared_by(const Name *name)
{
    return name_is(name, templates[0]) || name_is(name, templates[1]);
}

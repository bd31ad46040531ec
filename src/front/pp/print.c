/* print.c - tokens as text. */
#include "front/pp/lexer.h"
#include "front/pp/pp.h"

/* Whether the two would read as something else with no space between them. */
static bool would_merge(const Token *left, const Token *right)
{
    if (left->flags & TOKEN_GLUED)
        return false;
    /* These two depend on the token after them, as in `...` and `<::>`. */
    if ((left->kind == TOKEN_DOT && right->kind == TOKEN_DOT) ||
        (left->kind == TOKEN_LESS && right->kind == TOKEN_SCOPE))
        return true;
    enum { KEPT = 4 };
    char joined[2 * KEPT + 1] = "";
    if (left->kind <= TOKEN_STRAY || token_is_word(left))
        return right->kind <= TOKEN_STRAY || token_is_word(right) ||
               (left->kind == TOKEN_NUMBER && strchr("+-.", right->name->text[0]));
    strncat(joined, left->name->text, KEPT);
    strncat(joined, right->name->text, KEPT);
    return lexer_measure(joined) != left->name->length;
}

void pp_print_spaced(Buffer *out, const Token *previous, const Token *token)
{
    if (previous && (token->flags & TOKEN_AFTER_SPACE || would_merge(previous, token)))
        buffer_putc(out, ' ');
    buffer_append(out, token->name->text, token->name->length);
}

void pp_print_source(Buffer *out, const Token *tokens)
{
    const Token *previous = NULL;
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (token->flags & TOKEN_IN_LIBRARY)
            continue;
        if (previous && (token->flags & TOKEN_STARTS_LINE || token->kind == TOKEN_PRAGMA_END ||
                         (token->kind >= TOKEN_PRAGMA_UNROLL && token->kind <= TOKEN_PRAGMA_OTHER))) {
            buffer_putc(out, '\n');
            previous = NULL;
        }
        if (token->kind == TOKEN_PRAGMA_END)
            continue;
        pp_print_spaced(out, previous, token);
        previous = token;
    }
    if (previous)
        buffer_putc(out, '\n');
}

void pp_print_tokens(Buffer *out, Sources *sources, const Token *tokens)
{
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        SourcePosition at = sources_position(sources, token->loc);
        buffer_printf(out, "%s:%u:%u\t%s\t%s\n", at.path, at.line, at.column, token_class_text(token),
                      token->name->text);
    }
}

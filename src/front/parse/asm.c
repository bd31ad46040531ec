/* GNU asm statements, whose text is left for lowering to understand. */
#include "front/parse/parser.h"

/* `::` is two colons here. `*pending` holds the second. */
static bool next_section(Sema *s, bool *pending)
{
    bool was_pending = *pending;
    *pending = !was_pending && consume(s, TOKEN_SCOPE);
    return was_pending || *pending || consume(s, TOKEN_COLON);
}

/* Reads `[name]`, and numbers each `%[name]` in the text as the next operand. */
static void parse_operand_name(Sema *s, Assembly *assembly)
{
    expect(s, TOKEN_LBRACKET);
    const char *mention = arena_printf(s->arena, "%%[%s]", expect(s, TOKEN_IDENTIFIER)->name->text);
    expect(s, TOKEN_RBRACKET);
    Buffer text = {.arena = s->arena};
    const char *rest = assembly->text;
    for (const char *found; (found = strstr(rest, mention)); rest = found + strlen(mention))
        buffer_printf(&text, "%.*s%%%u", (int)(found - rest), rest, assembly->operands.count);
    buffer_puts(&text, rest);
    assembly->text = buffer_text(&text);
}

static void parse_operands(Sema *s, Assembly *assembly, bool are_outputs)
{
    if (!at(s, TOKEN_STRING) && !at(s, TOKEN_LBRACKET))
        return;
    do {
        if (at(s, TOKEN_LBRACKET))
            parse_operand_name(s, assembly);
        AsmOperand operand = {parse_string_text(s), NULL};
        expect(s, TOKEN_LPAREN);
        operand.value = parse_expression(s);
        expect(s, TOKEN_RPAREN);
        require_typed(s, operand.value);
        if (are_outputs && (operand.value->category != LVALUE || operand.value->type->qualifiers & QUALIFIER_CONST))
            sema_fail(s, operand.value->loc, "an output of asm must be something that can be assigned to");
        if (!are_outputs)
            operand.value = to_prvalue(s, operand.value);
        PUSH(s, &assembly->operands, operand);
    } while (consume(s, TOKEN_COMMA) || at(s, TOKEN_STRING)); /* nvcc lets the comma be left out */
}

Stmt *parse_asm(Sema *s)
{
    Stmt *stmt = stmt_new(s, STMT_ASM, expect(s, TOKEN_KW_ASM)->loc);
    Assembly *assembly = stmt->as.assembly = NEW(s, Assembly);
    while (at(s, TOKEN_KW_VOLATILE) || at(s, TOKEN_KW_INLINE))
        assembly->is_volatile |= advance(s)->kind == TOKEN_KW_VOLATILE;
    expect(s, TOKEN_LPAREN);
    assembly->text = parse_string_text(s);
    bool pending = false;
    if (next_section(s, &pending) && !pending)
        parse_operands(s, assembly, true);
    assembly->output_count = assembly->operands.count;
    if (next_section(s, &pending) && !pending)
        parse_operands(s, assembly, false);
    if (next_section(s, &pending) && at(s, TOKEN_STRING)) {
        do
            assembly->clobbers_memory |= !strcmp(parse_string_text(s), "memory");
        while (consume(s, TOKEN_COMMA));
    }
    expect(s, TOKEN_RPAREN);
    expect(s, TOKEN_SEMICOLON);
    return stmt;
}

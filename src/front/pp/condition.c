/* condition.c - the expression of #if, [cpp.cond]. */
#include "front/pp/literal.h"
#include "front/pp/state.h"

#include <limits.h>

enum { DEEPEST_EXPRESSION = 1000 };

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Value;

typedef struct {
    Preprocessor *pp;
    SourceLoc loc; /* of the directive */
    Token token;
    uint32_t depth, unevaluated_depth;
    bool failed;
} Evaluator;

static Value truth(bool condition)
{
    return (Value){condition, false};
}

static Value fail(Evaluator *e, const Token *token, const char *problem)
{
    if (!e->failed && !e->pp->gave_up)
        diag_error(e->pp->diags, token->loc ? token->loc : e->loc, "%s in this condition", problem);
    e->failed = true;
    return truth(false);
}

static bool accept(Evaluator *e, TokenKind kind)
{
    if (e->token.kind != kind || e->failed)
        return false;
    e->token = pp_next(e->pp);
    return true;
}

static Value read_defined(Evaluator *e)
{
    Token name = pp_next_unexpanded(e->pp);
    bool is_parenthesised = name.kind == TOKEN_LPAREN;
    if (is_parenthesised)
        name = pp_next_unexpanded(e->pp);
    if (!token_is_word(&name))
        return fail(e, &name, "expected a macro name after 'defined'");
    if (is_parenthesised && pp_next_unexpanded(e->pp).kind != TOKEN_RPAREN)
        return fail(e, &name, "expected ')' after the macro name");
    return truth(pp_test_macro(e->pp, name.name));
}

static Value read_character(Evaluator *e)
{
    CharacterLiteral character;
    e->failed |= !literal_character(e->pp->diags, &e->token, &character);
    bool is_signed_char = character.encoding == ENCODING_PLAIN && !character.is_multichar && CHAR_MIN < 0;
    return (Value){(uint64_t)sign_extend(character.value, is_signed_char ? 8 : 32), false};
}

/* The value of the current token. */
static Value read_operand(Evaluator *e)
{
    if (e->token.kind == TOKEN_CHARACTER)
        return read_character(e);
    if (e->token.kind == TOKEN_NUMBER) {
        NumberLiteral number;
        e->failed |= !literal_number(e->pp->diags, &e->token, &number);
        if (number.is_floating || number.user_suffix)
            return fail(e, &e->token, "expected an integer");
        return (Value){number.integer, number.is_unsigned || number.integer > INT64_MAX};
    }
    if (e->token.kind != TOKEN_IDENTIFIER && !token_is_keyword(&e->token))
        return fail(e, &e->token, "expected a value");
    if (name_is(e->token.name, "defined"))
        return read_defined(e);
    pp_test_macro(e->pp, e->token.name);
    return truth(e->token.kind == TOKEN_KW_TRUE);
}

enum { PRECEDENCE_COMMA = 1, PRECEDENCE_CHOICE, PRECEDENCE_UNARY = 13 };

static int precedence(TokenKind kind)
{
    static const uint8_t table[TOKEN_KIND_COUNT] = {[TOKEN_COMMA] = PRECEDENCE_COMMA,
                                                    [TOKEN_QUESTION] = PRECEDENCE_CHOICE,
                                                    [TOKEN_PIPE_PIPE] = 3,
                                                    [TOKEN_AMP_AMP] = 4,
                                                    [TOKEN_PIPE] = 5,
                                                    [TOKEN_CARET] = 6,
                                                    [TOKEN_AMP] = 7,
                                                    [TOKEN_EQUAL_EQUAL] = 8,
                                                    [TOKEN_BANG_EQUAL] = 8,
                                                    [TOKEN_LESS] = 9,
                                                    [TOKEN_GREATER] = 9,
                                                    [TOKEN_LESS_EQUAL] = 9,
                                                    [TOKEN_GREATER_EQUAL] = 9,
                                                    [TOKEN_SHL] = 10,
                                                    [TOKEN_SHR] = 10,
                                                    [TOKEN_PLUS] = 11,
                                                    [TOKEN_MINUS] = 11,
                                                    [TOKEN_STAR] = 12,
                                                    [TOKEN_SLASH] = 12,
                                                    [TOKEN_PERCENT] = 12};
    return table[kind];
}

static Value read_expression(Evaluator *e, int least_precedence, bool is_evaluated);

static Value read_unary(Evaluator *e)
{
    TokenKind kind = e->token.kind;
    if (accept(e, TOKEN_LPAREN)) {
        Value value = read_expression(e, PRECEDENCE_COMMA, true);
        return accept(e, TOKEN_RPAREN) ? value : fail(e, &e->token, "expected ')'");
    }
    if (accept(e, TOKEN_BANG))
        return truth(!read_expression(e, PRECEDENCE_UNARY, true).bits);
    if (accept(e, TOKEN_PLUS) || accept(e, TOKEN_MINUS) || accept(e, TOKEN_TILDE)) {
        Value value = read_expression(e, PRECEDENCE_UNARY, true);
        if (kind != TOKEN_PLUS)
            value.bits = ~value.bits + (kind == TOKEN_MINUS);
        return value;
    }
    Value value = read_operand(e);
    accept(e, e->token.kind);
    return value;
}

static bool is_negative(Value value)
{
    return !value.is_unsigned && value.bits >> 63;
}

static bool is_less(Value a, Value b)
{
    return a.is_unsigned || b.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

static Value shift(Value value, Value distance, bool leftwards)
{
    uint64_t count = is_negative(distance) ? -distance.bits : distance.bits, sign = is_negative(value) ? UINT64_MAX : 0;
    if (leftwards != is_negative(distance))
        value.bits = count < 64 ? value.bits << count : 0;
    else
        value.bits = count < 64 ? (value.bits ^ sign) >> count ^ sign : sign;
    return value;
}

static Value divide(Evaluator *e, const Token *sign, Value a, Value b)
{
    bool is_unsigned = a.is_unsigned || b.is_unsigned;
    uint64_t quotient = 0;
    if (b.bits && is_unsigned)
        quotient = a.bits / b.bits;
    else if (b.bits)
        quotient = b.bits == UINT64_MAX ? -a.bits : (uint64_t)((int64_t)a.bits / (int64_t)b.bits);
    else if (!e->unevaluated_depth)
        return fail(e, sign, "division by zero");
    return (Value){sign->kind == TOKEN_SLASH ? quotient : a.bits - quotient * b.bits, is_unsigned};
}

static Value apply(Evaluator *e, const Token *sign, Value a, Value b)
{
    bool is_unsigned = a.is_unsigned || b.is_unsigned;
    switch (sign->kind) {
    case TOKEN_COMMA: return b;
    case TOKEN_PIPE_PIPE: return truth(a.bits || b.bits);
    case TOKEN_AMP_AMP: return truth(a.bits && b.bits);
    case TOKEN_PIPE: return (Value){a.bits | b.bits, is_unsigned};
    case TOKEN_CARET: return (Value){a.bits ^ b.bits, is_unsigned};
    case TOKEN_AMP: return (Value){a.bits & b.bits, is_unsigned};
    case TOKEN_EQUAL_EQUAL: return truth(a.bits == b.bits);
    case TOKEN_BANG_EQUAL: return truth(a.bits != b.bits);
    case TOKEN_LESS: return truth(is_less(a, b));
    case TOKEN_GREATER: return truth(is_less(b, a));
    case TOKEN_LESS_EQUAL: return truth(!is_less(b, a));
    case TOKEN_GREATER_EQUAL: return truth(!is_less(a, b));
    case TOKEN_SHL: return shift(a, b, true);
    case TOKEN_SHR: return shift(a, b, false);
    case TOKEN_PLUS: return (Value){a.bits + b.bits, is_unsigned};
    case TOKEN_MINUS: return (Value){a.bits - b.bits, is_unsigned};
    case TOKEN_STAR: return (Value){a.bits * b.bits, is_unsigned};
    default: return divide(e, sign, a, b);
    }
}

static Value read_choice(Evaluator *e, bool condition)
{
    Value first = read_expression(e, PRECEDENCE_COMMA, condition);
    if (!accept(e, TOKEN_COLON))
        return fail(e, &e->token, "expected ':'");
    Value second = read_expression(e, PRECEDENCE_CHOICE, !condition);
    return (Value){condition ? first.bits : second.bits, first.is_unsigned || second.is_unsigned};
}

static Value read_expression(Evaluator *e, int least_precedence, bool is_evaluated)
{
    if (e->depth == DEEPEST_EXPRESSION)
        return fail(e, &e->token, "too much nesting");
    e->depth++;
    e->unevaluated_depth += !is_evaluated;
    Value left = read_unary(e);
    for (Token sign = e->token; precedence(sign.kind) >= least_precedence && accept(e, sign.kind); sign = e->token) {
        bool is_decided = left.bits ? sign.kind == TOKEN_PIPE_PIPE : sign.kind == TOKEN_AMP_AMP;
        if (sign.kind == TOKEN_QUESTION)
            left = read_choice(e, left.bits);
        else
            left = apply(e, &sign, left, read_expression(e, precedence(sign.kind) + 1, !is_decided));
    }
    e->unevaluated_depth -= !is_evaluated;
    e->depth--;
    return left;
}

bool pp_evaluate(Preprocessor *pp, SourceLoc loc, TokenVec tokens)
{
    pp_push_tokens(pp, tokens, true);
    Evaluator e = {.pp = pp, .loc = loc, .token = pp_next(pp)};
    Value value = read_expression(&e, PRECEDENCE_COMMA, true);
    if (e.token.kind != TOKEN_END)
        fail(&e, &e.token, "expected an operator");
    pp_pop_sealed(pp);
    return value.bits && !e.failed;
}

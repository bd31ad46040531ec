/* term.c - a recursive-descent parser for the expressions of the .def files. The C compiler has accepted them, so it
 * looks for no errors. */
#include "sim/translate/term.h"
#include <math.h>
#include <stdlib.h>

enum { MAX_ARGUMENTS = 6 };

typedef struct {
    Terms *terms;
    const char *next;
    const Binding *bindings;
} Parser;

static const struct {
    const char *type, *name, *parameters, *body;
} functions[] = {
#define FUNCTION(Type, name, parameters, body) {#Type, #name, #parameters, #body},
#include "sim/float_functions.def"
#include "sim/integer_functions.def"
};

static const struct {
    const char *name;
    uint8_t kind, type, parameter_type;
} primitives[] = {
#define PRIMITIVE(name, kind, type, parameter_type) {#name, TERM_##kind, TYPE_##type, TYPE_##parameter_type},
#include "sim/translate/primitives.def"
};

/* Longer spellings come before those that they start with. */
typedef struct {
    char spelling[3];
    uint8_t precedence, kind;
    bool is_swapped, is_logical;
} Operator;

static const Operator operators[] = {{"||", 1, TERM_OR, false, true},
                                     {"&&", 2, TERM_AND, false, true},
                                     {"|", 3, TERM_OR, false, false},
                                     {"^", 4, TERM_XOR, false, false},
                                     {"&", 5, TERM_AND, false, false},
                                     {"==", 6, TERM_EQUAL, false, false},
                                     {"!=", 6, TERM_NOT_EQUAL, false, false},
                                     {"<<", 8, TERM_SHIFT_LEFT, false, false},
                                     {">>", 8, TERM_SHIFT_RIGHT, false, false},
                                     {"<=", 7, TERM_LESS_OR_EQUAL, false, false},
                                     {">=", 7, TERM_LESS_OR_EQUAL, true, false},
                                     {"<", 7, TERM_LESS, false, false},
                                     {">", 7, TERM_LESS, true, false},
                                     {"+", 9, TERM_ADD, false, false},
                                     {"-", 9, TERM_SUBTRACT, false, false},
                                     {"*", 10, TERM_MULTIPLY, false, false},
                                     {"/", 10, TERM_DIVIDE, false, false}};

/* Making terms. */

static TermId add(Terms *terms, Term term)
{
    if (terms->count == MAX_TERMS)
        return UNKNOWN;
    terms->items[++terms->count] = term;
    return (TermId)terms->count;
}

static TermId combine(Terms *terms, TermKind kind, TermType type, const TermId *in, unsigned count)
{
    Term term = {(uint8_t)kind, (uint8_t)type, {0}, 0};
    for (unsigned i = 0; i < count; i++)
        if (!(term.in[i] = in[i]))
            return UNKNOWN;
    return add(terms, term);
}

TermId term_constant(Terms *terms, TermType type, uint64_t bits)
{
    if (!type_is_wide(type))
        bits = type_is_signed(type) ? (uint64_t)sign_extend(bits, 32) : (uint32_t)bits;
    return add(terms, (Term){TERM_CONSTANT, (uint8_t)type, {0}, bits});
}

static TermId float_constant(Terms *terms, TermType type, double value)
{
    return term_constant(terms, type, type == TYPE_F32 ? float_to_bits((float)value) : double_to_bits(value));
}

static double value_of(const Term *constant)
{
    if (!type_is_float(constant->type))
        return (double)(int64_t)constant->bits;
    return constant->type == TYPE_F32 ? float_from_bits((uint32_t)constant->bits) : double_from_bits(constant->bits);
}

TermId term_variable(Terms *terms, TermType type, unsigned number)
{
    return add(terms, (Term){TERM_VARIABLE, (uint8_t)type, {0}, number});
}

static bool can_convert(TermType from, TermType to)
{
    if (type_is_float(from) == type_is_float(to))
        return true;
    return from == TYPE_I32 || from == TYPE_U32 || to == TYPE_I32;
}

TermId term_convert(Terms *terms, TermId id, TermType type)
{
    const Term *term = &terms->items[id];
    if (!id || term->type == type)
        return id;
    if (term->kind == TERM_CONSTANT && type_is_float(type))
        return float_constant(terms, type, value_of(term));
    if (term->kind == TERM_CONSTANT && !type_is_float(term->type))
        return term_constant(terms, type, type == TYPE_BOOL ? term->bits != 0 : term->bits);
    if (type == TYPE_BOOL)
        return combine(terms, TERM_NOT_EQUAL, type, (TermId[]){id, term_constant(terms, term->type, 0)}, 2);
    return can_convert(term->type, type) ? combine(terms, TERM_CONVERT, type, &id, 1) : UNKNOWN;
}

static TermType promoted(const Terms *terms, TermId id)
{
    return MAX(terms->items[id].type, TYPE_I32);
}

static TermId binary(Terms *terms, TermKind kind, TermId a, TermId b)
{
    bool is_shift = kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT;
    TermType type = is_shift ? promoted(terms, a) : MAX(promoted(terms, a), promoted(terms, b));
    if (kind >= TERM_AND && kind <= TERM_XOR && terms->items[a].type == TYPE_BOOL && terms->items[b].type == TYPE_BOOL)
        type = TYPE_BOOL;
    if (type_is_float(type) ? kind == TERM_MIN || kind == TERM_MAX : kind == TERM_DIVIDE)
        return UNKNOWN;
    TermId in[] = {term_convert(terms, a, type), term_convert(terms, b, is_shift ? TYPE_U32 : type)};
    return combine(terms, kind, kind >= TERM_EQUAL && kind <= TERM_LESS_OR_EQUAL ? TYPE_BOOL : type, in, 2);
}

/* What a constant condition leaves out may be UNKNOWN. */
static TermId conditional(Terms *terms, TermId condition, TermId a, TermId b)
{
    TermType type = MAX(terms->items[a].type, terms->items[b].type);
    TermId in[] = {term_convert(terms, condition, TYPE_BOOL), term_convert(terms, a, type),
                   term_convert(terms, b, type)};
    if (terms->items[in[0]].kind == TERM_CONSTANT)
        return terms->items[in[0]].bits ? in[1] : in[2];
    return combine(terms, TERM_SELECT, type, in, 3);
}

static TermId logical(Terms *terms, TermKind kind, TermId a, TermId b)
{
    a = term_convert(terms, a, TYPE_BOOL);
    if (terms->items[a].kind == TERM_CONSTANT && terms->items[a].bits == (kind == TERM_OR))
        return a;
    return binary(terms, kind, a, term_convert(terms, b, TYPE_BOOL));
}

static TermId negative(Terms *terms, TermId id)
{
    const Term *term = &terms->items[id];
    if (type_is_float(term->type))
        return term->kind == TERM_CONSTANT ? float_constant(terms, term->type, -value_of(term)) : UNKNOWN;
    if (term->kind == TERM_CONSTANT)
        return term_constant(terms, promoted(terms, id), -term->bits);
    return binary(terms, TERM_SUBTRACT, term_constant(terms, TYPE_I32, 0), id);
}

/* Reading text. */

static char peek(Parser *parser)
{
    while (*parser->next == ' ')
        parser->next++;
    return *parser->next;
}

static bool take(Parser *parser, char wanted)
{
    bool is_there = peek(parser) == wanted;
    parser->next += is_there;
    return is_there;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_name(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '[' || c == ']';
}

static size_t name_length(const char *text)
{
    const char *end = text;
    while (is_in_name(*end) || (end[0] == '-' && end[1] == '>'))
        end += *end == '-' ? 2 : 1;
    return (size_t)(end - text);
}

/* `name` may go on with other text, as a parameter's does. */
static bool is_named(const char *text, size_t length, const char *name)
{
    return *text == *name && !strncmp(text, name, length) && !is_in_name(name[length]);
}

static bool take_type(Parser *parser, TermType *type)
{
    static const char *const names[] = {"bool", "int32_t", "uint32_t", "int64_t", "uint64_t", "float", "double"};
    peek(parser);
    size_t length = name_length(parser->next);
    for (unsigned i = 0; i < COUNT_OF(names); i++) {
        if (is_named(parser->next, length, names[i])) {
            parser->next += length;
            *type = (TermType)i;
            return true;
        }
    }
    return false;
}

/* Not by strtod, whose decimal point depends on the host program's locale. */
static TermId parse_number(Parser *parser)
{
    char *end;
    bool is_hexadecimal = parser->next[1] == 'x';
    uint64_t digits = strtoull(parser->next, &end, 0);
    double value = (double)digits, divisor = 1;
    bool is_float = *end == '.' || *end == 'p';
    if (*end == '.')
        for (end++; is_digit(*end); end++, divisor *= 10)
            value = 10 * value + (*end - '0');
    if (*end == 'p')
        value = ldexp(value, (int)strtol(end + 1, &end, 10));
    parser->next = end;
    if (is_float)
        return float_constant(parser->terms, take(parser, 'f') ? TYPE_F32 : TYPE_F64, value / divisor);
    bool is_unsigned = take(parser, 'U'), is_wide = digits > (is_hexadecimal || is_unsigned ? UINT32_MAX : INT32_MAX);
    is_unsigned |= digits > (uint64_t)(is_wide ? INT64_MAX : INT32_MAX);
    return term_constant(parser->terms, (is_wide ? TYPE_I64 : TYPE_I32) + is_unsigned, digits);
}

static TermId parse_expression(Parser *parser);

static TermId call_function(Terms *terms, size_t row, const TermId *arguments)
{
    Binding bindings[MAX_ARGUMENTS + 1] = {{0}}, *binding = bindings;
    Parser head = {.next = functions[row].parameters + 1};
    TermType type = TYPE_BOOL;
    while (take_type(&head, &type) && peek(&head)) {
        *binding++ = (Binding){head.next, term_convert(terms, *arguments++, type)};
        head.next += name_length(head.next) + 1;
    }
    head.next = functions[row].type;
    take_type(&head, &type);
    return term_convert(terms, term_parse(terms, functions[row].body, bindings), type);
}

static TermId parse_call(Parser *parser, const char *name, size_t length)
{
    Terms *terms = parser->terms;
    TermId arguments[MAX_ARGUMENTS] = {0};
    unsigned count = 0;
    do
        arguments[count++] = parse_expression(parser);
    while (take(parser, ',') && count < MAX_ARGUMENTS);
    take(parser, ')');
    if (is_named(name, length, "MIN") || is_named(name, length, "MAX"))
        return binary(terms, name[1] == 'I' ? TERM_MIN : TERM_MAX, arguments[0], arguments[1]);
    for (size_t row = 0; row < COUNT_OF(primitives); row++) {
        if (!is_named(name, length, primitives[row].name))
            continue;
        for (unsigned i = 0; i < count; i++)
            arguments[i] = term_convert(terms, arguments[i], primitives[row].parameter_type);
        return combine(terms, primitives[row].kind, primitives[row].type, arguments, count);
    }
    for (size_t row = 0; row < COUNT_OF(functions); row++)
        if (is_named(name, length, functions[row].name))
            return call_function(terms, row, arguments);
    return UNKNOWN;
}

static TermId parse_name(Parser *parser)
{
    const char *name = parser->next;
    size_t length = name_length(name);
    parser->next += length;
    if (take(parser, '('))
        return parse_call(parser, name, length);
    for (const Binding *binding = parser->bindings; binding->name; binding++)
        if (is_named(name, length, binding->name))
            return binding->term;
    if (is_named(name, length, "false") || is_named(name, length, "true"))
        return term_constant(parser->terms, TYPE_BOOL, *name == 't');
    return UNKNOWN;
}

static TermId parse_unary(Parser *parser)
{
    Terms *terms = parser->terms;
    TermType type;
    if (take(parser, '-'))
        return negative(terms, parse_unary(parser));
    if (take(parser, '~'))
        return binary(terms, TERM_XOR, parse_unary(parser), term_constant(terms, TYPE_I32, UINT32_MAX));
    if (take(parser, '!'))
        return logical(terms, TERM_XOR, term_constant(terms, TYPE_BOOL, 1), parse_unary(parser));
    if (!take(parser, '('))
        return is_digit(peek(parser)) ? parse_number(parser) : parse_name(parser);
    if (take_type(parser, &type) && take(parser, ')'))
        return term_convert(terms, parse_unary(parser), type);
    TermId inner = parse_expression(parser);
    return take(parser, ')') ? inner : UNKNOWN;
}

static const Operator *peek_operator(Parser *parser)
{
    char first = peek(parser);
    for (const Operator *next = operators; next < operators + COUNT_OF(operators); next++)
        if (next->spelling[0] == first && (!next->spelling[1] || next->spelling[1] == parser->next[1]))
            return next;
    return NULL;
}

static TermId parse_binary(Parser *parser, unsigned lowest_precedence)
{
    TermId left = parse_unary(parser);
    for (const Operator *next; (next = peek_operator(parser)) && next->precedence >= lowest_precedence;) {
        parser->next += strlen(next->spelling);
        TermId right = parse_binary(parser, next->precedence + 1U);
        if (next->is_swapped)
            SWAP(TermId, left, right);
        left = (next->is_logical ? logical : binary)(parser->terms, next->kind, left, right);
    }
    return left;
}

static TermId parse_expression(Parser *parser)
{
    TermId condition = parse_binary(parser, 1);
    if (!take(parser, '?'))
        return condition;
    TermId chosen = parse_expression(parser);
    return take(parser, ':') ? conditional(parser->terms, condition, chosen, parse_expression(parser)) : UNKNOWN;
}

TermId term_parse(Terms *terms, const char *text, const Binding *bindings)
{
    Parser parser = {terms, text, bindings};
    TermId term = parse_expression(&parser);
    return peek(&parser) ? UNKNOWN : term;
}

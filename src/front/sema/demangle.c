/* Recursive descent over the ABI's grammar. After a fault the input is empty, so every rule and every loop ends. */
#include "front/sema/demangle.h"

#include <ctype.h>

typedef struct {
    Arena *arena;
    const char *next;
    MangledVec seen; /* what the substitutions S_, S0_, S1_ ... stand for */
    uint32_t depth;
    bool lists_scopes; /* A<T>::x is sr1AIT_EE1x from clang++, and sr1AIT_E1x from g++. Nothing says which wrote it */
    bool has_failed;
} Reader;

/* What a nested name says about a member function. */
typedef struct {
    unsigned qualifiers;
    ReferenceKind reference;
} ThisQualifiers;

static const Mangled other = {.kind = MANGLED_OTHER, .parts = 1};

static const Mangled *read_type(Reader *r);
static const Mangled *read_expression(Reader *r);
static const Mangled *read_argument(Reader *r);
static const Mangled *read_encoding(Reader *r);

static const Mangled *fail(Reader *r)
{
    r->has_failed = true;
    r->next = "";
    return &other;
}

static bool at(const Reader *r, const char *code)
{
    return !strncmp(r->next, code, strlen(code));
}

static bool at_digit(const Reader *r)
{
    return isdigit((unsigned char)*r->next);
}

static bool accept(Reader *r, const char *code)
{
    bool is_there = at(r, code);
    r->next += is_there ? strlen(code) : 0;
    return is_there;
}

static void expect(Reader *r, const char *code)
{
    if (!accept(r, code))
        fail(r);
}

/* Accepts any of the codes of two letters in a list such as "sz az nx". */
static bool accept_any(Reader *r, const char *codes)
{
    for (;; codes += 3) {
        if (r->next[0] == codes[0] && r->next[1] == codes[1]) {
            r->next += 2;
            return true;
        }
        if (!codes[2])
            return false;
    }
}

/* For a loop over a list that ends with E. */
static bool goes_on(Reader *r)
{
    if (!*r->next)
        fail(r);
    return !r->has_failed && !accept(r, "E");
}

/* Every cycle of rules passes through here. */
static const Mangled *nested(Reader *r, const Mangled *(*rule)(Reader *))
{
    if (r->depth == MAX_MANGLED_DEPTH || r->has_failed)
        return fail(r);
    r->depth++;
    const Mangled *result = rule(r);
    r->depth--;
    return result;
}

static void add_part(Mangled *whole, const Mangled *part)
{
    if (!part)
        return;
    whole->parts = MIN(whole->parts + part->parts, MAX_MANGLED_PARTS);
    whole->height = MAX(whole->height, part->height + 1);
}

/* Substitutions let a short name describe a huge tree. */
static const Mangled *make(Reader *r, Mangled node)
{
    node.parts = 1;
    add_part(&node, node.target);
    add_part(&node, node.owner);
    add_part(&node, node.signature);
    for (uint32_t i = 0; i < node.items.count; i++)
        add_part(&node, node.items.items[i]);
    bool is_too_large = node.parts == MAX_MANGLED_PARTS || node.height > MAX_MANGLED_DEPTH;
    return is_too_large ? fail(r) : arena_copy(r->arena, &node, sizeof node);
}

static const Mangled *remember(Reader *r, const Mangled *node)
{
    VEC_PUSH(r->arena, &r->seen, node);
    return node;
}

static uint64_t read_number(Reader *r)
{
    uint64_t value = 0;
    while (at_digit(r))
        value = value * 10 + (uint64_t)(*r->next++ - '0');
    return value;
}

/* `_` is 0, `0_` is 1, and so on. */
static uint64_t read_ordinal(Reader *r)
{
    uint64_t value = at_digit(r) ? read_number(r) + 1 : 0;
    expect(r, "_");
    return value;
}

/* Names. */

/* <source-name> ::= <length> <identifier> */
static const char *read_identifier(Reader *r)
{
    uint64_t length = read_number(r);
    if (!length || strnlen(r->next, length) < length) {
        fail(r);
        return "";
    }
    r->next += length;
    return arena_text(r->arena, r->next - length, length);
}

static const Mangled *standard_name(Reader *r, const char *text)
{
    const Mangled *std = make(r, (Mangled){MANGLED_NAME, .text = "std"});
    return text ? make(r, (Mangled){MANGLED_NAME, .text = text, .target = std}) : std;
}

/* <substitution> ::= S [<base 36>] _ | St | Sa | Sb | Ss | Si | So | Sd */
static const Mangled *read_substitution(Reader *r)
{
    static const struct {
        const char *code, *name;
        bool is_of_char;
    } abbreviations[] = {{"St", NULL, false},           {"Sa", "allocator", false},    {"Sb", "basic_string", false},
                         {"Ss", "basic_string", true},  {"Si", "basic_istream", true}, {"So", "basic_ostream", true},
                         {"Sd", "basic_iostream", true}};
    for (size_t i = 0; i < COUNT_OF(abbreviations); i++) {
        if (!accept(r, abbreviations[i].code))
            continue;
        Mangled instance = {MANGLED_INSTANCE, .target = standard_name(r, abbreviations[i].name)};
        const Mangled *character = make(r, (Mangled){MANGLED_SCALAR, .scalar = TYPE_CHAR});
        VEC_PUSH(r->arena, &instance.items, character);
        return abbreviations[i].is_of_char ? make(r, instance) : instance.target;
    }
    expect(r, "S");
    uint64_t index = 0;
    bool has_digits = !at(r, "_");
    for (; index < r->seen.count && (at_digit(r) || isupper((unsigned char)*r->next)); r->next++)
        index = index * 36 + (uint64_t)(at_digit(r) ? *r->next - '0' : *r->next - 'A' + 10);
    expect(r, "_");
    return index + has_digits < r->seen.count ? r->seen.items[index + has_digits] : fail(r);
}

/* <template-args> ::= I <template-arg>+ [Q <requires-clause>] E */
static const Mangled *read_instance(Reader *r, const Mangled *template)
{
    Mangled instance = {MANGLED_INSTANCE, .target = template};
    expect(r, "I");
    while (goes_on(r)) {
        bool is_constraint = accept(r, "Q");
        const Mangled *argument = nested(r, is_constraint ? read_expression : read_argument);
        if (!is_constraint)
            VEC_PUSH(r->arena, &instance.items, argument);
    }
    return make(r, instance);
}

/* OPERATOR_NONE if none stands here. */
static Operator read_operator(Reader *r, uint32_t *operand_count)
{
    static const char *const codes[OPERATOR_COUNT][2] = {
#define OPERATOR(name, spelling, binary_code, unary_code) [OPERATOR_##name] = {binary_code, unary_code},
#include "front/sema/operators.def"
#undef OPERATOR
    };
    for (Operator op = OPERATOR_NONE + 1; op < OPERATOR_COUNT; op++) {
        bool is_only_unary =
            op == OPERATOR_NOT || op == OPERATOR_COMPLEMENT || op == OPERATOR_INCREMENT || op == OPERATOR_DECREMENT;
        *operand_count = at(r, codes[op][0]) && !is_only_unary ? 2 : 1;
        if (accept(r, codes[op][0]) || accept(r, codes[op][1]))
            return op;
    }
    return OPERATOR_NONE;
}

static const Mangled *read_name(Reader *r, ThisQualifiers *this_qualifiers, bool stops_at_instance);

static bool at_parameter_declaration(const Reader *r)
{
    return r->next[0] == 'T' && r->next[1] && strchr("ykntp", r->next[1]);
}

/* Newer compilers say how a template parameter was declared: Ty | Tk <concept> | Tn <type> | Tt <these>* E | Tp <it> */
static const Mangled *read_parameter_declaration(Reader *r)
{
    if (accept(r, "Tk"))
        return read_name(r, &(ThisQualifiers){0}, false);
    if (accept(r, "Tn"))
        return nested(r, read_type);
    if (accept(r, "Tp"))
        return nested(r, read_parameter_declaration);
    if (accept(r, "Tt")) {
        while (goes_on(r))
            nested(r, accept(r, "Q") ? read_expression : read_parameter_declaration);
        return &other;
    }
    expect(r, "Ty");
    return &other;
}

/* <unqualified-name> ::= ([L] <source-name> | <operator> | <constructor> | <unnamed type> | <closure>) <abi-tag>* */
static const Mangled *read_unqualified(Reader *r, const Mangled *scope)
{
    Mangled name = {MANGLED_NAME, .target = scope};
    accept(r, "L");
    if (at_digit(r)) {
        name.text = read_identifier(r);
        /* clang's name for a closure or an unnamed type that no other file can see. */
        if (!strncmp(name.text, "$_", 2) || !strncmp(name.text, "._", 2))
            name.kind = MANGLED_LOCAL;
    } else if (accept(r, "Ul")) {
        while (goes_on(r))
            nested(r, at_parameter_declaration(r) ? read_parameter_declaration : read_type);
        read_ordinal(r);
        name.kind = MANGLED_LAMBDA;
    } else if (accept(r, "Ut")) {
        read_ordinal(r);
        name.kind = MANGLED_LOCAL;
    } else if (accept(r, "cv")) {
        name.owner = nested(r, read_type);
        name.kind = MANGLED_OTHER;
    } else if (accept(r, "li")) {
        name.text = arena_printf(r->arena, "operator\"\"%s", read_identifier(r));
    } else if (accept(r, "CI")) { /* an inherited constructor: a digit, and the base */
        r->next += at_digit(r);
        name.owner = nested(r, read_type);
        name.kind = MANGLED_OTHER;
    } else if (accept_any(r, "C1 C2 C3 C4 C5 D0 D1 D2 D4 D5")) {
        name.kind = MANGLED_OTHER;
    } else if (!(name.op = read_operator(r, &(uint32_t){0}))) {
        return fail(r);
    }
    while (accept(r, "B"))
        read_identifier(r);
    return make(r, name);
}

static unsigned read_qualifiers(Reader *r)
{
    unsigned qualifiers = accept(r, "r") ? QUALIFIER_RESTRICT : 0;
    qualifiers |= accept(r, "V") ? QUALIFIER_VOLATILE : 0;
    return qualifiers | (accept(r, "K") ? QUALIFIER_CONST : 0);
}

static const Mangled *read_template_parameter(Reader *r)
{
    expect(r, "T");
    if (accept(r, "L")) {
        read_ordinal(r);
        read_ordinal(r);
        return &other;
    }
    return make(r, (Mangled){MANGLED_PARAMETER, .number = read_ordinal(r)});
}

static const Mangled *read_decltype(Reader *r)
{
    nested(r, read_expression);
    expect(r, "E");
    return &other;
}

/* <nested-name> ::= N [<qualifiers>] [R | O] <component>+ E, where each prefix but the whole can be substituted. */
static const Mangled *read_nested_name(Reader *r, ThisQualifiers *this_qualifiers, bool stops_at_instance)
{
    this_qualifiers->qualifiers = read_qualifiers(r);
    if (accept(r, "R"))
        this_qualifiers->reference = REFERENCE_LVALUE;
    else if (accept(r, "O"))
        this_qualifiers->reference = REFERENCE_RVALUE;
    const Mangled *name = NULL;
    while (goes_on(r)) {
        if (!name && at(r, "S")) {
            name = read_substitution(r);
            continue;
        }
        if (name && accept(r, "M")) /* a closure in the initialiser of what came before */
            continue;
        if (name && at(r, "I"))
            name = read_instance(r, name);
        else if (at(r, "T"))
            name = read_template_parameter(r);
        else if (accept_any(r, "Dt DT"))
            name = read_decltype(r);
        else
            name = read_unqualified(r, name);
        if (stops_at_instance && name->kind == MANGLED_INSTANCE)
            break;
        if (!at(r, "E"))
            remember(r, name);
    }
    return name ? name : fail(r);
}

/* <local-name> ::= Z <function> E (s | [d <ordinal>] <name>) [_ <digit> | __ <number> _] */
static const Mangled *read_local_name(Reader *r)
{
    const Mangled *function = nested(r, read_encoding);
    expect(r, "E");
    if (accept(r, "d"))
        read_ordinal(r);
    const Mangled *inner = accept(r, "s") ? &other : read_name(r, &(ThisQualifiers){0}, false);
    if (accept(r, "__"))
        read_ordinal(r);
    else if (at(r, "_") && isdigit((unsigned char)r->next[1]))
        r->next += 2;
    return make(r, (Mangled){inner->kind == MANGLED_LAMBDA ? MANGLED_LAMBDA : MANGLED_LOCAL, .owner = function});
}

/* <name> ::= <nested-name> | <local-name> | ([St] <unqualified-name> | <substitution>) [<template-args>] */
static const Mangled *read_name(Reader *r, ThisQualifiers *this_qualifiers, bool stops_at_instance)
{
    if (accept(r, "N"))
        return read_nested_name(r, this_qualifiers, stops_at_instance);
    if (accept(r, "Z"))
        return nested(r, read_local_name);
    if (at(r, "S") && !at(r, "St"))
        return read_instance(r, read_substitution(r));
    const Mangled *name = read_unqualified(r, at(r, "St") ? read_substitution(r) : NULL);
    return at(r, "I") ? read_instance(r, remember(r, name)) : name;
}

/* Types. */

/* A lone `v` is no parameters, and a last `z` is `...`. */
static void read_parameters(Reader *r, Mangled *function)
{
    while (*r->next && !at(r, "E") && !at(r, "RE") && !at(r, "OE") && !at(r, "Q")) {
        if (accept(r, "z")) {
            function->is_variadic = true;
        } else if (!accept(r, "v")) {
            const Mangled *parameter = nested(r, read_type);
            VEC_PUSH(r->arena, &function->items, parameter);
        }
    }
}

/* <encoding> ::= <name> [[<result, of a template>] <parameters>] */
static const Mangled *read_encoding(Reader *r)
{
    ThisQualifiers this_qualifiers = {0};
    Mangled entity = {MANGLED_ENTITY, .target = read_name(r, &this_qualifiers, false)};
    if (at(r, "E"))
        return make(r, entity);
    Mangled function = {MANGLED_FUNCTION, .qualifiers = this_qualifiers.qualifiers,
                        .reference = this_qualifiers.reference};
    if (entity.target->kind == MANGLED_INSTANCE)
        function.target = nested(r, read_type);
    read_parameters(r, &function);
    if (accept(r, "Q"))
        nested(r, read_expression);
    entity.signature = make(r, function);
    return make(r, entity);
}

static bool at_function_type(const Reader *r)
{
    return at(r, "F") || at(r, "Do") || at(r, "DO");
}

/* <function-type> ::= [Do | DO <expression> E] F [Y] <result> <parameters> [R | O] E */
static const Mangled *read_function_type(Reader *r, unsigned qualifiers)
{
    Mangled function = {MANGLED_FUNCTION, .qualifiers = qualifiers, .is_noexcept = accept(r, "Do")};
    if (accept(r, "DO"))
        function.kind = read_decltype(r)->kind;
    expect(r, "F");
    accept(r, "Y");
    function.target = nested(r, read_type);
    read_parameters(r, &function);
    if (accept(r, "R"))
        function.reference = REFERENCE_LVALUE;
    else if (accept(r, "O"))
        function.reference = REFERENCE_RVALUE;
    expect(r, "E");
    return make(r, function);
}

/* <array-type> ::= A [<number> | <expression>] _ <type>. A vector has Dv in place of A. */
static const Mangled *read_array_type(Reader *r, MangledKind kind)
{
    Mangled array = {kind, .is_unbounded = at(r, "_")};
    if (at_digit(r)) {
        array.number = read_number(r);
    } else if (!array.is_unbounded) {
        nested(r, read_expression);
        array.kind = MANGLED_OTHER;
    }
    expect(r, "_");
    array.target = nested(r, read_type);
    return make(r, array);
}

/* NULL if none stands here. These are never substituted. */
static const Mangled *read_builtin_type(Reader *r)
{
    static const char *const codes[] = {
#define SCALAR(name, spelling, code, bytes) code,
#include "front/sema/scalars.def"
#undef SCALAR
    };
    for (size_t kind = 0; kind < COUNT_OF(codes); kind++)
        if (accept(r, codes[kind]))
            return make(r, (Mangled){MANGLED_SCALAR, .scalar = (TypeKind)kind});
    if (accept_any(r, "DF DB DU")) {
        read_number(r);
        r->next += *r->next != 0;
        return &other;
    }
    return accept(r, "z") || accept_any(r, "Da Dc Dd De Df Dh Du") ? &other : NULL;
}

/* Those with a part that must be read, though we have no such type: dependent ones, and a vendor's. */
static const Mangled *read_foreign_type(Reader *r)
{
    if (accept_any(r, "Dt DT")) {
        read_decltype(r);
    } else if (accept(r, "Dp") || accept(r, "G")) {
        nested(r, read_type);
    } else {
        bool is_qualifier = accept(r, "U");
        if (!is_qualifier)
            expect(r, "u");
        read_identifier(r);
        if (at(r, "I"))
            read_instance(r, &other);
        if (is_qualifier)
            nested(r, read_type);
    }
    return &other;
}

static const Mangled *read_compound_type(Reader *r)
{
    unsigned qualifiers = read_qualifiers(r);
    if (at_function_type(r))
        return read_function_type(r, qualifiers);
    if (qualifiers)
        return make(r, (Mangled){MANGLED_QUALIFIED, .qualifiers = qualifiers, .target = nested(r, read_type)});
    if (accept(r, "P"))
        return make(r, (Mangled){MANGLED_POINTER, .target = nested(r, read_type)});
    if (accept(r, "R"))
        return make(r, (Mangled){MANGLED_REFERENCE, .reference = REFERENCE_LVALUE, .target = nested(r, read_type)});
    if (accept(r, "O"))
        return make(r, (Mangled){MANGLED_REFERENCE, .reference = REFERENCE_RVALUE, .target = nested(r, read_type)});
    if (accept(r, "A"))
        return read_array_type(r, MANGLED_ARRAY);
    if (accept(r, "Dv"))
        return read_array_type(r, MANGLED_VECTOR);
    if (accept(r, "C"))
        return make(r, (Mangled){MANGLED_COMPLEX, .target = nested(r, read_type)});
    if (accept(r, "M")) {
        const Mangled *owner = nested(r, read_type);
        return make(r, (Mangled){MANGLED_MEMBER_POINTER, .owner = owner, .target = nested(r, read_type)});
    }
    if (!accept_any(r, "Ts Tu Te") && at(r, "T")) {
        const Mangled *parameter = read_template_parameter(r);
        return at(r, "I") ? read_instance(r, remember(r, parameter)) : parameter;
    }
    if (at_digit(r) || at(r, "N") || at(r, "Z") || at(r, "St") || at(r, "Ut") || at(r, "Ul"))
        return read_name(r, &(ThisQualifiers){0}, false);
    return read_foreign_type(r);
}

static const Mangled *read_type(Reader *r)
{
    const Mangled *type = read_builtin_type(r);
    if (type)
        return type;
    if (!at(r, "S") || at(r, "St"))
        return remember(r, read_compound_type(r));
    type = read_substitution(r);
    return at(r, "I") ? remember(r, read_instance(r, type)) : type;
}

/* Values. Of the expressions in a template's signature, only the types matter, for the substitutions that they add. */

static void append_digit(Mangled *value, unsigned base, unsigned digit)
{
    uint64_t low = (value->number & UINT32_MAX) * base + digit, middle = (value->number >> 32) * base + (low >> 32);
    value->number = middle << 32 | (low & UINT32_MAX);
    value->high_bits = value->high_bits * base + (middle >> 32);
}

/* <expr-primary> ::= L <type> [[n] <number> | <hexadecimal float>] E | L _Z <encoding> E */
static const Mangled *read_literal(Reader *r)
{
    if (accept(r, "_Z") || accept(r, "Z")) {
        const Mangled *entity = nested(r, read_encoding);
        expect(r, "E");
        return entity;
    }
    Mangled value = {MANGLED_NUMBER, .target = nested(r, read_type)};
    bool is_negative = accept(r, "n");
    bool is_floating = value.target->kind == MANGLED_SCALAR && type_is_floating(&(Type){.kind = value.target->scalar});
    while (goes_on(r)) {
        if (at_digit(r))
            append_digit(&value, is_floating ? 16 : 10, (unsigned)(*r->next - '0'));
        else if (is_floating && *r->next >= 'a' && *r->next <= 'f')
            append_digit(&value, 16, (unsigned)(*r->next - 'a' + 10));
        else
            value.kind = MANGLED_OTHER;
        r->next++;
    }
    if (is_negative) {
        value.high_bits = ~value.high_bits + !value.number;
        value.number = 0 - value.number;
    }
    return make(r, value);
}

/* <simple-id> ::= (<source-name> | on <operator> | dn <destroyed>) [<template-args>] */
static void read_simple_id(Reader *r)
{
    if (accept(r, "dn") && !at_digit(r)) {
        nested(r, read_type);
        return;
    }
    accept(r, "on");
    const Mangled *name = read_unqualified(r, NULL);
    if (at(r, "I"))
        read_instance(r, name);
}

/* After `sr`: <type> <id>, or <id>+ E <id>. */
static void read_qualified_id(Reader *r)
{
    if (at_digit(r) && r->lists_scopes)
        while (goes_on(r))
            read_simple_id(r);
    else
        nested(r, read_type);
    read_simple_id(r);
}

static void read_expressions_until(Reader *r, const char *end)
{
    while (!accept(r, end) && !r->has_failed)
        nested(r, read_expression);
}

/* Reads the operands that a pattern lists: `t`ype, `e`xpression, `o`perator, and `l`ist of expressions up to an E. */
static const Mangled *read_operands(Reader *r, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern == 'l')
            read_expressions_until(r, "E");
        else if (*pattern == 'o')
            read_operator(r, &(uint32_t){0});
        else
            nested(r, *pattern == 't' ? read_type : read_expression);
    }
    return &other;
}

/* cv <type> (<expression> | _ <expression>* E) */
static const Mangled *read_conversion(Reader *r)
{
    const Mangled *type = nested(r, read_type);
    if (accept(r, "_"))
        return read_operands(r, "l");
    return make(r, (Mangled){MANGLED_CAST, .owner = type, .target = nested(r, read_expression)});
}

/* tl <type> <expression>* E */
static const Mangled *read_braced(Reader *r)
{
    Mangled braced = {MANGLED_BRACED, .owner = nested(r, read_type)};
    while (goes_on(r)) {
        const Mangled *element = nested(r, read_expression);
        VEC_PUSH(r->arena, &braced.items, element);
    }
    return make(r, braced);
}

/* di <source-name> <expression> */
static const Mangled *read_designated(Reader *r)
{
    const char *name = read_identifier(r);
    return make(r, (Mangled){MANGLED_DESIGNATED, .text = name, .target = nested(r, read_expression)});
}

/* so <type> <expression> [<offset>] ... E. The address of an array's start is given as that of the array. */
static const Mangled *read_subobject(Reader *r)
{
    nested(r, read_type);
    const Mangled *whole = nested(r, read_expression);
    bool is_start = at(r, "E");
    while (goes_on(r))
        r->next++;
    return is_start ? whole : &other;
}

/* fp [<qualifiers>] <ordinal> | fL <level> p [<qualifiers>] <ordinal> | fpT */
static const Mangled *read_function_parameter(Reader *r)
{
    read_number(r);
    accept(r, "p");
    read_qualifiers(r);
    if (!accept(r, "T"))
        read_ordinal(r);
    return &other;
}

static const Mangled *read_operation(Reader *r)
{
    static const char *const forms[][2] = {
        {"cl il", "l"},

        {"sc dc cc rc", "te"}, {"st at ti", "t"}, {"qu dX", "eee"}, {"fl fr", "oe"},
        {"dt pt dx", "ee"},    {"fL fR", "oee"},  {"tr", ""},       {"sz az te nx sp sZ tw dl da gs", "e"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (accept_any(r, forms[i][0]))
            return read_operands(r, forms[i][1]);
    if (accept_any(r, "nw na")) {
        read_expressions_until(r, "_");
        nested(r, read_type);
        return read_operands(r, accept(r, "pi") || at(r, "E") ? "l" : "e");
    }
    uint32_t operand_count;
    Operator op = read_operator(r, &operand_count);
    if (op == OPERATOR_INCREMENT || op == OPERATOR_DECREMENT)
        accept(r, "_");
    return op ? read_operands(r, operand_count == 1 ? "e" : "ee") : fail(r);
}

static const Mangled *read_expression(Reader *r)
{
    if (accept(r, "L"))
        return read_literal(r);
    if (accept(r, "ad"))
        return make(r, (Mangled){MANGLED_ADDRESS, .target = nested(r, read_expression)});
    if (accept(r, "cv"))
        return read_conversion(r);
    if (accept(r, "tl"))
        return read_braced(r);
    if (accept(r, "di"))
        return read_designated(r);
    if (accept(r, "so"))
        return read_subobject(r);
    if (at(r, "T"))
        return read_template_parameter(r);
    if (accept(r, "fp") || (at(r, "fL") && isdigit((unsigned char)r->next[2]) && accept(r, "fL")))
        return read_function_parameter(r);
    if (accept(r, "sr")) {
        read_qualified_id(r);
    } else if (at_digit(r) || at(r, "on") || at(r, "dn")) {
        read_simple_id(r);
    } else if (accept(r, "sP") || (accept(r, "u") && read_identifier(r))) {
        while (goes_on(r))
            nested(r, read_argument);
    } else {
        return read_operation(r);
    }
    return &other;
}

/* <template-arg> ::= [<how it was declared>] (<type> | X <expression> E | <expr-primary> | J <template-arg>* E) */
static const Mangled *read_argument(Reader *r)
{
    while (at_parameter_declaration(r))
        nested(r, read_parameter_declaration);
    if (accept(r, "L"))
        return read_literal(r);
    if (accept(r, "X")) {
        const Mangled *value = nested(r, read_expression);
        expect(r, "E");
        return value;
    }
    if (!accept(r, "J") && !accept(r, "I"))
        return read_type(r);
    Mangled pack = {.kind = MANGLED_PACK};
    while (goes_on(r)) {
        const Mangled *element = nested(r, read_argument);
        VEC_PUSH(r->arena, &pack.items, element);
    }
    return make(r, pack);
}

const Mangled *demangle_name(Arena *arena, const char *symbol)
{
    for (int lists_scopes = 1; lists_scopes >= 0; lists_scopes--) {
        Reader r = {.arena = arena, .next = symbol, .lists_scopes = lists_scopes};
        if (!accept(&r, "_Z"))
            return make(&r, (Mangled){MANGLED_NAME, .text = symbol});
        const Mangled *name = read_name(&r, &(ThisQualifiers){0}, true);
        if (!r.has_failed)
            return name;
    }
    return NULL;
}

const char *mangled_name_text(Arena *arena, const Mangled *name)
{
    const char *text = NULL;
    for (; name; name = name->target) {
        if (name->kind != MANGLED_NAME || (name->text && !strcmp(name->text, MANGLED_UNNAMED_NAMESPACE)))
            continue;
        const char *own = name->text ? name->text : arena_printf(arena, "operator%s", operator_spelling(name->op));
        text = text ? arena_printf(arena, "%s::%s", own, text) : own;
    }
    return text ? text : "";
}

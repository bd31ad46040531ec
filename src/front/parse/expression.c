/* Expressions, from the comma operator down to the unary ones. */
#include "front/parse/parser.h"

static int precedence_of(Operator op)
{
    static const uint8_t precedences[OPERATOR_COUNT] = {
        [OPERATOR_LOGICAL_OR] = 1, [OPERATOR_LOGICAL_AND] = 2,   [OPERATOR_OR] = 3,
        [OPERATOR_XOR] = 4,        [OPERATOR_AND] = 5,           [OPERATOR_EQUAL] = 6,
        [OPERATOR_NOT_EQUAL] = 6,  [OPERATOR_LESS] = 7,          [OPERATOR_GREATER] = 7,
        [OPERATOR_LESS_EQUAL] = 7, [OPERATOR_GREATER_EQUAL] = 7, [OPERATOR_THREE_WAY] = 8,
        [OPERATOR_SHIFT_LEFT] = 9, [OPERATOR_SHIFT_RIGHT] = 9,   [OPERATOR_PLUS] = 10,
        [OPERATOR_MINUS] = 10,     [OPERATOR_STAR] = 11,         [OPERATOR_DIVIDE] = 11,
        [OPERATOR_REMAINDER] = 11, [OPERATOR_DOT_STAR] = 12,     [OPERATOR_ARROW_STAR] = 12,
    };
    return precedences[op];
}

static Operator peek_binary_operator(const Sema *s)
{
    return at(s, TOKEN_GREATER) && peek(s)->flags & TOKEN_GLUED ? OPERATOR_SHIFT_RIGHT : binary_operator(ahead(s, 0));
}

Operator parse_binary_operator(Sema *s)
{
    Operator op = peek_binary_operator(s);
    s->context.position += op == OPERATOR_SHIFT_RIGHT ? 2 : op != OPERATOR_NONE;
    return op;
}

Expr *parse_unevaluated(Sema *s, Expr *(*rule)(Sema *))
{
    bool was_unevaluated = s->context.is_unevaluated;
    s->context.is_unevaluated = true;
    Expr *expr = rule(s);
    s->context.is_unevaluated = was_unevaluated;
    return expr;
}

void end_fixed_type(Sema *s, unsigned outer)
{
    s->context.mentions = outer | (s->context.mentions ? MENTIONS_DEPENDENT_VALUE : 0);
}

static bool skip_empty_expansion(Sema *s)
{
    uint32_t start = s->context.position;
    skip_initializer(s, false);
    uint32_t end = s->context.position;
    s->context.position = start;
    if (end == start || kind_at(s, end - 1) != TOKEN_ELLIPSIS || !mentions_empty_pack(s, end - 1))
        return false;
    s->context.position = end;
    return true;
}

static void parse_list_element(Sema *s, ExprVec *list)
{
    if (s->context.scope->has_packs && skip_empty_expansion(s))
        return;
    for (Element e = element_begin(s); element_next(s, &e);) {
        Expr *element = parse_initializer_clause(s);
        if (!element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)))
            continue;
        if (e.is_expansion)
            element = node_dependent(s, (Dependent){.form = DEPENDENT_EXPANSION}, OPERATOR_NONE,
                                     expr_list(s, 1, element, NULL, NULL), element->loc);
        PUSH(s, list, element);
    }
}

ExprVec parse_arguments(Sema *s)
{
    ExprVec arguments = {0};
    bool saved = open_bracket(s, TOKEN_LPAREN);
    if (!at(s, TOKEN_RPAREN)) {
        do
            parse_list_element(s, &arguments);
        while (consume(s, TOKEN_COMMA));
    }
    close_bracket(s, TOKEN_RPAREN, saved);
    return arguments;
}

/* A file that `xxd -i` has made into a table has millions of elements, and only 256 different ones. So past the start
 * of a list, equal short numbers share a node. */
static void parse_table_element(Sema *s, ExprVec *list, Map *numbers)
{
    enum { ORDINARY_LIST = 4096, SHORT_NUMBER = 4 };
    const Name *spelling = peek(s)->name;
    if (list->count < ORDINARY_LIST || !at(s, TOKEN_NUMBER) || spelling->length > SHORT_NUMBER ||
        ahead(s, 1) != TOKEN_COMMA) {
        parse_list_element(s, list);
        return;
    }
    void **node = map_slot(s->arena, numbers, spelling->id);
    if (*node)
        advance(s);
    else
        *node = parse_literal(s);
    PUSH(s, list, *node);
}

Expr *parse_braced(Sema *s)
{
    SourceLoc loc = current_loc(s);
    ExprVec elements = {0};
    VEC(const Name *) designators = {0};
    Map numbers = {0};
    enter_nested(s);
    bool saved = open_bracket(s, TOKEN_LBRACE);
    while (!at(s, TOKEN_RBRACE)) {
        /* `.x = 1`, or in GNU's older way `x: 1` */
        bool has_colon = at(s, TOKEN_IDENTIFIER) && ahead(s, 1) == TOKEN_COLON;
        if (has_colon || consume(s, TOKEN_DOT)) {
            const Name *name = expect(s, TOKEN_IDENTIFIER)->name;
            while (designators.count < elements.count)
                PUSH(s, &designators, NULL);
            PUSH(s, &designators, name);
            if (!at(s, TOKEN_LBRACE))
                expect(s, has_colon ? TOKEN_COLON : TOKEN_ASSIGN);
        }
        parse_table_element(s, &elements, &numbers);
        if (!consume(s, TOKEN_COMMA))
            break;
    }
    close_bracket(s, TOKEN_RBRACE, saved);
    leave_nested(s);
    while (designators.count && designators.count < elements.count)
        PUSH(s, &designators, NULL);
    Expr *list = node_list(s, EXPR_BRACED, basic_type(s, TYPE_UNKNOWN), elements, loc);
    list->as.designators = designators.items;
    return list;
}

Expr *parse_initializer_clause(Sema *s)
{
    return at(s, TOKEN_LBRACE) ? parse_braced(s) : parse_assignment(s);
}

/* `(type)`, or NULL without moving. */
static Type *try_parenthesized_type(Sema *s)
{
    if (!at(s, TOKEN_LPAREN))
        return NULL;
    bool saved = open_bracket(s, TOKEN_LPAREN);
    Type *type = try_type_id(s, false);
    if (type) {
        close_bracket(s, TOKEN_RPAREN, saved);
    } else {
        s->context.position--;
        s->context.greater_closes = saved;
    }
    return type;
}

static Expr *parse_unary(Sema *s);

static Expr *parse_pack_size(Sema *s, SourceLoc loc)
{
    expect(s, TOKEN_LPAREN);
    const Token *name = expect(s, TOKEN_IDENTIFIER);
    Found found = lookup_unqualified(s, name->name, LOOKUP_ANY);
    expect(s, TOKEN_RPAREN);
    if (!found.count || found.items[0]->decl->kind != DECL_PACK)
        sema_fail(s, name->loc, "'%s' is not a parameter pack", name->name->text);
    s->context.mentions |= MENTIONS_DEPENDENT_VALUE;
    return pack_size(s, (Pack *)found.items[0]->decl, loc);
}

static Expr *parse_size_query(Sema *s)
{
    const Token *keyword = advance(s);
    if (keyword->kind == TOKEN_KW_SIZEOF && consume(s, TOKEN_ELLIPSIS))
        return parse_pack_size(s, keyword->loc);
    if (keyword->kind != TOKEN_KW_SIZEOF && consume(s, TOKEN_LPAREN)) {
        Expr *alignment = try_alias_alignment(s);
        if (alignment && consume(s, TOKEN_RPAREN))
            return alignment;
        s->context.position--;
    }
    Type *type = try_parenthesized_type(s);
    Expr *operand = type ? NULL : parse_unevaluated(s, parse_unary);
    return (keyword->kind == TOKEN_KW_SIZEOF ? expr_sizeof : expr_alignof)(s, type, operand, keyword->loc);
}

static Expr *parse_new(Sema *s, SourceLoc loc, bool is_global)
{
    ExprVec placement = {0};
    Expr *count = NULL;
    Type *type = try_parenthesized_type(s);
    if (!type && at(s, TOKEN_LPAREN)) {
        placement = parse_arguments(s);
        type = try_parenthesized_type(s);
    }
    if (!type) {
        type = parse_pointers(s, parse_typed_specifiers(s).type);
        if (at(s, TOKEN_LBRACKET) && ahead(s, 1) != TOKEN_RBRACKET) {
            bool saved = open_bracket(s, TOKEN_LBRACKET);
            count = parse_expression(s);
            close_bracket(s, TOKEN_RBRACKET, saved);
        }
        type = parse_array_suffixes(s, type);
    }
    Initializer initializer = at(s, TOKEN_ASSIGN) ? (Initializer){INIT_DEFAULT, {0}} : parse_initializer(s);
    s->context.uses_global_allocator = is_global;
    return expr_new(s, type, count, placement, initializer, loc);
}

static Expr *parse_allocation(Sema *s)
{
    bool is_global = consume(s, TOKEN_SCOPE);
    const Token *keyword = advance(s);
    if (keyword->kind == TOKEN_KW_NEW)
        return parse_new(s, keyword->loc, is_global);
    bool is_array = at(s, TOKEN_LBRACKET) && ahead(s, 1) == TOKEN_RBRACKET;
    s->context.position += is_array ? 2 : 0;
    Expr *pointer = parse_cast(s);
    s->context.uses_global_allocator = is_global;
    return expr_delete(s, pointer, is_array, keyword->loc);
}

/* `&Class::field`, or NULL without moving. */
static Expr *try_field_pointer(Sema *s)
{
    uint32_t end;
    if (!at_name(s) || (ahead(s, 1) != TOKEN_SCOPE && ahead(s, 1) != TOKEN_LESS && at(s, TOKEN_IDENTIFIER)))
        return NULL;
    Id id = peek_id(s, ID_EXPRESSION, &end);
    TokenKind next = kind_at(s, end);
    if (!id.qualifier_type || !id.decl || id.decl->kind != DECL_FIELD || next == TOKEN_LBRACKET || next == TOKEN_DOT ||
        next == TOKEN_ARROW || next == TOKEN_LPAREN)
        return NULL;
    id = parse_id(s, ID_EXPRESSION);
    check_access_in(s, id.found.items[0], id.qualifier_type, id.loc);
    /* Fails if the class has the field twice. */
    if (id.qualifier_type->class && !decl_class(id.decl)->is_anonymous)
        class_path(s, id.qualifier_type->class, decl_class(id.decl), false, id.loc);
    return expr_member_pointer(s, id.decl, id.loc);
}

static Operator unary_operator(TokenKind kind)
{
    switch (kind) {
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_STAR:
    case TOKEN_AMP: return binary_operator(kind);
    case TOKEN_BANG: return OPERATOR_NOT;
    case TOKEN_TILDE: return OPERATOR_COMPLEMENT;
    case TOKEN_PLUS_PLUS: return OPERATOR_INCREMENT;
    case TOKEN_MINUS_MINUS: return OPERATOR_DECREMENT;
    default: return OPERATOR_NONE;
    }
}

/* As in C, a compound literal has an address. A temporary that needs no destructor lasts as long as its function. */
static Expr *parse_addressed_literal(Sema *s)
{
    Expr *value = parse_cast(s);
    if (value->is_dependent || value->category == LVALUE || expr_bit_field(value))
        return value;
    Expr *place = to_glvalue(s, value);
    const Expr *whole = enclosing_object(place);
    if (whole->kind != EXPR_TEMPORARY || whole->as.temporary.destructor)
        return value;
    return node_cast(s, CAST_NOOP, type_reference(s->types, place->type, REFERENCE_LVALUE), place);
}

static Expr *parse_noexcept(Sema *s)
{
    SourceLoc loc = advance(s)->loc;
    bool saved = open_bracket(s, TOKEN_LPAREN);
    Expr *operand = parse_unevaluated(s, parse_expression);
    close_bracket(s, TOKEN_RPAREN, saved);
    return expr_noexcept(s, operand, loc);
}

static Expr *parse_unary(Sema *s)
{
    Operator op = unary_operator(ahead(s, 0));
    if (op) {
        SourceLoc loc = advance(s)->loc;
        if (op == OPERATOR_AND && at(s, TOKEN_LPAREN) && kind_at(s, step_over(s, s->context.position)) == TOKEN_LBRACE)
            return expr_unary(s, op, parse_addressed_literal(s), loc);
        Expr *member = op == OPERATOR_AND ? try_field_pointer(s) : NULL;
        return member ? member : expr_unary(s, op, parse_cast(s), loc);
    }
    switch (ahead(s, 0)) {
    case TOKEN_KW_SIZEOF:
    case TOKEN_KW_ALIGNOF: {
        enter_nested(s);
        unsigned outer = mentions_begin(s);
        Expr *size = parse_size_query(s);
        end_fixed_type(s, outer);
        leave_nested(s);
        return size;
    }
    case TOKEN_KW_REAL:
    case TOKEN_KW_IMAG: {
        bool is_imaginary = advance(s)->kind == TOKEN_KW_IMAG;
        return complex_part(s, parse_cast(s), is_imaginary);
    }
    case TOKEN_KW_NOEXCEPT: return parse_noexcept(s);
    case TOKEN_KW_NEW:
    case TOKEN_KW_DELETE: return parse_allocation(s);
    case TOKEN_KW_EXTENSION: advance(s); return parse_cast(s);
    case TOKEN_SCOPE: return at_name(s) ? parse_postfix(s) : parse_allocation(s);
    default: return parse_postfix(s);
    }
}

static Expr *parse_cast_operand(Sema *s, Type *type, SourceLoc loc)
{
    unsigned of_type = mentions_begin(s);
    Expr *cast = expr_cast(s, CAST_STYLE_C, type, parse_cast(s), loc);
    end_fixed_type(s, of_type);
    return cast;
}

Expr *parse_cast(Sema *s)
{
    enter_nested(s);
    unsigned outer = mentions_begin(s);
    SourceLoc loc = current_loc(s);
    Type *type = try_parenthesized_type(s);
    Expr *expr;
    if (!type)
        expr = parse_unary(s);
    else if (at(s, TOKEN_LBRACE))
        expr = parse_postfix_operators(s, expr_construct(s, type, parse_initializer(s), loc));
    else
        expr = parse_cast_operand(s, type, loc);
    mentions_end(s, outer);
    leave_nested(s);
    return expr;
}

static Expr *parse_binary(Sema *s, int lowest)
{
    unsigned outer = mentions_begin(s);
    Expr *left = parse_cast(s);
    for (uint32_t length = 0;; length++) {
        Operator op = peek_binary_operator(s);
        if (precedence_of(op) < lowest || (at(s, TOKEN_GREATER) && (s->context.greater_closes || at_launch_end(s)))) {
            mentions_end(s, outer);
            return left;
        }
        if (length == MAX_OPERATOR_CHAIN)
            sema_fail(s, current_loc(s), "an expression has at most %d operators in a row", MAX_OPERATOR_CHAIN);
        SourceLoc loc = current_loc(s);
        parse_binary_operator(s);
        left = expr_binary(s, op, left, parse_binary(s, precedence_of(op) + 1), loc);
    }
}

Expr *parse_constraint_operand(Sema *s)
{
    return parse_binary(s, precedence_of(OPERATOR_OR));
}

Expr *parse_conditional(Sema *s)
{
    Expr *condition = parse_binary(s, 1);
    if (!at(s, TOKEN_QUESTION))
        return condition;
    SourceLoc loc = current_loc(s);
    enter_nested(s);
    bool saved = open_bracket(s, TOKEN_QUESTION);
    /* GNU's `a ?: b` */
    Expr *shared = at(s, TOKEN_COLON) && !condition->is_dependent ? to_prvalue(s, condition) : NULL;
    if (shared && !type_is_scalar(shared->type))
        fail_expected(s, "an expression");
    Expr *a = shared ? node_bound(s, shared) : parse_expression(s);
    close_bracket(s, TOKEN_COLON, saved);
    Expr *result = expr_conditional(s, shared ? a : condition, a, parse_assignment(s), loc);
    leave_nested(s);
    return shared ? node_bind(s, shared, result) : result;
}

/* A constexpr host function throws to say that its arguments are wrong. Device code then traps, so what is thrown and
 * what would catch it are of no use. */
void require_trapping_exceptions(Sema *s, SourceLoc loc)
{
    const Function *function = s->context.function;
    if (!s->context.is_unevaluated && function && !function->source->is_in_standard &&
        !(function->is_constexpr && function->targets & TARGET_HOST && !decl_is_lambda(&function->decl)))
        sema_refuse(s, loc, "exceptions are");
}

static Expr *parse_throw(Sema *s)
{
    SourceLoc loc = advance(s)->loc;
    require_trapping_exceptions(s, loc);
    for (uint32_t choices = 0; !at(s, TOKEN_COMMA) && !at(s, TOKEN_SEMICOLON) && !ends_group(ahead(s, 0)); skip(s)) {
        choices += at(s, TOKEN_QUESTION);
        if (at(s, TOKEN_COLON) && !choices--)
            break;
    }
    return expr_throw(s, loc);
}

Expr *parse_assignment(Sema *s)
{
    if (at(s, TOKEN_KW_THROW))
        return parse_throw(s);
    unsigned outer = mentions_begin(s);
    Expr *expr = parse_conditional(s);
    Operator op = binary_operator(ahead(s, 0));
    if (op >= OPERATOR_PLUS_ASSIGN && op <= OPERATOR_ASSIGN) {
        SourceLoc loc = advance(s)->loc;
        enter_nested(s);
        Expr *right = parse_initializer_clause(s);
        leave_nested(s);
        expr = expr_binary(s, op, expr, right, loc);
    }
    mentions_end(s, outer);
    return expr;
}

Expr *parse_expression(Sema *s)
{
    Expr *expr = parse_assignment(s);
    for (uint32_t length = 0; at(s, TOKEN_COMMA); length++) {
        SourceLoc loc = advance(s)->loc;
        if (length == MAX_OPERATOR_CHAIN)
            sema_fail(s, loc, "an expression has at most %d operators in a row", MAX_OPERATOR_CHAIN);
        expr = expr_binary(s, OPERATOR_COMMA, expr, parse_assignment(s), loc);
    }
    return expr;
}

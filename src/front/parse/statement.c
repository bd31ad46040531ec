/* Statements and function bodies. After an error, reading goes on with the next statement. */
#include "front/parse/parser.h"

typedef struct {
    Stmt *stmt;
    SourceLoc first_use;
    bool is_defined;
} Label;

typedef struct {
    Map by_name;
    VEC(Label *) all;
} Labels;

/* Where the jumps in a statement lead. */
struct Body {
    Labels *labels;
    Stmt *loop, *breakable, *selection;
    Map *cases;
    uint32_t loop_depth;
};

static void parse_statement(Sema *s, StmtVec *out);

static void emit(Sema *s, StmtVec *out, Stmt *stmt)
{
    PUSH(s, out, stmt);
}

static void parse_statement_action(Sema *s, void *out)
{
    parse_statement(s, out);
}

static void parse_and_recover(Sema *s, StmtVec *out)
{
    uint32_t start = s->context.position;
    Problem *problem = sema_try(s, parse_statement_action, out);
    if (!problem)
        return;
    uint32_t end = MAX(after_statement(s, start), start + 1);
    problem_append(s, &s->context.function->decl.problem, problem);
    if (!is_statement_keyword(ahead(s, 0)))
        set_aside_locals(s, start, end, problem);
    s->context.position = MIN(end, s->token_count - 1);
}

static void parse_statements(Sema *s, StmtVec *out)
{
    uint32_t end = step_over(s, s->context.position);
    expect(s, TOKEN_LBRACE);
    while (s->context.position + 1 < end && !at(s, TOKEN_END))
        parse_and_recover(s, out);
    s->context.position = end;
}

/* A block, or a single statement, in a scope of its own. */
static Stmt *parse_block(Sema *s)
{
    Stmt *block = stmt_new(s, STMT_BLOCK, current_loc(s));
    scope_push(s, SCOPE_BLOCK);
    if (at(s, TOKEN_LBRACE))
        parse_statements(s, &block->statements);
    else
        parse_statement(s, &block->statements);
    scope_pop(s);
    return block;
}

static Stmt *parse_body_of(Sema *s, Stmt *stmt)
{
    Body *outer = s->context.body, inner = *outer;
    Map cases = {0};
    inner.breakable = stmt;
    if (stmt->kind == STMT_LOOP)
        inner.loop = stmt, inner.loop_depth++;
    else
        inner.selection = stmt, inner.cases = &cases;
    sema_check_limit(s, stmt->loc, inner.loop_depth, MAX_LOOP_NESTING, "loops are nested too deeply");
    s->context.body = &inner;
    Stmt *body = parse_block(s);
    s->context.body = outer;
    return body;
}

static Expr *parse_condition(Sema *s, StmtVec *out)
{
    if (!starts_declaration(s))
        return parse_expression(s);
    NameTokens names = {0};
    Variable *variable = parse_local_head(s, &names);
    if (!at(s, TOKEN_ASSIGN) && !at(s, TOKEN_LBRACE))
        fail_expected(s, "an initialiser");
    finish_local(s, variable, parse_initializer(s), names, out);
    return expr_variable(s, variable, variable->decl.loc);
}

static void parse_simple_statement(Sema *s, StmtVec *out)
{
    if (consume(s, TOKEN_SEMICOLON))
        return;
    if (starts_declaration(s)) {
        parse_declaration(s, ACCESS_PUBLIC, out);
        return;
    }
    Expr *expr = to_discarded(s, parse_expression(s));
    expect(s, TOKEN_SEMICOLON);
    emit(s, out, stmt_with(s, STMT_EXPRESSION, expr));
}

static bool has_semicolon_ahead(const Sema *s)
{
    uint32_t position = s->context.position;
    while (kind_at(s, position) != TOKEN_SEMICOLON && !ends_group(kind_at(s, position)))
        position = step_over(s, position);
    return kind_at(s, position) == TOKEN_SEMICOLON;
}

/* `(init; condition)` */
static Expr *parse_selection_head(Sema *s, bool is_constant, StmtVec *out)
{
    expect(s, TOKEN_LPAREN);
    if (has_semicolon_ahead(s))
        parse_simple_statement(s, out);
    Expr *condition =
        is_constant && !starts_declaration(s) ? parse_unevaluated(s, parse_expression) : parse_condition(s, out);
    expect(s, TOKEN_RPAREN);
    return condition;
}

static void parse_branch_if(Sema *s, bool is_taken, StmtVec *out)
{
    if (is_taken)
        emit(s, out, parse_block(s));
    else
        s->context.position = after_statement(s, s->context.position);
}

static void parse_if(Sema *s, SourceLoc loc, StmtVec *out)
{
    if (consume(s, TOKEN_KW_CONSTEXPR)) {
        bool holds = constant_condition(s, parse_selection_head(s, true, out));
        parse_branch_if(s, holds, out);
        if (consume(s, TOKEN_KW_ELSE))
            parse_branch_if(s, !holds, out);
        return;
    }
    Stmt *stmt = stmt_new(s, STMT_IF, loc);
    stmt->expression = to_bool(s, parse_selection_head(s, false, out));
    stmt->body = parse_block(s);
    if (consume(s, TOKEN_KW_ELSE))
        stmt->as.otherwise = parse_block(s);
    emit(s, out, stmt);
}

static void parse_switch(Sema *s, SourceLoc loc, StmtVec *out)
{
    Stmt *stmt = stmt_new(s, STMT_SWITCH, loc);
    Expr *value = to_integral(s, parse_selection_head(s, false, out));
    stmt->expression = to_arithmetic(s, value, promoted_type(s, value->type));
    stmt->body = parse_body_of(s, stmt);
    emit(s, out, stmt);
}

static Stmt *jump_to(Sema *s, StmtKind kind, Stmt *target, SourceLoc loc)
{
    Stmt *jump = stmt_new(s, kind, loc);
    jump->as.target = target;
    return jump;
}

/* A condition that declares a variable moves into the body, where the variable is made anew each time. */
static void parse_loop_condition(Sema *s, Stmt *loop, StmtVec *prologue)
{
    Expr *condition = to_bool(s, parse_condition(s, prologue));
    if (!prologue->count) {
        loop->expression = condition;
        return;
    }
    Stmt *exit = stmt_with(s, STMT_IF, expr_unary(s, OPERATOR_NOT, condition, condition->loc));
    exit->body = jump_to(s, STMT_BREAK, loop, condition->loc);
    emit(s, prologue, exit);
}

static void parse_loop_body(Sema *s, Stmt *loop, StmtVec prologue)
{
    loop->body = parse_body_of(s, loop);
    if (!prologue.count)
        return;
    emit(s, &prologue, loop->body);
    loop->body = stmt_new(s, STMT_BLOCK, loop->loc);
    loop->body->statements = prologue;
}

static uint32_t find_range_colon(const Sema *s)
{
    uint32_t position = s->context.position;
    while (kind_at(s, position) != TOKEN_COLON && !ends_group(kind_at(s, position)))
        position = step_over(s, position);
    return position;
}

/* The range is read first, since the variable before the colon is not in scope there. */
static void parse_range_head(Sema *s, Stmt *loop, StmtVec *prologue, StmtVec *out)
{
    uint32_t start = s->context.position;
    s->context.position = find_range_colon(s);
    if (!consume(s, TOKEN_COLON))
        fail_expected(s, "';'");
    Range range = check_range(s, at(s, TOKEN_LBRACE) ? parse_braced(s) : parse_expression(s), out);
    uint32_t end = s->context.position;
    s->context.position = start;
    NameTokens names = {0};
    Variable *variable = parse_local_head(s, &names);
    expect(s, TOKEN_COLON);
    finish_local(s, variable, (Initializer){INIT_COPY, expr_list(s, 1, range.element, NULL, NULL)}, names, prologue);
    s->context.position = end;
    loop->expression = range.condition;
    loop->as.loop.step = range.step;
}

static void parse_for_head(Sema *s, Stmt *loop, StmtVec *prologue, StmtVec *out)
{
    if (has_semicolon_ahead(s))
        parse_simple_statement(s, out);
    if (!has_semicolon_ahead(s)) {
        parse_range_head(s, loop, prologue, out);
        return;
    }
    if (!at(s, TOKEN_SEMICOLON))
        parse_loop_condition(s, loop, prologue);
    expect(s, TOKEN_SEMICOLON);
    if (!at(s, TOKEN_RPAREN))
        loop->as.loop.step = to_discarded(s, parse_expression(s));
}

static void parse_loop(Sema *s, const Token *keyword, int32_t unroll, StmtVec *out)
{
    Stmt *loop = stmt_new(s, STMT_LOOP, keyword->loc);
    StmtVec prologue = {0};
    loop->as.loop.unroll = unroll;
    if (keyword->kind == TOKEN_KW_DO) {
        loop->as.loop.tests_last = true;
        loop->body = parse_body_of(s, loop);
        expect(s, TOKEN_KW_WHILE);
        expect(s, TOKEN_LPAREN);
        loop->expression = to_bool(s, parse_expression(s));
        expect(s, TOKEN_RPAREN);
        expect(s, TOKEN_SEMICOLON);
    } else {
        expect(s, TOKEN_LPAREN);
        if (keyword->kind == TOKEN_KW_FOR)
            parse_for_head(s, loop, &prologue, out);
        else
            parse_loop_condition(s, loop, &prologue);
        expect(s, TOKEN_RPAREN);
        parse_loop_body(s, loop, prologue);
    }
    emit(s, out, loop);
}

/* These have a scope for what their heads declare. */
static void parse_compound(Sema *s, int32_t unroll, StmtVec *out)
{
    const Token *keyword = advance(s);
    Stmt *block = stmt_new(s, STMT_BLOCK, keyword->loc);
    scope_push(s, SCOPE_BLOCK);
    if (keyword->kind == TOKEN_KW_IF)
        parse_if(s, keyword->loc, &block->statements);
    else if (keyword->kind == TOKEN_KW_SWITCH)
        parse_switch(s, keyword->loc, &block->statements);
    else
        parse_loop(s, keyword, unroll, &block->statements);
    scope_pop(s);
    bool is_alone = block->statements.count == 1 && block->statements.items[0]->kind != STMT_DECLARE;
    emit(s, out, is_alone ? block->statements.items[0] : block);
}

static int32_t parse_unroll_pragma(Sema *s)
{
    uint32_t end = step_over(s, s->context.position);
    advance(s);
    bool has_count = !at(s, TOKEN_PRAGMA_END) && !at(s, TOKEN_SEMICOLON);
    int64_t count = has_count ? constant_integer(s, parse_unevaluated(s, parse_conditional)) : 0;
    s->context.position = end;
    return !has_count ? UNROLL_FULLY : count <= 0 ? UNROLL_DEFAULT : (int32_t)MIN(count, INT32_MAX);
}

static Label *label_named(Sema *s, const Token *name)
{
    Labels *labels = s->context.body->labels;
    Label *label = map_get(&labels->by_name, name->name->id);
    if (!label) {
        label = NEW(s, Label);
        *label = (Label){stmt_new(s, STMT_LABEL, name->loc), name->loc, false};
        label->stmt->as.name = name->name;
        *map_slot(s->arena, &labels->by_name, name->name->id) = label;
        PUSH(s, &labels->all, label);
    }
    return label;
}

static void add_case(Sema *s, Stmt *stmt, StmtVec *out)
{
    const Body *body = s->context.body;
    const Stmt *earlier = NULL;
    if (stmt->expression) {
        void **slot = map_slot(s->arena, body->cases, stmt->expression->as.integer);
        earlier = *slot;
        *slot = stmt;
    }
    for (uint32_t i = 0; !stmt->expression && i < body->selection->statements.count; i++)
        earlier = body->selection->statements.items[i]->expression ? earlier : body->selection->statements.items[i];
    if (earlier) {
        Problem *problem = problem_new(s, stmt->loc, "the switch already has this case");
        problem_note(s, problem, earlier->loc, "this is the earlier one");
        problem_raise(s, problem);
    }
    emit(s, &body->selection->statements, stmt);
    sema_check_limit(s, stmt->loc, body->selection->statements.count, MAX_CASES, "the switch has too many cases");
    emit(s, out, stmt);
}

/* Gives `lowest` for any value up to `highest`, so that a long range needs one case. */
static Expr *with_range_merged(Sema *s, Expr *value, Expr *lowest, Expr *highest)
{
    Expr *bound = node_bound(s, value), *is_above = expr_binary(s, OPERATOR_GREATER_EQUAL, bound, lowest, lowest->loc);
    Expr *is_below = expr_binary(s, OPERATOR_LESS_EQUAL, bound, highest, lowest->loc);
    Expr *is_inside = expr_binary(s, OPERATOR_LOGICAL_AND, is_above, is_below, lowest->loc);
    return node_bind(s, value, expr_conditional(s, is_inside, lowest, bound, lowest->loc));
}

static void parse_case(Sema *s, StmtVec *out)
{
    enum { LONGEST_RANGE = 4096 };
    const Token *keyword = advance(s);
    Stmt *selection = s->context.body->selection;
    if (!selection)
        sema_fail(s, keyword->loc, "'%s' is not inside a switch", keyword->name->text);
    if (keyword->kind == TOKEN_KW_DEFAULT) {
        add_case(s, stmt_new(s, STMT_DEFAULT, keyword->loc), out);
        return;
    }
    uint64_t first = (uint64_t)constant_integer(s, parse_unevaluated(s, parse_conditional));
    uint64_t last =
        consume(s, TOKEN_ELLIPSIS) ? (uint64_t)constant_integer(s, parse_unevaluated(s, parse_conditional)) : first;
    Type *type = selection->expression->type;
    Expr *lowest = node_integer(s, type, first, keyword->loc), *highest = node_integer(s, type, last, keyword->loc);
    if (int128_less(highest->as.bits, lowest->as.bits, type_underlying(type)->is_signed))
        sema_fail(s, keyword->loc, "a range of cases goes upwards");
    if (last - first >= LONGEST_RANGE) {
        selection->expression = with_range_merged(s, selection->expression, lowest, highest);
        last = first;
    }
    for (uint64_t i = 0; i <= last - first; i++)
        add_case(s, stmt_with(s, STMT_CASE, node_integer(s, type, first + i, keyword->loc)), out);
}

/* Returns whether there was one. */
static bool parse_label(Sema *s, StmtVec *out)
{
    if (at(s, TOKEN_KW_CASE) || at(s, TOKEN_KW_DEFAULT)) {
        parse_case(s, out);
    } else if (at(s, TOKEN_IDENTIFIER) && ahead(s, 1) == TOKEN_COLON) {
        const Token *name = advance(s);
        Label *label = label_named(s, name);
        if (label->is_defined)
            sema_fail(s, name->loc, "the label '%s' is already defined", name->name->text);
        label->is_defined = true;
        label->stmt->loc = name->loc;
        emit(s, out, label->stmt);
    } else {
        return false;
    }
    expect(s, TOKEN_COLON);
    return true;
}

static Stmt *parse_jump(Sema *s)
{
    const Token *keyword = advance(s);
    const Body *body = s->context.body;
    Stmt *stmt;
    if (keyword->kind == TOKEN_KW_RETURN) {
        stmt = check_return(s,
                            at(s, TOKEN_SEMICOLON) ? NULL
                            : at(s, TOKEN_LBRACE)  ? parse_braced(s)
                                                   : parse_expression(s),
                            keyword->loc);
    } else if (keyword->kind == TOKEN_KW_GOTO) {
        stmt = jump_to(s, STMT_GOTO, label_named(s, expect(s, TOKEN_IDENTIFIER))->stmt, keyword->loc);
    } else {
        bool is_break = keyword->kind == TOKEN_KW_BREAK;
        stmt = jump_to(s, is_break ? STMT_BREAK : STMT_CONTINUE, is_break ? body->breakable : body->loop, keyword->loc);
        if (!stmt->as.target)
            sema_fail(s, keyword->loc, "'%s' is not inside a loop%s", keyword->name->text,
                      is_break ? " or a switch" : "");
    }
    expect(s, TOKEN_SEMICOLON);
    return stmt;
}

static Stmt *parse_try(Sema *s)
{
    require_trapping_exceptions(s, advance(s)->loc);
    Stmt *block = parse_block(s);
    while (consume(s, TOKEN_KW_CATCH)) {
        skip(s);
        skip(s);
    }
    return block;
}

bool is_statement_keyword(TokenKind kind)
{
    return kind == TOKEN_KW_IF || kind == TOKEN_KW_SWITCH || kind == TOKEN_KW_FOR || kind == TOKEN_KW_WHILE ||
           kind == TOKEN_KW_DO || kind == TOKEN_KW_RETURN || kind == TOKEN_KW_TRY || kind == TOKEN_KW_ASM;
}

static void parse_unlabelled(Sema *s, int32_t unroll, StmtVec *out)
{
    switch (ahead(s, 0)) {
    case TOKEN_LBRACE: emit(s, out, parse_block(s)); break;
    case TOKEN_KW_IF:
    case TOKEN_KW_SWITCH:
    case TOKEN_KW_FOR:
    case TOKEN_KW_WHILE:
    case TOKEN_KW_DO: parse_compound(s, unroll, out); break;
    case TOKEN_KW_RETURN:
    case TOKEN_KW_GOTO:
    case TOKEN_KW_BREAK:
    case TOKEN_KW_CONTINUE: emit(s, out, parse_jump(s)); break;
    case TOKEN_KW_ASM: emit(s, out, parse_asm(s)); break;
    case TOKEN_KW_TRY: emit(s, out, parse_try(s)); break;
    default: parse_simple_statement(s, out); break;
    }
}

static bool is_declaration_at(Sema *s, uint32_t position)
{
    SWAP(uint32_t, s->context.position, position);
    bool is_declaration = starts_declaration(s);
    s->context.position = position;
    return is_declaration;
}

static void parse_statement(Sema *s, StmtVec *out)
{
    int32_t unroll = UNROLL_DEFAULT;
    uint32_t start = s->context.position;
    enter_nested(s);
    for (;;) {
        uint32_t after = after_attributes(s, s->context.position);
        if (at(s, TOKEN_PRAGMA_UNROLL))
            unroll = parse_unroll_pragma(s);
        else if (at(s, TOKEN_PRAGMA_PACK))
            skip(s);
        else if (after > s->context.position &&
                 (at(s, TOKEN_LBRACKET) ? !is_declaration_at(s, after)
                                        : kind_at(s, after) == TOKEN_LBRACE || is_statement_keyword(kind_at(s, after))))
            s->context.position = after;
        else if (!parse_label(s, out))
            break;
    }
    if (!at(s, TOKEN_RBRACE) || s->context.position == start)
        parse_unlabelled(s, unroll, out);
    leave_nested(s);
}

Expr *parse_statement_expression(Sema *s)
{
    if (!s->context.body)
        sema_fail(s, current_loc(s), "a statement can be an expression only inside a function");
    Stmt *block = stmt_new(s, STMT_BLOCK, current_loc(s));
    const Problem *before = s->context.function->decl.problem;
    uint32_t errors = before ? before->others.count + 1 : 0;
    Body *outer = s->context.body, inner = *outer;
    inner.selection = NULL;
    s->has_statement_expressions = true;
    s->context.body = &inner;
    scope_push(s, SCOPE_BLOCK);
    parse_statements(s, &block->statements);
    scope_pop(s);
    s->context.body = outer;
    Problem *problem = s->context.function->decl.problem;
    if (problem && problem->others.count + 1 > errors)
        problem_raise(s, problem);
    Expr *result = NULL;
    if (block->statements.count && VEC_LAST(&block->statements)->kind == STMT_EXPRESSION) {
        result = VEC_POP(&block->statements)->expression;
        result = to_prvalue(s, result->kind == EXPR_TEMPORARY ? result->operands[0] : result);
    }
    Expr *expr = node_list(s, EXPR_STATEMENT, result ? result->type : basic_type(s, TYPE_VOID),
                           expr_list(s, result != NULL, result, NULL, NULL), block->loc);
    expr->as.statement = block;
    return expr;
}

static Decl *initialized_member(Sema *s, Class *class)
{
    /* The constructor's parameters do not hide its members here. */
    Found found = at(s, TOKEN_IDENTIFIER) && ahead(s, 1) != TOKEN_SCOPE
                      ? lookup_qualified(s, class->scope, peek(s)->name, LOOKUP_ANY)
                      : (Found){0};
    SourceLoc loc = current_loc(s);
    if (found.count && found.items[0]->decl->kind == DECL_FIELD) {
        if (found.items[0]->scope != class->scope)
            sema_fail(s, loc, "'%s' is a member of a base, whose constructor must initialise it", peek(s)->name->text);
        advance(s);
        return found.items[0]->decl;
    }
    Type *type = found.count && found.items[0]->decl->kind == DECL_CLASS && ahead(s, 1) != TOKEN_LESS
                     ? ((Class *)found.items[0]->decl)->type
                     : NULL;
    if (type)
        advance(s);
    type = type ? type : parse_type_name(s);
    if (!type->is_dependent && !class_initializes(class, type->class))
        sema_fail(s, loc, "'%s' is not a direct base of '%s'", TYPE_TEXT(s, type), DECL_TEXT(s, class));
    return (Decl *)type->class;
}

static MemberInitializers parse_member_initializers(Sema *s, Class *class)
{
    MemberInitializers written = {0};
    require_complete(s, class->type, current_loc(s));
    if (!consume(s, TOKEN_COLON))
        return written;
    do {
        for (Element e = element_begin(s); element_next(s, &e);) {
            MemberInitializer member = {.loc = current_loc(s)};
            member.target = initialized_member(s, class);
            if (!at(s, TOKEN_LPAREN) && !at(s, TOKEN_LBRACE))
                fail_expected(s, "'(' or '{'");
            member.initializer = parse_initializer(s);
            if (element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)))
                PUSH(s, &written, member);
        }
    } while (consume(s, TOKEN_COMMA));
    return written;
}

void parse_function_body(Sema *s, Function *function)
{
    Labels labels = {0};
    Body body = {.labels = &labels};
    Stmt *block = stmt_new(s, STMT_BLOCK, current_loc(s));
    s->context.body = &body;
    if (at(s, TOKEN_KW_TRY))
        sema_refuse(s, current_loc(s), "exceptions are");
    if (function->kind == FUNCTION_CONSTRUCTOR)
        emit_member_initializers(s, parse_member_initializers(s, decl_class(&function->decl)), &block->statements);
    else if (function->kind == FUNCTION_DESTRUCTOR)
        emit_member_destructors(s, &block->statements);
    parse_statements(s, &block->statements);
    s->context.body = NULL;
    for (uint32_t i = 0; i < labels.all.count && !function->decl.problem; i++)
        if (!labels.all.items[i]->is_defined)
            sema_fail(s, labels.all.items[i]->first_use, "there is no label '%s'",
                      labels.all.items[i]->stmt->as.name->text);
    check_jumps(s, block);
    function->body = block;
    declare_alloca_pool(s, function);
}

/* parser.h - the rules of the grammar, by recursive descent. Each reads from the context's position and leaves it
 * after what it read. Brackets are matched once, beforehand, so whatever is put off or set aside costs one step. */
#ifndef BARRACUDA_PARSE_PARSER_H
#define BARRACUDA_PARSE_PARSER_H
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/init.h"
#include "front/sema/stmt.h"
#include "front/sema/template.h"

typedef struct {
    uint32_t position, value;
} PackChange;

struct Parser {
    uint32_t readings; /* of nested rules, since the outermost statement or declaration began */
    SourceLoc last_reading;
    uint32_t declaration_start; /* of the latest one in a namespace */
    uint32_t *closers;          /* for each opening bracket, the position of its partner */
    VEC(PackChange) pack_changes;

    /* The last name that was looked ahead at, so that nested template arguments are read once. */
    struct {
        uint32_t start, end;
        const Scope *scope;
        unsigned mentions;
        Id id;
    } peeked;

    VEC(Declaration *) orderings; /* the defaulted `<=>` of the classes being defined */

    Map kernel_templates; /* by name */
    Map settled;          /* positions that mention one and need no more thought */
    Map read_kernels;     /* the positions of the `__global__`s that were read, and not stepped over */
    Map device_bodies;    /* by position */
    FunctionVec host_functions;
    VEC(Template *) host_templates; /* of functions that are called by their names alone */
    VEC(Deferred) instantiations;   /* explicit ones, after their `template` */
    Map launchers;                  /* by name, those of them that lead to a kernel template */
    Map lambda_hosts;               /* by Function: what has been read of it for its extended lambdas */
};

/* The rules of cursor.c take positions where they only look, and move where they take none. */

static inline bool is_class_key(TokenKind kind)
{
    return kind == TOKEN_KW_STRUCT || kind == TOKEN_KW_CLASS || kind == TOKEN_KW_UNION;
}

static inline const Token *token_at(const Sema *s, uint32_t position)
{
    return &s->tokens[MIN(position, s->token_count - 1)];
}

static inline TokenKind kind_at(const Sema *s, uint32_t position)
{
    return (TokenKind)token_at(s, position)->kind;
}

static inline const Token *peek(const Sema *s)
{
    return &s->tokens[s->context.position];
}

static inline TokenKind ahead(const Sema *s, uint32_t distance)
{
    return kind_at(s, s->context.position + distance);
}

static inline bool at(const Sema *s, TokenKind kind)
{
    return peek(s)->kind == kind;
}

static inline const Token *advance(Sema *s)
{
    const Token *token = peek(s);
    s->context.position += token->kind != TOKEN_END;
    return token;
}

static inline bool consume(Sema *s, TokenKind kind)
{
    bool is_there = at(s, kind);
    s->context.position += is_there;
    return is_there;
}

static inline bool is_word(const Token *token, const char *word)
{
    return token->kind == TOKEN_IDENTIFIER && name_is(token->name, word);
}

/* The position after the token, or after all that it opens. */
static inline uint32_t step_over(const Sema *s, uint32_t position)
{
    if (position + 1 >= s->token_count)
        return s->token_count - 1;
    return MAX(position, s->parser->closers[position]) + 1;
}

static inline void skip(Sema *s)
{
    s->context.position = step_over(s, s->context.position);
}

static inline Deferred defer_here(const Sema *s)
{
    return (Deferred){s->context.scope, s->context.position};
}

/* cursor.c */
void match_brackets(Sema *s);
uint32_t pack_limit_at(const Sema *s, uint32_t position);
NO_RETURN void fail_expected(Sema *s, const char *what);
const Token *expect(Sema *s, TokenKind kind);
/* Guards a rule that can recur without end. */
void enter_nested(Sema *s);
void leave_nested(Sema *s);
/* Inside brackets, `>` compares again. */
bool open_bracket(Sema *s, TokenKind kind);
void close_bracket(Sema *s, TokenKind kind, bool saved);
bool ends_group(TokenKind kind);
/* The position after the `>` that closes the `<` at `position`, or 0. */
uint32_t after_angles(const Sema *s, uint32_t position);
uint32_t after_attributes(const Sema *s, uint32_t position);
uint32_t after_semicolon(const Sema *s, uint32_t position);
uint32_t after_declaration(const Sema *s, uint32_t position);
uint32_t after_statement(Sema *s, uint32_t position);
/* Past a token, a group, or a name with its template arguments. */
void skip_term(Sema *s);
/* Up to a comma, a semicolon or a closing bracket; or `>`, in a template's parameters. */
void skip_initializer(Sema *s, bool greater_closes);
void skip_function_body(Sema *s);

/* pack.c: one element of a list, which a `...` may turn into any number. It is read once to see whether it is
 * followed by `...`, and then again for each element of the packs that it mentions:
 *
 *     for (Element e = element_begin(s); element_next(s, &e);) {
 *         Thing thing = parse_thing(s);
 *         if (element_keep(s, &e, consume(s, TOKEN_ELLIPSIS)))
 *             add(thing, e.is_expansion);
 *     } */
struct Element {
    Element *outer;
    uint32_t start, end, mark;
    DeclVec packs;
    uint32_t index, count;
    enum { ELEMENT_FIRST, ELEMENT_PROBING, ELEMENT_REPEATING, ELEMENT_DONE } stage;
    bool is_started, is_pack;
    bool is_expansion; /* what was read is still a pattern */
};

Element element_begin(Sema *s);
bool element_next(Sema *s, Element *e);
bool element_keep(Sema *s, Element *e, bool has_ellipsis);
/* Whether the pattern from here to `end` is expanded no times. It then need not be valid, and must not be read. */
bool mentions_empty_pack(Sema *s, uint32_t end);
/* The element that a pack stands for now, or a placeholder. Anything else stands for itself. */
Decl *pack_element(Sema *s, Decl *decl);
Expr *pack_size(Sema *s, const Pack *pack, SourceLoc loc);

/* name.c */
typedef enum { ID_EXPRESSION, ID_TYPE, ID_DECLARATOR, ID_USING } IdMode;
bool at_name(const Sema *s);
Id parse_id(Sema *s, IdMode mode);
/* After `.` or `->`. */
Id parse_member_id(Sema *s, Class *object);
/* Reads a name without moving; `*end` is the position after it. */
Id peek_id(Sema *s, IdMode mode, uint32_t *end);
Operator binary_operator(TokenKind kind);
/* What follows `operator`, if it is a symbol. */
Operator parse_operator_symbol(Sema *s);
TemplateArg parse_template_argument(Sema *s);
TemplateArgs parse_template_arguments(Sema *s);
/* Arguments separated by commas, up to `closer`, which is left. */
TemplateArgs parse_argument_list(Sema *s, TokenKind closer);
Type *dependent_member_type(Sema *s, const Id *id);

/* attribute.c */
bool at_attribute(const Sema *s);
void parse_attributes(Sema *s, Attributes *attributes);
/* `packed` is also spelled `__packed__`. */
bool is_attribute(const Name *name, const char *word);

/* gnu_types.c */
/* The types that g++ knows without a header. */
void declare_builtin_types(Sema *s, bool has_float_n_types);
/* `type` as the attributes `mode` and `vector_size` change it. They are used up. */
Type *apply_type_attributes(Sema *s, Type *type, Attributes *attributes);

/* specifier.c */
bool starts_type(Sema *s);
bool is_simple_type_keyword(TokenKind kind);
Specifiers parse_specifiers(Sema *s);
/* Specifiers that must give a type. */
Specifiers parse_typed_specifiers(Sema *s);
/* One keyword or name, as in `int(x)`. */
Type *parse_simple_type(Sema *s);
Type *parse_type_name(Sema *s);
/* The alignment of the typedef that stands here before `)`, if it has one of its own; else NULL, without moving. */
Expr *try_alias_alignment(Sema *s);
void parse_decltype(Sema *s, Id *id);
unsigned parse_qualifiers(Sema *s);

/* declarator.c */
typedef enum { DECLARATOR_NAMED, DECLARATOR_ABSTRACT, DECLARATOR_EITHER } DeclaratorMode;
/* A qualified name leaves the context inside its scope. A dependent one ends the declarator. */
Declaration parse_declarator(Sema *s, Specifiers specifiers, DeclaratorMode mode);
static inline bool is_outer_member(const Declaration *declaration)
{
    return declaration->id.is_qualified && !declaration->id.qualifier;
}
Type *parse_pointers(Sema *s, Type *type);
Type *parse_array_suffixes(Sema *s, Type *element);
/* From `(`. Leaves the result type to the caller, unless it trails. */
Type parse_function_suffix(Sema *s, Declaration *declaration);
/* From `(`: parameters that belong to no function. */
Scope *parse_parameter_scope(Sema *s);
Type *parse_type_id(Sema *s);
/* NULL, without moving, if an expression stands here. */
Type *try_type_id(Sema *s, bool may_be_function);
bool starts_declaration(Sema *s);

/* declaration.c. `out` takes the statements of a local one. */
void parse_declaration(Sema *s, Access access, StmtVec *out);
/* Declarations until `}` or the end, setting aside those that cannot be read. */
void parse_namespace_body(Sema *s);
void parse_trailing_constraint(Sema *s, Declaration *declaration);
/* What may follow a function's declarator; a body is stepped over. */
void parse_function_tail(Sema *s, Declaration *declaration);
bool at_initializer(const Sema *s);
void defer_initializer(Sema *s, Variable *variable);
Initializer parse_initializer(Sema *s);
/* One that was stepped over, and so must end where it seemed to. */
Initializer parse_deferred_initializer(Sema *s);
/* With no `friend`, every function of that name is one. */
void add_friend_function(Sema *s, Class *class, const Id *id, Decl *friend);
/* The declaration in a condition or a range-based for, up to its initialiser; `names` takes a structured binding's. */
Variable *parse_local_head(Sema *s, NameTokens *names);
void finish_local(Sema *s, Variable *variable, Initializer initializer, NameTokens names, StmtVec *out);
/* Ends the members of a class, of which those after the first `earlier` of Parser.orderings are. */
void declare_implied_equality(Sema *s, Class *class, uint32_t earlier);
void note_function(Sema *s, Function *function, const Declaration *declaration);

/* aside.c: the declaration at `start` failed. */
void set_aside(Sema *s, uint32_t start, Problem *problem);
/* Likewise for a statement that ends at `end`, so that what it declares causes no more errors. */
void set_aside_locals(Sema *s, uint32_t start, uint32_t end, Problem *problem);

/* Reports any kernel that was stepped over as a part of something else. */
void check_no_kernel_is_lost(Sema *s);

/* class.c */
Type *parse_class_specifier(Sema *s, Specifiers *specifiers);
Type *parse_enum_specifier(Sema *s, Specifiers *specifiers);
void parse_class_definition(Sema *s, Class *class);
/* The position of the `:` or `{` of the class whose key is at `position`. */
uint32_t class_head_end(const Sema *s, uint32_t position);

/* template.c */
void parse_template_declaration(Sema *s, Access access);
/* One with no `template <...>`, but `auto` among the parameters at `position`. */
void parse_abbreviated_template(Sema *s, Access access, uint32_t position);
/* From `<`: the parameters and the requires-clause, in a template scope that stays entered. */
void parse_template_head(Sema *s, TemplateSource *source);
/* Returns false, without moving, if none stands here. */
bool parse_deduction_guide(Sema *s, TemplateSource source);
Type *parse_parameter_type(Sema *s);
Decl *parse_instance(Sema *s, Template *template);
/* A name and parameters with no type before them, as a deduction guide has. */
Function *parse_bare_signature(Sema *s);
/* Declares a parameter that stands for itself. */
void add_template_parameter(Sema *s, TemplateParameters *parameters, TemplateParameter parameter);

/* expression.c */
Expr *parse_expression(Sema *s);
Expr *parse_assignment(Sema *s);
Expr *parse_conditional(Sema *s);
/* Up to `&&` or `||`. */
Expr *parse_constraint_operand(Sema *s);
Expr *parse_cast(Sema *s);
Expr *parse_initializer_clause(Sema *s);
Expr *parse_braced(Sema *s);
ExprVec parse_arguments(Sema *s);
/* In place of mentions_end, after an operand that does not decide the result's type, as that of a cast does not. */
void end_fixed_type(Sema *s, unsigned outer);
Expr *parse_unevaluated(Sema *s, Expr *(*rule)(Sema *));
/* Refuses a `throw` or a `try`, but in the functions that device code shares with the host unasked. */
void require_trapping_exceptions(Sema *s, SourceLoc loc);
/* The operator that stands here, moving past it, or OPERATOR_NONE. */
Operator parse_binary_operator(Sema *s);

/* primary.c, literal.c and lambda.c */
Expr *parse_primary(Sema *s);
Expr *parse_postfix(Sema *s);
Expr *parse_postfix_operators(Sema *s, Expr *expr);
/* child_launch.c: from `<<<` to the end of the arguments. */
Expr *parse_child_launch(Sema *s, Expr *kernel);
bool at_launch_end(const Sema *s);
Expr *parse_literal(Sema *s);
const Name *literal_operator_name(Sema *s, const char *suffix);
Expr *string_expression(Sema *s, const char *text, SourceLoc loc);
const char *parse_string_text(Sema *s);
Expr *parse_lambda(Sema *s);
/* From after the captures, which `scope` is for, to the body, which is stepped over. Returns whether it is generic. */
bool parse_lambda_head(Sema *s, Class *closure, Scope *scope);
Function *parse_lambda_declarator(Sema *s, Class *closure);
/* Whether a pack is named before `end` that no `...` there or around it expands yet. It is noted for the next one. */
bool mentions_unexpanded_pack(Sema *s, uint32_t end);

/* extended.c */
Class *extended_closure(Sema *s, const LambdaReport *report);

/* guide.c */
DeclVec parse_constructor_patterns(Sema *s, Template *template, TemplateArgs arguments);
ElementPatterns parse_element_patterns(Sema *s, Template *template);

/* abbreviated.c */
/* Adds a template parameter for each `auto` in the parentheses at `position`, entering a template scope if it must. */
void invent_parameters(Sema *s, TemplateSource *source, uint32_t position);
/* What the `auto` here stands for in such parentheses, or NULL. */
Type *invented_parameter(Sema *s);
/* The parentheses of the function that is declared here, if they hold `auto`; else 0. */
uint32_t find_abbreviated_parameters(const Sema *s);

/* cxx20.c */
TokenVec with_cxx20_tokens(Names *names, TokenVec tokens);
/* Makes each requires-clause and requires-expression a group, which step_over passes in one step. */
void group_constraints(Sema *s, Token *tokens);

/* constraint.c */
bool at_concept(Sema *s);
uint32_t after_concept(const Sema *s, uint32_t position);
void add_constraint(Sema *s, TemplateSource *source, Constraint constraint);
/* Adds tokens to a number that is the same for two declarations if their constraints are. */
uint64_t constraint_key(Sema *s, uint64_t key, uint32_t start, uint32_t end);
bool concept_holds(Sema *s, Template *concept, TemplateArgs arguments);
bool constraints_hold(Sema *s, const Constrained *subject);
const Normal *normalize_constraints(Sema *s, const Constrained *subject);
Expr *parse_requirements(Sema *s);

/* statement.c */
void parse_function_body(Sema *s, Function *function);
Expr *parse_statement_expression(Sema *s);
bool is_statement_keyword(TokenKind kind);
/* asm.c */
Stmt *parse_asm(Sema *s);

/* launch.c */
/* Reads an explicit instantiation after its `template`. NULL if it is not a function's. */
Function *parse_instantiated_function(Sema *s, SourceLoc *loc);
void settle_mention(Sema *s, uint32_t position);
void resolve_launches(Sema *s);
#endif

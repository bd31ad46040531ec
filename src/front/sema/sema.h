/* sema.h - the state that the parser and semantic analysis share, and how they fail.
 *
 * An error unwinds to the nearest sema_try, which decides what it means: a substitution failure, a declaration to set
 * aside, or a statement to skip. All memory is the arena's, so unwinding loses nothing.
 *
 * Nothing is substituted into a tree. A template is instantiated by binding its parameters and reading its tokens
 * again, for which semantic analysis calls back through the Grammar. */
#ifndef BARRACUDA_SEMA_SEMA_H
#define BARRACUDA_SEMA_SEMA_H
#include "base/work.h"
#include "front/pp/token.h"
#include "front/sema/unit.h"

enum { MAX_INSTANTIATION_DEPTH = 256, MAX_NESTING = 2048, MAX_OPERATOR_CHAIN = 8192, MAX_TEMPLATE_PARAMETERS = 64 };
enum { MAX_EXPRESSION_HEIGHT = 1 << 16 };
/* These count repeats, so they stop what doubles at each level. */
enum { MAX_BASES = 1 << 12, MAX_CLASS_PARTS = WORK_LIMIT(1 << 20), MAX_TYPE_PARTS = WORK_LIMIT(1 << 18) };
enum { MAX_REREADINGS = WORK_LIMIT(1 << 20) };
enum {
    MAX_INSTANCES = WORK_LIMIT(1 << 18),
    MAX_TEMPLATE_ARGUMENTS = 8192,
    MAX_LOOP_NESTING = 512,
    MAX_CASES = 1 << 16
};

typedef struct Binding Binding;
typedef struct Body Body;
typedef struct Element Element;
typedef struct Frame Frame;
typedef struct Trap Trap;
typedef struct Parser Parser;

/* One step in a chain of instantiations. */
struct Frame {
    const Frame *outer;
    const Decl *decl;
    SourceLoc loc;
    uint32_t depth;
};

typedef struct {
    SourceLoc loc;
    const char *text;
    bool is_link; /* in a chain of declarations that need one another */
} Note;

struct Problem {
    SourceLoc loc;
    const char *text;
    VEC(Note) notes;
    const Frame *frame;
    VEC(Problem *) others; /* later errors in the same body */
    uint32_t position;     /* of the parser, which orders the messages */
    bool is_reported;
    bool is_hard;            /* never a mere substitution failure */
    bool is_assertion;       /* a static_assert that is false */
    bool is_unknown_name;    /* probably from a host-only header */
    bool is_in_parameter;    /* of a function */
    uint32_t argument_depth; /* how many template argument lists were open */
};

/* Where the parser stands. It is saved around each replay and restored after each error. */
typedef struct {
    uint32_t position;
    uint32_t nesting, argument_depth;
    uint32_t detours; /* how many definitions are being read because another needs them */
    Scope *scope;
    Function *function; /* whose body this is */
    Body *body;
    Type *this_type; /* what `this` points to */
    const Frame *frame;
    Element *expansion;
    bool is_unevaluated, is_substituting, is_extern_c;
    bool greater_closes;        /* `>` ends a template argument list */
    bool is_replaying_member;   /* the declaration may be a second definition, which is then ignored */
    bool is_host_code;          /* read only to find which kernels it launches */
    bool uses_global_allocator; /* in `::new` or `::delete` */
} Context;

typedef enum { INIT_DEFAULT, INIT_COPY, INIT_PARENTHESES, INIT_BRACES } InitStyle;

/* As written. INIT_COPY and INIT_BRACES have one argument, which for INIT_BRACES is an EXPR_BRACED. */
typedef struct {
    InitStyle style;
    ExprVec arguments;
} Initializer;

/* The parser's rules that semantic analysis replays. Each reads from the current position. */
typedef struct {
    Type *(*type_id)(Sema *s);
    Type *(*parameter_type)(Sema *s);
    TemplateArg (*template_argument)(Sema *s);
    TemplateArgs (*template_arguments)(Sema *s);
    Initializer (*initializer)(Sema *s);
    ExprVec (*arguments)(Sema *s);
    void (*declaration)(Sema *s);
    void (*class_definition)(Sema *s, Class *class);
    /* The function or variable that a template declares, not entered in any scope. */
    Decl *(*instance)(Sema *s, Template *template);
    /* Leaves its errors in function->decl.problem. */
    void (*function_body)(Sema *s, Function *function);
    /* The constructors of a class template, as function templates over their own parameters, which follow
     * those of the class unless `arguments` binds them. */
    DeclVec (*constructor_patterns)(Sema *s, Template *template, TemplateArgs arguments);
} Grammar;

struct Sema {
    Context context;
    Arena *arena;
    Names *names;
    Unit *unit;
    Types *types;
    const Token *tokens;
    const Grammar *grammar;
    Parser *parser;
    Namespace *global;
    Type *variadic_list;
    const Name *constructor_name, *destructor_name, *conversion_name, *operator_names[OPERATOR_COUNT];

    Trap *trap;
    Problem *raised;
    VEC(Problem *) errors;
    DeclVec unexpanded;          /* the packs mentioned since their list element began */
    uint32_t dependent_mentions; /* counts the names read that a template argument decides */
    VEC(Scope *) nominated;
    uint32_t instance_count;
    bool has_statement_expressions;
    Map discriminators, inheriting_constructors;
    Map set_aside; /* by name, the problem of a qualified declaration that could not be read */
    DeclVec roots; /* kernels, device variables, and device functions to check even if unused */
    bool is_relocatable;
};

#define NEW(s, Type) ARENA_NEW((s)->arena, Type)
#define PUSH(s, vec, item) VEC_PUSH((s)->arena, vec, item)
#define TYPE_TEXT(s, type) type_text((s)->arena, (type))
#define DECL_TEXT(s, entity) decl_text((s)->arena, &(entity)->decl)

static inline Type *basic_type(const Sema *s, TypeKind kind)
{
    return s->types->basic[kind];
}

static inline SourceLoc current_loc(const Sema *s)
{
    return s->tokens[s->context.position].loc;
}

typedef void Action(Sema *s, void *data);

/* Runs `action`. If it fails, restores the context and returns why. */
Problem *sema_try(Sema *s, Action *action, void *data);
/* The same, but lets hard errors through. */
Problem *sema_try_soft(Sema *s, Action *action, void *data);

Problem *problem_new(Sema *s, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void problem_note(Sema *s, Problem *problem, SourceLoc loc, const char *format, ...) PRINTF_LIKE(4, 5);
/* Makes `problem` the first in `*list`, or one of its others. */
void problem_append(Sema *s, Problem **list, Problem *problem);
NO_RETURN void problem_raise(Sema *s, Problem *problem);
NO_RETURN void sema_fail(Sema *s, SourceLoc loc, const char *format, ...) PRINTF_LIKE(3, 4);
/* Fails, even during substitution, if `count` is above `limit`. `excess` says what there is too much of. */
void sema_check_limit(Sema *s, SourceLoc loc, uint32_t count, uint32_t limit, const char *excess);
/* For a construct that device code cannot have here. `what` ends in "is" or "are". */
NO_RETURN void sema_refuse(Sema *s, SourceLoc loc, const char *what);
/* Raises the problem that `decl` was left with, now that it is needed at `loc`. */
NO_RETURN void sema_fail_unusable(Sema *s, const Decl *decl, SourceLoc loc);

/* Errors are collected, then shown in source order, one for each place. */
void sema_report(Sema *s, Problem *problem);
void sema_show_errors(Sema *s);

/* Moves to tokens that were put off. Returns the context to restore afterwards. */
Context sema_enter(Sema *s, Deferred source);
/* Adds a step to the chain of instantiations, until the context is restored. */
void sema_push_frame(Sema *s, const Decl *decl, SourceLoc loc);

void *decl_new(Sema *s, DeclKind kind, size_t size, const Name *name, SourceLoc loc);
#define NEW_DECL(s, Type, kind, name, loc) ((Type *)decl_new((s), (kind), sizeof(Type), (name), (loc)))
/* Numbers a declaration among those of its parent that mangle alike; `key` tells which do. */
void decl_number(Sema *s, Decl *decl, const void *key);
const Name *operator_name(Sema *s, Operator op);
#endif

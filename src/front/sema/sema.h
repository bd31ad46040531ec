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
#include "front/sema/extended.h"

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

/* Only the first kind may be a substitution failure, and so steer overloading or specialisation. */
typedef enum {
    PROBLEM_ILL_FORMED,  /* the program breaks a rule just here */
    PROBLEM_BEYOND,      /* it breaks one in something that is needed here, such as an instance of a class */
    PROBLEM_ASSERTION,   /* a static_assert is false */
    PROBLEM_UNSUPPORTED, /* it may be valid, but we cannot read it or do it */
    PROBLEM_PAST_LIMIT,  /* it is larger or deeper than we allow */
    PROBLEM_UNKNOWN_NAME /* it may be valid with what a host header declares */
} ProblemKind;

struct Problem {
    ProblemKind kind;
    SourceLoc loc;
    const char *text;
    VEC(Note) notes;
    const Frame *frame;
    VEC(Problem *) others; /* later errors in the same body */
    uint32_t position;     /* of the parser, which orders the messages */
    bool is_reported;
};

/* A template is read again for each instance, with real types and values for its parameters. These bits remember what
 * would have been dependent, [temp.dep], in the template as it was written. */
enum { MENTIONS_DEPENDENT_TYPE = 1, MENTIONS_DEPENDENT_VALUE = 2 };

/* Where the parser stands. sema_enter and sema_leave keep it around each replay, and an error restores it. */
typedef struct {
    uint32_t position;
    /* Where the compiler would be if it read the file in order and put nothing off: in a template's instance, the place
     * that asked for it. What is declared or defined after that cannot be known yet. */
    uint32_t horizon;
    uint32_t nesting, argument_depth;
    uint32_t detours;  /* how many definitions are being read because another needs them */
    unsigned mentions; /* in the innermost expression or type that is being read */
    Scope *scope;
    Function *function;     /* whose body this is */
    SourceLoc call_site;    /* in a default argument: the call that needs it, */
    const Function *caller; /* and the function in which that stands */
    Body *body;
    Type *this_type; /* what `this` points to */
    const Frame *frame;
    Element *expansion;
    bool is_unevaluated, is_substituting, is_extern_c;
    bool greater_closes;        /* `>` ends a template argument list */
    bool is_replaying_member;   /* the declaration may be a second definition, which is then ignored */
    bool is_host_code;          /* read only for the kernels that it launches, or for its extended lambdas */
    bool uses_global_allocator; /* in `::new` or `::delete` */
} Context;

typedef enum { INIT_DEFAULT, INIT_COPY, INIT_PARENTHESES, INIT_BRACES } InitStyle;

/* As written. INIT_COPY and INIT_BRACES have one argument, which for INIT_BRACES is an EXPR_BRACED. */
typedef struct {
    InitStyle style;
    ExprVec arguments;
} Initializer;

/* Something that may have constraints, with the arguments to check them for. */
typedef struct {
    const Decl *decl;
    const TemplateSource *source; /* NULL if it is no template */
    TemplateArgs arguments;
    Deferred trailing; /* a function's requires-clause */
} Constrained;

/* Constraints as a tree of `&&` and `||`. */
typedef struct Normal Normal;
struct Normal {
    enum { NORMAL_ATOM, NORMAL_AND, NORMAL_OR } kind;
    const Normal *left, *right;
    uint64_t identity; /* of an atom */
};

/* A base or a field of a class template, with a type that depends on the template's parameters. */
typedef struct {
    const Name *name; /* NULL for a base */
    Type *type;
} ElementPattern;

typedef VEC(ElementPattern) ElementPatterns;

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
    ElementPatterns (*element_patterns)(Sema *s, Template *template);
    bool (*concept_holds)(Sema *s, Template *concept, TemplateArgs arguments);
    bool (*constraints_hold)(Sema *s, const Constrained *subject);
    const Normal *(*normal_form)(Sema *s, const Constrained *subject);
    Class *(*extended_closure)(Sema *s, const LambdaReport *report);
} Grammar;

struct Sema {
    Context context;
    VEC(Context) kept; /* those that sema_leave returns to */
    Arena *arena;
    Names *names;
    Unit *unit;
    Types *types;
    const Token *tokens;
    uint32_t token_count;
    const Grammar *grammar;
    Parser *parser;
    Namespace *global;
    Type *variadic_list;
    const Name *constructor_name, *destructor_name, *conversion_name, *operator_names[OPERATOR_COUNT];

    Trap *trap;
    Problem *raised;
    VEC(Problem *) errors;
    DeclVec unexpanded; /* the packs mentioned since their list element began */
    VEC(Scope *) nominated;
    uint32_t instance_count;
    bool has_statement_expressions;
    Map discriminators, inheriting_constructors;
    Map argument_objects;           /* see structural.c */
    Map set_aside;                  /* by name, the problem of a qualified declaration that could not be read */
    Map unreadable_specializations; /* by name: of any template, or member of one, that is called so */
    bool has_abridged_class;        /* one of the small headers' classes, which lack members, has an instance */
    bool has_dropped_candidate;     /* substitution has failed in the program's own code */
    DeclVec roots;                  /* kernels, device variables, and device functions to check even if unused */
    bool is_relocatable, defaults_to_device;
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
/* The same, but catches only what may be a substitution failure. */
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
/* Raises a problem that is no substitution failure. */
NO_RETURN void problem_raise_as(Sema *s, Problem *problem, ProblemKind kind);
/* Raises the problem that `decl` was left with, now that it is needed at `loc`. */
NO_RETURN void sema_fail_unusable(Sema *s, const Decl *decl, SourceLoc loc);

/* Errors are collected, then shown in source order, one for each place. */
void sema_report(Sema *s, Problem *problem);
void sema_show_errors(Sema *s);

/* Keeps the context, so that it can be changed until sema_leave. */
void sema_keep(Sema *s);
/* The same, and moves to tokens that were put off, with no mode set. */
void sema_enter(Sema *s, Deferred source);
void sema_leave(Sema *s);
/* The same, but stays after the tokens that have been read. */
void sema_leave_here(Sema *s);

/* These two go around an expression or a type, to learn what it alone mentions. */
static inline unsigned mentions_begin(Sema *s)
{
    unsigned outer = s->context.mentions;
    s->context.mentions = 0;
    return outer;
}

static inline unsigned mentions_end(Sema *s, unsigned outer)
{
    unsigned inner = s->context.mentions;
    s->context.mentions |= outer;
    return inner;
}

/* The last position whose declarations the call being read can see. One that depends on a template's arguments sees as
 * far as the instance does, and any other only as far as the template did, [temp.nondep]. */
static inline uint32_t call_horizon(const Sema *s)
{
    const Context *context = &s->context;
    return context->mentions & MENTIONS_DEPENDENT_TYPE ? MAX(context->horizon, context->position) : context->position;
}

/* Adds a step to the chain of instantiations, until the context is restored. */
void sema_push_frame(Sema *s, const Decl *decl, SourceLoc loc);

void *decl_new(Sema *s, DeclKind kind, size_t size, const Name *name, SourceLoc loc);
#define NEW_DECL(s, Type, kind, name, loc) ((Type *)decl_new((s), (kind), sizeof(Type), (name), (loc)))
/* Numbers a declaration among those of its parent that mangle alike; `key` tells which do. */
void decl_number(Sema *s, Decl *decl, const void *key);
const Name *operator_name(Sema *s, Operator op);
#endif

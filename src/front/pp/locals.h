/* locals.h - finds a function's local names and lambdas by the shape of its tokens, and which local each name means.
 *
 *     void f(int *out) {
 *         int n = 1, i = 2;
 *         launch([=] __device__(int i) { out[i] = n + sizeof out; });    // implies the captures `out` and `n`
 *     }
 *
 * Both halves use it for extended lambdas: the host half to spell their captures, and the device half to read no more
 * of a host function than they need. Like skim.h it takes any input, and knows the meaning of no other name. */
#ifndef BARRACUDA_PP_LOCALS_H
#define BARRACUDA_PP_LOCALS_H
#include "base/map.h"
#include "front/pp/skim.h"

typedef struct SkimmedLambda SkimmedLambda;

typedef struct LocalBlock LocalBlock;
struct LocalBlock {
    const LocalBlock *outer; /* NULL for that of the function's parameters */
    SkimmedLambda *lambda;   /* the innermost that it is part of, or NULL */
};

typedef struct {
    const Token *start, *end; /* `end` is its semicolon, if it has one */
    const LocalBlock *block;
    bool is_constexpr, is_parameter;
} LocalDeclaration;

typedef enum {
    LOCAL_VARIABLE, /* an automatic one. This and the next two can be captured */
    LOCAL_BINDING,  /* a structured one */
    LOCAL_PACK,
    LOCAL_OTHER /* a type, an enumerator, a static variable, or what `using` brings */
} LocalKind;

typedef struct Local Local;
struct Local {
    const Token *name;
    LocalKind kind;
    bool is_const;
    const LocalDeclaration *declaration;
    Local *hidden; /* what the name meant before */
};

typedef struct {
    const Token *start, *end;
    const Token *name;  /* or `this` */
    const Token *value; /* the `=`, `(` or `{` of its initialiser, or NULL */
    bool is_reference, is_pack;
} WrittenCapture;

/* What nvcc's type traits tell of a lambda, as bits. barracuda/host/prelude.h knows these values. */
enum { EXTENDED_DEVICE = 1, EXTENDED_HOST_DEVICE = 2, EXTENDED_STATED_RESULT = 4 };

struct SkimmedLambda {
    const Token *start, *head, *body, *end; /* `head` follows the captures */
    const Token *by_default;                /* `=`, `&` or NULL */
    const Token *qualifier;                 /* `__device__`, or NULL */
    const Token *result;                    /* `->`, or NULL */
    const LocalBlock *block;                /* around it */
    VEC(WrittenCapture) captures;
    unsigned extension; /* 0 unless it has the qualifier, and no lambda around it does */
    bool is_generic, is_constexpr, returns_value;
    /* Of an extended one: */
    VEC(const Token *) implied; /* the first mention of each local that its default captures */
    bool names_this, names_nonlocal;
};

typedef struct {
    VEC(SkimmedLambda *) lambdas;          /* in order, without those inside an extended one */
    VEC(SkimmedLambda *) extended;         /* those of them that are */
    VEC(const LocalDeclaration *) imports; /* each `using` that is no alias */
    Map meanings;                          /* by token */
} Locals;

/* `parameters` is the function's `(`, or NULL to leave them out. */
Locals locals_read(Arena *arena, const Token *parameters, const Token *body);
/* NULL if the token names no local. */
const Local *locals_meaning(const Locals *locals, const Token *token);
/* Whether the capture list holds this name, which may be `this`. */
bool lambda_lists(const SkimmedLambda *lambda, const char *name);
/* Whether the lambdas around this one let it capture a local, or with NULL `this`. */
bool lambda_can_reach(const SkimmedLambda *lambda, const Local *local);
#endif

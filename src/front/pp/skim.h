/* skim.h - finds the parts of C++ by the shape of its tokens, without knowing what any name means.
 *
 *     template <class T> __global__ void scale(T *x, Box<T> y) { ... } int next;
 *     ^start                             ^name ^parameters     ^body   ^end
 *
 * The tokens end with TOKEN_END, which nothing here passes, and `>>` may be one token or two. Any input is safe; where
 * it is not C++, the answer is only some place within it. */
#ifndef BARRACUDA_PP_SKIM_H
#define BARRACUDA_PP_SKIM_H
#include "front/pp/token.h"

/* Whether a `<` after a token of this kind may open template arguments. After a number or a `)`, it compares. */
bool skim_may_take_arguments(TokenKind kind);
/* C++20's `requires`, which the lexer leaves an identifier. */
bool skim_is_requires(const Token *token);
/* `>` or `>>`. */
bool skim_closes_angle(const Token *token);
/* Past the template arguments that this `<` opens. Any other token, or a `<` that is never closed, is returned. */
const Token *skim_angles(const Token *token);
/* Past one token or one whole bracket, and then past the template arguments that follow a name. */
const Token *skim_step(const Token *token);
/* The bracket that this one closes, or the `<` of this `>` or `>>`. A TOKEN_END must stand before the first token. */
const Token *skim_opener(const Token *closer);
/* Past any `[[...]]`, `__attribute__((...))`, `alignas(...)`, `__align__(...)` and `__launch_bounds__(...)`. */
const Token *skim_attributes(const Token *token);
/* Past any `public:`, `protected:` and `private:`. */
const Token *skim_access_labels(const Token *token);
/* Past `sizeof`, `decltype` or their kin, and the operand that it does not evaluate. Any other token is returned. */
const Token *skim_unevaluated(const Token *token);
/* Whether it is a keyword such as `int` or `auto`. */
bool skim_names_type(TokenKind kind);

typedef enum {
    SKIMMED_OTHER,     /* variables, aliases and the rest */
    SKIMMED_NAMESPACE, /* or `extern "C" { ... }` */
    SKIMMED_CLASS,     /* the definition of a class or an enumeration */
    SKIMMED_FUNCTION   /* or what looks like one, as `dim3 grid(n);` does */
} SkimmedKind;

typedef struct {
    SkimmedKind kind;
    const Token *start, *end;
    const Token *name;         /* its last component, or `operator`; the first of several; NULL if there is none */
    const Token *parameters;   /* a function's `(` */
    const Token *initializers; /* a constructor's `:`, or NULL */
    const Token *body;         /* the `{`, or NULL */
    bool has_trailing_result;
} Skimmed;

/* The declaration that starts here, or the rest of the one that this token's specifiers belong to. It ends early, and
 * perhaps where it starts, at a bracket that closes something outside it. */
Skimmed skim_declaration(const Token *start);
/* Whether a keyword stands among the specifiers, before the parameters and the body. */
bool skim_has_specifier(const Skimmed *declaration, TokenKind kind);
/* Whether a function has no result type, as only a constructor and a destructor do. */
bool skim_is_special_member(const Skimmed *function);

/* Whether the `<<<` of a launch starts here. */
bool skim_is_launch(const Token *token);
/* From there: the `(` of its arguments, or NULL. */
const Token *skim_launch_arguments(const Token *opener);
#endif

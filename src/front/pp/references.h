/* references.h - `texture` and `surface` name our templates only in a program that uses them so.
 *
 * CUDA 12 dropped those templates, which left the two names to programs; older programs still need them. */
#ifndef BARRACUDA_PP_REFERENCES_H
#define BARRACUDA_PP_REFERENCES_H
#include "front/pp/token.h"

typedef VEC(const Token *) TokenRefVec;

/* The tokens from `library` up to `program` that must be renamed, to keep out of the way. */
TokenRefVec references_to_hide(Arena *arena, const Token *library, const Token *program);
/* What such a token is spelt as instead. */
const char *references_hidden_name(Arena *arena, const Token *token);
/* Renames them, among the first `library_count` tokens. */
void references_hide(Names *names, Token *tokens, uint32_t library_count);
/* Whether a variable whose type is an instance of the global template `name` is a reference, and so on the device. */
bool references_are_declared_by(const Name *name);
#endif

/* references.h - `texture` and `surface` name our templates only in a program that uses them so.
 *
 * CUDA 12 dropped those templates, which left the two names to programs; older programs still need them. */
#ifndef BARRACUDA_HOST_REFERENCES_H
#define BARRACUDA_HOST_REFERENCES_H
#include "front/pp/token.h"

typedef VEC(const Token *) TokenRefVec;

/* The tokens from `library` up to `program` that must be spelt with REFERENCE_PREFIX, to keep out of the way. */
TokenRefVec references_to_hide(Arena *arena, const Token *library, const Token *program);
#define REFERENCE_PREFIX "__barracuda_hidden_"
#endif

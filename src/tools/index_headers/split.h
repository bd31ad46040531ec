/* split.h - cuts preprocessed headers into declarations, and finds the names that call for each.
 *
 * It goes by the shape of the tokens, which is enough for headers that we write:
 *   - a declaration is called for by what it declares, and an unscoped enumeration by its enumerators too;
 *   - an operator is called for by the first of the library's names among its parameters;
 *   - `#pragma barracuda needed_by a b` adds names for the next declaration, where the language uses it unnamed. */
#ifndef BARRACUDA_LIBRARY_SPLIT_H
#define BARRACUDA_LIBRARY_SPLIT_H
#include "base/diag.h"
#include "front/pp/token.h"

typedef struct {
    SourcePosition position;
    const char *text; /* inside its namespaces and linkage blocks, with the header's line breaks */
    VEC(const Name *) keys;
} Piece;

typedef VEC(Piece) PieceVec;

PieceVec split_declarations(Arena *arena, Diags *diags, const Token *tokens);
#endif

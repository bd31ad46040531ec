/* program.h - source text that knows which of its pieces can be left out or simplified. */
#ifndef BARRACUDA_TESTS_RANDOM_PROGRAM_H
#define BARRACUDA_TESTS_RANDOM_PROGRAM_H
#include "base/buffer.h"
#include "base/vec.h"

/* Pieces nest, and are numbered in the order in which they start. */
typedef struct {
    size_t start, end;
    uint32_t after;       /* the first piece that is not inside this one */
    int kind;             /* a piece can take the place of one of its kind that contains it */
    const char *simplest; /* text that can always take its place */
    const char *name;     /* if set, the pieces of this name go together, and only once nothing else mentions it */
    bool is_simplified;
    uint32_t substitute; /* a piece inside this one that stands for it, or 0 */
} Piece;

typedef struct {
    Buffer text;
    VEC(Piece) pieces;
} Program;

enum { PIECE_DECLARATION = -2, PIECE_STATEMENT = -1 }; /* an expression's kind is its type */

uint32_t program_open(Program *program, int kind, const char *simplest, const char *name);
void program_close(Program *program, uint32_t piece);
/* The text as simplified so far, indented. */
const char *program_render(const Program *program, Arena *arena);

/* Simplifies the program for as long as `still_fails` accepts the result. */
void program_shrink(Program *program, bool (*still_fails)(const char *text, void *context), void *context);

/* A case, as tests/programs/cases/README.md describes them, that is also a C program once host/cuda.h is included.
 * With `wants_turns`, threads are sure to wait for each other in it. */
Program program_generate(Arena *arena, uint64_t seed, bool wants_turns);
#endif

#include "tests/generated/random/program.h"
#include <ctype.h>

uint32_t program_open(Program *program, int kind, const char *simplest, const char *name)
{
    Piece piece = {.start = program->text.size, .kind = kind, .simplest = simplest, .name = name};
    VEC_PUSH(program->text.arena, &program->pieces, piece);
    return program->pieces.count - 1;
}

void program_close(Program *program, uint32_t piece)
{
    program->pieces.items[piece].end = program->text.size;
    program->pieces.items[piece].after = program->pieces.count;
}

/* `outer` covers the pieces from `first` on. */
static void render_piece(const Program *program, const Piece *outer, uint32_t first, Buffer *out)
{
    if (outer->is_simplified) {
        buffer_puts(out, outer->simplest);
        return;
    }
    if (outer->substitute) {
        render_piece(program, &program->pieces.items[outer->substitute], outer->substitute + 1, out);
        return;
    }
    size_t done = outer->start;
    for (uint32_t index = first; index < outer->after; index = program->pieces.items[index].after) {
        const Piece *inner = &program->pieces.items[index];
        buffer_append(out, program->text.data + done, inner->start - done);
        render_piece(program, inner, index + 1, out);
        done = inner->end;
    }
    buffer_append(out, program->text.data + done, outer->end - done);
}

const char *program_render(const Program *program, Arena *arena)
{
    Buffer flat = {.arena = arena}, out = {.arena = arena};
    render_piece(program, &(Piece){.end = program->text.size, .after = program->pieces.count}, 0, &flat);
    int depth = 0;
    for (const char *line = buffer_text(&flat), *end; (end = strchr(line, '\n')); line = end + 1) {
        depth -= *line == '}';
        buffer_printf(&out, "%*s%.*s\n", *line == '#' ? 0 : 4 * MAX(depth, 0), "", (int)(end - line), line);
        depth += end > line && end[-1] == '{';
    }
    return buffer_text(&out);
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool mentions(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(name)]))
            return true;
    return false;
}

typedef struct {
    Program *program;
    bool (*still_fails)(const char *text, void *context);
    void *context;
    size_t size; /* of the smallest failing text */
} Shrinker;

static bool is_improvement(Shrinker *shrinker, const char *removed_name)
{
    Arena arena = {0};
    const char *text = program_render(shrinker->program, &arena);
    bool is_better = strlen(text) < shrinker->size && !(removed_name && mentions(text, removed_name)) &&
                     shrinker->still_fails(text, shrinker->context);
    if (is_better)
        shrinker->size = strlen(text);
    arena_free(&arena);
    return is_better;
}

static void set_simplified(Program *program, Piece *piece, bool is_simplified)
{
    piece->is_simplified = is_simplified;
    for (Piece *other = program->pieces.items; piece->name && other < program->pieces.items + program->pieces.count;
         other++)
        if (other->name && !strcmp(other->name, piece->name))
            other->is_simplified = is_simplified;
}

static bool try_simplest(Shrinker *shrinker, Piece *piece)
{
    set_simplified(shrinker->program, piece, true);
    if (!is_improvement(shrinker, piece->name))
        set_simplified(shrinker->program, piece, false);
    return piece->is_simplified;
}

/* Tries the outermost pieces of its kind inside it. */
static void try_substitutes(Shrinker *shrinker, uint32_t index)
{
    Piece *pieces = shrinker->program->pieces.items, *piece = &pieces[index];
    for (uint32_t inner = index + 1; inner < piece->after && piece->kind != PIECE_DECLARATION;) {
        if (!pieces[inner].is_simplified && pieces[inner].kind == piece->kind) {
            piece->substitute = inner;
            if (is_improvement(shrinker, NULL))
                return;
            piece->substitute = 0;
        }
        inner = pieces[inner].is_simplified || pieces[inner].kind == piece->kind ? pieces[inner].after : inner + 1;
    }
}

/* From the last to the first, since uses follow their declarations. */
static void shrink_range(Shrinker *shrinker, uint32_t first, uint32_t after, bool is_thorough)
{
    if (first >= after)
        return;
    Piece *piece = &shrinker->program->pieces.items[first];
    shrink_range(shrinker, piece->after, after, is_thorough);
    if (piece->is_simplified || (piece->kind >= 0 && !is_thorough) || try_simplest(shrinker, piece))
        return;
    if (!piece->substitute && is_thorough)
        try_substitutes(shrinker, first);
    if (piece->substitute)
        shrink_range(shrinker, piece->substitute, shrinker->program->pieces.items[piece->substitute].after,
                     is_thorough);
    else
        shrink_range(shrinker, first + 1, piece->after, is_thorough);
}

void program_shrink(Program *program, bool (*still_fails)(const char *text, void *context), void *context)
{
    Shrinker shrinker = {program, still_fails, context, SIZE_MAX};
    is_improvement(&shrinker, NULL);
    shrink_range(&shrinker, 0, program->pieces.count, false);
    for (size_t before = 0; before != shrinker.size;) {
        before = shrinker.size;
        shrink_range(&shrinker, 0, program->pieces.count, true);
    }
}

/* library.c - choosing the pieces of the library that a program needs. */
#include "front/pp/assembly.h"
#include "front/pp/state.h"

#include <stdlib.h>

typedef struct {
    uint32_t index;
    uint32_t place;      /* how many of the program's tokens come before it */
    uint32_t start, end; /* in Selection.tokens */
} ChosenPiece;

typedef struct {
    Preprocessor *pp;
    const Library *library;
    Bitset is_chosen;
    VEC(bool) was_mentioned; /* by Name.id */
    VEC(ChosenPiece) pieces;
    TokenVec tokens;
} Selection;

const LibraryHeader *library_find_header(const Library *library, const char *name)
{
    for (uint32_t low = 0, high = library->header_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        int order = strcmp(library->text + library->headers[middle].name, name);
        if (!order)
            return &library->headers[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const LibraryKey *library_key_from(const Library *library, const char *name)
{
    uint32_t low = 0;
    for (uint32_t high = library->key_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (strcmp(library->text + library->keys[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return library->keys + low;
}

const LibraryKey *library_first_key(const Library *library, const char *name)
{
    const LibraryKey *key = library_key_from(library, name);
    return key < library->keys + library->key_count && !strcmp(library->text + key->name, name) ? key : NULL;
}

const LibraryKey *library_next_key(const Library *library, const LibraryKey *key)
{
    return key + 1 < library->keys + library->key_count && key[1].name == key->name ? key + 1 : NULL;
}

static void choose_pieces(Selection *selection, const char *name)
{
    Preprocessor *pp = selection->pp;
    const Library *library = selection->library;
    const char *previous = "";
    for (const LibraryKey *key = library_first_key(library, name); key; key = library_next_key(library, key)) {
        const LibraryPiece *piece = &library->pieces[key->piece];
        const Header *header = &pp->library[piece->header];
        if (!header->text || !bitset_insert(&selection->is_chosen, key->piece))
            continue;
        ChosenPiece chosen = {.index = key->piece, .place = header->place};
        /* Many headers have the piece `namespace std {}`, and the earliest will do. */
        if (!selection->pieces.count || strcmp(previous, library->text + piece->text) != 0)
            VEC_PUSH(&pp->scratch, &selection->pieces, chosen);
        else if (chosen.place < VEC_LAST(&selection->pieces).place)
            VEC_LAST(&selection->pieces) = chosen;
        previous = library->text + piece->text;
    }
}

static void mention(Selection *selection, const Token *token)
{
    if (token->kind != TOKEN_IDENTIFIER && !token_is_keyword(token))
        return;
    Preprocessor *pp = selection->pp;
    const Name *name = token->name;
    VEC_RESERVE(&pp->scratch, &selection->was_mentioned, pp->names->count);
    ASSERT(selection->was_mentioned.items);
    if (selection->was_mentioned.items[name->id])
        return;
    selection->was_mentioned.items[name->id] = true;
    choose_pieces(selection, name->text);

    /* A program's __builtin_sinf stands for sinf, and its __builtin_sinl for sin. */
    size_t prefix = strlen("__builtin_");
    if (token->flags & TOKEN_IN_LIBRARY || strncmp(name->text, "__builtin_", prefix) != 0)
        return;
    choose_pieces(selection, name->text + prefix);
    if (name->text[name->length - 1] == 'l')
        choose_pieces(selection, arena_text(&pp->scratch, name->text + prefix, name->length - prefix - 1));
}

static void mention_for_assembly(Selection *selection, const Token *keyword)
{
    Preprocessor *pp = selection->pp;
    TextVec names = assembly_needs(&pp->scratch, selection->library, keyword);
    for (uint32_t i = 0; i < names.count; i++)
        mention(selection, &(Token){.name = names_get(pp->names, names.items[i]), .kind = TOKEN_IDENTIFIER});
}

static void read_piece(Selection *selection, uint32_t position)
{
    Preprocessor *pp = selection->pp;
    const Library *library = selection->library;
    const LibraryPiece *piece = &library->pieces[selection->pieces.items[position].index];
    const char *path = library->text + library->headers[piece->header].name, *text = library->text + piece->text;
    SourceFile *file = sources_add(pp->diags->sources, path, text, (uint32_t)strlen(text));
    file->is_library = true;
    file->lines_before = piece->line - 1;

    selection->pieces.items[position].start = selection->tokens.count;
    Lexer lexer = lexer_start(&pp->vocabulary, file);
    for (Token token = lexer_next(&lexer); token.kind != TOKEN_END; token = lexer_next(&lexer)) {
        token.flags |= TOKEN_IN_LIBRARY;
        VEC_PUSH(&pp->scratch, &selection->tokens, token);
        mention(selection, &token);
    }
    selection->pieces.items[position].end = selection->tokens.count;
}

static int compare_pieces(const void *left, const void *right)
{
    const ChosenPiece *a = left, *b = right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static TokenVec merge(const Selection *selection, const TokenVec *program, uint32_t *first_user_token)
{
    Preprocessor *pp = selection->pp;
    TokenVec out = {0};
    uint32_t total = selection->tokens.count + program->count, first_user = *first_user_token;
    out.capacity = total + total / 16;
    out.items = arena_take(pp->arena, out.capacity * sizeof(Token));
    for (uint32_t i = 0, next = 0; i < program->count; i++) {
        for (; next < selection->pieces.count && selection->pieces.items[next].place == i; next++)
            for (uint32_t j = selection->pieces.items[next].start; j < selection->pieces.items[next].end; j++)
                pp_emit(pp->names, &out, selection->tokens.items[j]);
        if (i == first_user)
            *first_user_token = out.count;
        pp_emit(pp->names, &out, program->items[i]);
    }
    return out;
}

TokenVec pp_add_library(Preprocessor *pp, const TokenVec *program, uint32_t *first_user_token)
{
    const Library *library = pp->options->library;
    Selection selection = {.pp = pp, .library = library, .is_chosen = bitset_new(&pp->scratch, library->piece_count)};
    names_get(pp->names, LIBRARY_PRAGMA_UNROLL)->keyword = TOKEN_PRAGMA_UNROLL;
    names_get(pp->names, LIBRARY_PRAGMA_END)->keyword = TOKEN_PRAGMA_END;
    for (uint32_t i = 0; i < program->count; i++) {
        mention(&selection, &program->items[i]);
        if (program->items[i].kind == TOKEN_KW_ASM)
            mention_for_assembly(&selection, &program->items[i]);
        else if (program->items[i].kind == TOKEN_SHL && program->items[i + 1].kind == TOKEN_LESS)
            choose_pieces(&selection, LIBRARY_CONFIGURE_LAUNCH);
    }
    for (uint32_t i = 0; i < selection.pieces.count; i++)
        read_piece(&selection, i);
    if (selection.pieces.count)
        qsort(selection.pieces.items, selection.pieces.count, sizeof(ChosenPiece), compare_pieces);
    return merge(&selection, program, first_user_token);
}

/* main.c - the build tool that turns headers into the index of pp/library.h.
 *
 *     index-library OUTPUT.c HEADER...
 *
 * It runs in the project's root. Conditions around declarations are decided here, once, for device code on the
 * default architecture; conditions around macros are decided at each compilation. */
#include "base/file.h"
#include "front/pp/pp.h"
#include "front/pp/refused.h"
#include "tools/index_headers/split.h"

#include <stdio.h>
#include <stdlib.h>

#define ALIASES_PATH "include/barracuda/device/standard/aliases.txt"
/* Macros that only serve to write the headers, and that programs never see. */
#define PRIVATE_PREFIX "__BC_"

#if defined __x86_64__
#define MACHINE_DEFINITION "#define __x86_64__ 1\n"
#elif defined __aarch64__
#define MACHINE_DEFINITION "#define __aarch64__ 1\n"
#else
#error the host must be x86-64 or AArch64
#endif

/* A header's name is its path below the first of these that holds it. The first holds the stand-ins. */
static const char *const roots[] = {"include/barracuda/device/standard/", "include/barracuda/small/", "include/"};

typedef struct {
    const char *name, *directives;
    bool is_stand_in;
} Header;

typedef struct {
    const Name *name;
    uint32_t piece;
} Key;

typedef struct {
    Arena *arena;
    Names names;
    Diags diags;
    VEC(Header) headers;
    Buffer text;
    Library library;
} Indexer;

static const char *header_name(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (!strncmp(path, roots[i], strlen(roots[i])))
            return path + strlen(roots[i]);
    return path;
}

static const SourceFile *add_source(Indexer *indexer, const char *path, const char *text)
{
    if (!text)
        diag_error(&indexer->diags, 0, "cannot read '%s'", path);
    return sources_add(indexer->diags.sources, path, text ? text : "", text ? (uint32_t)strlen(text) : 0);
}

/* Each line is a header's name, a colon, and the names that stand for it. A line may go on, indented. */
static void read_aliases(Indexer *indexer)
{
    const char *c = add_source(indexer, ALIASES_PATH, file_read_text(indexer->arena, ALIASES_PATH, NULL))->text;
    for (const char *directives = ""; *(c += strspn(c, " \n"));) {
        size_t length = strcspn(c, *c == '#' ? "\n" : " \n");
        if (*c != '#' && c[length - 1] == ':')
            directives = arena_printf(indexer->arena, "#include <%.*s>\n", (int)length - 1, c);
        else if (*c != '#')
            VEC_PUSH(indexer->arena, &indexer->headers,
                     ((Header){arena_text(indexer->arena, c, length), directives, true}));
        c += length;
    }
}

static void add_refused_headers(Indexer *indexer)
{
    for (const RefusedLibrary *library = refused_libraries; library->prefix; library++)
        for (const char *c = library->host_headers; *(c += strspn(c, " ")); c += strcspn(c, " "))
            VEC_PUSH(indexer->arena, &indexer->headers,
                     ((Header){arena_text(indexer->arena, c, strcspn(c, " ")), "#include <stdint.h>\n", true}));
}

static bool is_kept_directive(const Token *hash)
{
    if (hash->kind != TOKEN_HASH || hash[1].kind == TOKEN_END)
        return false;
    if (name_is(hash[1].name, "pragma"))
        return name_is(hash[2].name, "once") || strstr(hash[2].name->text, "_macro");
    return hash[1].kind == TOKEN_KW_ELSE || hash[2].flags & TOKEN_STARTS_LINE ||
           strncmp(hash[2].name->text, PRIVATE_PREFIX, strlen(PRIVATE_PREFIX)) != 0;
}

/* The index has no folders, so a quoted name is resolved here. */
static const char *quoted_header(Indexer *indexer, const char *includer, const Name *quoted)
{
    const char *name = arena_text(indexer->arena, quoted->text + 1, quoted->length - 2);
    const char *folder = path_folder(indexer->arena, includer), *rest = name;
    for (; !strncmp(rest, "../", 3); rest += 3)
        folder = path_folder(indexer->arena, folder);
    const char *beside = path_join(indexer->arena, folder, rest);
    return file_exists(beside) ? header_name(beside) : name;
}

static void read_directives(Indexer *indexer, const char *path)
{
    const SourceFile *file = add_source(indexer, path, file_read_text(indexer->arena, path, NULL));
    Buffer text = {.arena = indexer->arena};
    if (!strcmp(header_name(path), LIBRARY_PLATFORM))
        buffer_puts(&text, MACHINE_DEFINITION);
    for (const Token *token = pp_tokenize(&indexer->names, &indexer->diags, file).items; token->kind != TOKEN_END;) {
        const Token *start = token++;
        while (token->kind != TOKEN_END && !(token->flags & TOKEN_STARTS_LINE))
            token++;
        if (!is_kept_directive(start))
            continue;
        if (name_is(start[1].name, "include") && start[2].kind == TOKEN_STRING) {
            buffer_printf(&text, "#include <%s>\n", quoted_header(indexer, path, start[2].name));
            continue;
        }
        for (const Token *word = start; word < token; word++)
            pp_print_spaced(&text, word > start ? word - 1 : NULL, word);
        buffer_putc(&text, '\n');
    }
    bool is_stand_in = !strncmp(path, roots[0], strlen(roots[0]));
    VEC_PUSH(indexer->arena, &indexer->headers, ((Header){header_name(path), buffer_text(&text), is_stand_in}));
}

static uint32_t add_text(Indexer *indexer, const char *text)
{
    uint32_t offset = (uint32_t)indexer->text.size;
    buffer_append(&indexer->text, text, strlen(text) + 1);
    indexer->library.text = indexer->text.data;
    return offset;
}

static int compare_headers(const void *a, const void *b)
{
    return strcmp(((const Header *)a)->name, ((const Header *)b)->name);
}

/* Names come before all else, so that a search touches few pages. */
static void lay_out_headers(Indexer *indexer)
{
    uint32_t count = indexer->headers.count;
    LibraryHeader *headers = ARENA_ARRAY(indexer->arena, LibraryHeader, count);
    if (count)
        qsort(indexer->headers.items, count, sizeof(Header), compare_headers);
    indexer->text.size = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i && !compare_headers(&indexer->headers.items[i - 1], &indexer->headers.items[i]))
            diag_error(&indexer->diags, 0, "two headers are named <%s>", indexer->headers.items[i].name);
        headers[i].is_stand_in = indexer->headers.items[i].is_stand_in;
        headers[i].name = add_text(indexer, indexer->headers.items[i].name);
    }
    for (uint32_t i = 0; i < count; i++)
        headers[i].directives = add_text(indexer, indexer->headers.items[i].directives);
    indexer->library.headers = headers;
    indexer->library.header_count = count;
}

/* The index holds only the aliases at this point, so the headers themselves come from their files. */
static Preprocessed read_headers(Indexer *indexer, char **paths)
{
    PpOptions options = {.library = &indexer->library, .definitions = MACHINE_DEFINITION, .keeps_every_pragma = true};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        VEC_PUSH(indexer->arena, &options.system_folders, roots[i]);
    Buffer all = {.arena = indexer->arena};
    for (; *paths; paths++)
        buffer_printf(&all, "#include <%s>\n", header_name(*paths));
    for (uint32_t i = 0; i < indexer->headers.count; i++)
        buffer_puts(&all, indexer->headers.items[i].directives);
    lay_out_headers(indexer);
    return preprocess(&indexer->names, &indexer->diags, &options, add_source(indexer, "<all>", buffer_text(&all)));
}

static int compare_keys(const void *left, const void *right)
{
    const Key *a = left, *b = right;
    return a->name != b->name ? strcmp(a->name->text, b->name->text) : (a->piece > b->piece) - (a->piece < b->piece);
}

static void lay_out_keys(Indexer *indexer, PieceVec pieces)
{
    VEC(Key) keys = {0};
    for (uint32_t i = 0; i < pieces.count; i++)
        for (uint32_t j = 0; j < pieces.items[i].keys.count; j++)
            VEC_PUSH(indexer->arena, &keys, ((Key){pieces.items[i].keys.items[j], i}));
    if (keys.count)
        qsort(keys.items, keys.count, sizeof(Key), compare_keys);
    LibraryKey *rows = ARENA_ARRAY(indexer->arena, LibraryKey, keys.count);
    for (uint32_t i = 0; i < keys.count; i++) {
        bool repeats = i && keys.items[i - 1].name == keys.items[i].name;
        rows[i].name = repeats ? rows[i - 1].name : add_text(indexer, keys.items[i].name->text);
        rows[i].piece = keys.items[i].piece;
    }
    indexer->library.keys = rows;
    indexer->library.key_count = keys.count;
}

static void lay_out_pieces(Indexer *indexer, PieceVec pieces)
{
    LibraryPiece *rows = ARENA_ARRAY(indexer->arena, LibraryPiece, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++) {
        const Piece *piece = &pieces.items[i];
        const LibraryHeader *header = library_find_header(&indexer->library, header_name(piece->position.path));
        ASSERT(header);
        rows[i] = (LibraryPiece){(uint32_t)(header - indexer->library.headers), piece->position.line,
                                 add_text(indexer, piece->text)};
    }
    indexer->library.pieces = rows;
    indexer->library.piece_count = pieces.count;
}

static void print_library(Buffer *out, const Library *library, size_t text_size)
{
    buffer_puts(out, "/* Generated from include/ by src/tools/index_headers. */\n#include \"front/pp/library.h\"\n"
                     "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\nstatic const char text[] = \"");
    for (const char *c = library->text; c < library->text + text_size; c++)
        if (*c < ' ' || *c > '~' || strchr("\"\\?", *c))
            buffer_printf(out, *c ? "\\%03o" : "\\%03o\"\n\"", (unsigned char)*c);
        else
            buffer_putc(out, *c);
    buffer_puts(out, "\";\nstatic const LibraryHeader headers[] = {\n");
    for (const LibraryHeader *row = library->headers; row < library->headers + library->header_count; row++)
        buffer_printf(out, "{%u, %u, %d},\n", row->name, row->directives, row->is_stand_in);
    buffer_puts(out, "};\nstatic const LibraryPiece pieces[] = {\n");
    for (const LibraryPiece *row = library->pieces; row < library->pieces + library->piece_count; row++)
        buffer_printf(out, "{%u, %u, %u},\n", row->header, row->line, row->text);
    buffer_puts(out, "};\nstatic const LibraryKey keys[] = {\n");
    for (const LibraryKey *row = library->keys; row < library->keys + library->key_count; row++)
        buffer_printf(out, "{%u, %u},\n", row->name, row->piece);
    buffer_printf(out, "};\nconst Library device_library = {text, headers, pieces, keys, %u, %u, %u};\n",
                  library->header_count, library->piece_count, library->key_count);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: index-library OUTPUT.c HEADER...\n", stderr);
        return EXIT_FAILURE;
    }
    Arena arena = {0};
    Sources sources = {.arena = &arena};
    Indexer indexer = {.arena = &arena, .names.arena = &arena, .diags.sources = &sources, .text.arena = &arena};
    indexer.library.keys = ARENA_NEW(&arena, LibraryKey); /* none yet, but searched all the same */
    read_aliases(&indexer);
    add_refused_headers(&indexer);
    Preprocessed all = read_headers(&indexer, argv + 2);
    PieceVec pieces = split_declarations(&arena, &indexer.diags, all.tokens.items);
    for (uint32_t i = 0; i < all.dependencies.count; i++)
        read_directives(&indexer, all.dependencies.items[i]);
    lay_out_headers(&indexer);
    lay_out_keys(&indexer, pieces);
    lay_out_pieces(&indexer, pieces);

    Buffer out = {.arena = &arena};
    print_library(&out, &indexer.library, indexer.text.size);
    if (!indexer.diags.error_count && !file_write(&arena, argv[1], out.data, out.size))
        diag_error(&indexer.diags, 0, "cannot write '%s'", argv[1]);
    arena_free(&arena);
    return indexer.diags.error_count ? EXIT_FAILURE : EXIT_SUCCESS;
}

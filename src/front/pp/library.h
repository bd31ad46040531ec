/* library.h - the compiler's own headers, indexed at build time so that what a program does not use costs nothing.
 *
 * A header is kept in two halves. Its directives run when it is included, as any header's do. Its declarations are
 * already preprocessed, one piece each, and a piece joins the program only if its header was included and a name that
 * it declares is mentioned, by the program or by another piece that joined. */
#ifndef BARRACUDA_PP_LIBRARY_H
#define BARRACUDA_PP_LIBRARY_H
#include "base/base.h"

/* Texts are offsets into Library.text rather than pointers, which the loader would have to relocate at every start. */
typedef struct {
    uint32_t name, directives;
    bool is_stand_in; /* for one of the host's headers: a small part of it, or nothing */
} LibraryHeader;

typedef struct {
    uint32_t header, line, text;
} LibraryPiece;

typedef struct {
    uint32_t name, piece;
} LibraryKey;

typedef struct {
    const char *text;
    const LibraryHeader *headers; /* sorted by name */
    const LibraryPiece *pieces;   /* in order of declaration */
    const LibraryKey *keys;       /* sorted by name */
    uint32_t header_count, piece_count, key_count;
} Library;

/* Every program starts with the first of these, the command line's macros, and the second. */
#define LIBRARY_PLATFORM "barracuda/device/platform.h"
#define LIBRARY_PRELUDE "barracuda/device/prelude.h"
/* What a launch in device code calls. */
#define LIBRARY_CONFIGURE_LAUNCH "__barracuda_configure"

/* How a piece, which holds no directives, spells TOKEN_PRAGMA_UNROLL and TOKEN_PRAGMA_END. */
#define LIBRARY_PRAGMA_UNROLL "__pragma_unroll__"
#define LIBRARY_PRAGMA_END "__pragma_end__"

/* NULL if there is none. */
const LibraryHeader *library_find_header(const Library *library, const char *name);
/* The first key that does not sort before `name`, or the end of the keys. */
const LibraryKey *library_key_from(const Library *library, const char *name);
/* The keys of one name, in turn; NULL when there are no more. */
const LibraryKey *library_first_key(const Library *library, const char *name);
const LibraryKey *library_next_key(const Library *library, const LibraryKey *key);

/* Generated from include/ by src/tools/index_headers. */
extern const Library device_library;
#endif

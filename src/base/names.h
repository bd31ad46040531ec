/* names.h - interned spellings: equal text is the same Name, so names compare by address. */
#ifndef BARRACUDA_BASE_NAMES_H
#define BARRACUDA_BASE_NAMES_H
#include "base/arena.h"

/* The last three fields start as zero. They let each stage find what a name means without a search. */
typedef struct {
    const char *text; /* terminated */
    uint32_t length, hash;
    uint32_t id;      /* counts from 0 in order of first use */
    uint16_t keyword; /* the lexer's: a TokenKind */
    uint16_t builtin; /* semantic analysis's */
    void *macro;      /* the preprocessor's */
} Name;

/* Start one as `Names names = {.arena = arena}`. */
typedef struct {
    Arena *arena;
    Name **slots;
    uint32_t count, capacity;
} Names;

/* These copy the text. */
Name *names_intern(Names *names, const char *text, size_t length);
Name *names_get(Names *names, const char *text);
/* NULL if the text was never interned. */
Name *names_find(const Names *names, const char *text, size_t length);
uint32_t names_hash(const char *text, size_t length);

static inline bool name_is(const Name *name, const char *text)
{
    return !strcmp(name->text, text);
}
#endif

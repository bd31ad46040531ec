/* assembly.c - reads the words in the strings of an asm statement, and finds the library's functions for each. */
#include "front/pp/assembly.h"

#include <ctype.h>

#define PREFIX "__ptx_"

/* Adds the names that are `stem`, or `stem` and more after an underscore. */
static void add_names(Arena *arena, const Library *library, const char *stem, TextVec *names)
{
    size_t length = strlen(stem);
    const LibraryKey *end = library->keys + library->key_count;
    for (const LibraryKey *key = library_key_from(library, stem); key < end; key++) {
        const char *name = library->text + key->name;
        if (strncmp(name, stem, length) != 0)
            break;
        if (!name[length] || name[length] == '_' || stem[length - 1] == '_')
            VEC_PUSH(arena, names, name);
    }
}

static void add_names_for_words(Arena *arena, const Library *library, const char *text, TextVec *names)
{
    while (*text) {
        int length = 0;
        while (isalnum((unsigned char)text[length]))
            length++;
        if (length > 1 && isalpha((unsigned char)*text))
            add_names(arena, library, arena_printf(arena, PREFIX "%.*s", length, text), names);
        /* The letter of an escape such as \n is no part of the word that follows. */
        text += *text == '\\' && text[1] ? 2 : MAX(length, 1);
    }
}

TextVec assembly_needs(Arena *arena, const Library *library, const Token *keyword)
{
    TextVec names = {0};
    Buffer text = {.arena = arena};
    for (const Token *token = keyword; token->kind != TOKEN_SEMICOLON && token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_STRING) {
            buffer_putc(&text, ' ');
        } else if (name_is(token->name, "\"C\"") && token[1].kind == TOKEN_LPAREN) {
            /* This operand is more text, which only the parser can work out. */
            add_names(arena, library, PREFIX, &names);
        } else {
            /* Neighbouring strings join, perhaps in the middle of a word. */
            buffer_append(&text, token->name->text + 1, token->name->length - 2);
        }
    }
    add_names_for_words(arena, library, buffer_text(&text), &names);
    return names;
}

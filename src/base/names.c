/* The table of names uses open addressing with linear probing, and is never more than half full. */
#include "base/names.h"

enum { FIRST_CAPACITY = 2048 };

uint32_t names_hash(const char *text, size_t length)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 33 + (unsigned char)text[i];
    hash *= 0x9e3779b1;
    return hash ^ hash >> 15;
}

static Name **find_slot(const Names *names, const char *text, size_t length, uint32_t hash)
{
    for (uint32_t i = hash;; i++) {
        Name **slot = &names->slots[i & (names->capacity - 1)];
        const Name *name = *slot;
        if (!name || (name->hash == hash && name->length == length && !memcmp(name->text, text, length)))
            return slot;
    }
}

static void grow(Names *names)
{
    Names old = *names;
    names->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    names->slots = ARENA_ARRAY(names->arena, Name *, names->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *find_slot(names, old.slots[i]->text, old.slots[i]->length, old.slots[i]->hash) = old.slots[i];
}

Name *names_intern(Names *names, const char *text, size_t length)
{
    if (2 * names->count >= names->capacity)
        grow(names);
    uint32_t hash = names_hash(text, length);
    Name **slot = find_slot(names, text, length, hash);
    if (!*slot) {
        Name *name = arena_alloc(names->arena, sizeof *name + length + 1);
        name->text = memcpy(name + 1, text, length);
        name->length = (uint32_t)length;
        name->hash = hash;
        name->id = names->count++;
        *slot = name;
    }
    return *slot;
}

Name *names_get(Names *names, const char *text)
{
    return names_intern(names, text, strlen(text));
}

Name *names_find(const Names *names, const char *text, size_t length)
{
    return names->capacity ? *find_slot(names, text, length, names_hash(text, length)) : NULL;
}

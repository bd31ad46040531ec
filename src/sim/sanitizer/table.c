#include "sim/sanitizer/table.h"

#include <stdlib.h>

static TableEntry *entry_for(const Table *table, uint64_t key)
{
    size_t mask = table->capacity - 1, index = (size_t)(key * 0x9e3779b97f4a7c15 >> 32) & mask;
    while (table->entries[index].key && table->entries[index].key != key)
        index = (index + 1) & mask;
    return &table->entries[index];
}

void *table_find(const Table *table, uint64_t key)
{
    return table->count ? entry_for(table, key)->value : NULL;
}

static bool grow(Table *table)
{
    Table larger = {NULL, table->count, MAX(2 * table->capacity, 16)};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key)
            *entry_for(&larger, table->entries[i].key) = table->entries[i];
    free(table->entries);
    *table = larger;
    return true;
}

void **table_slot(Table *table, uint64_t key)
{
    if (2 * table->count >= table->capacity && !grow(table))
        return NULL;
    TableEntry *entry = entry_for(table, key);
    table->count += !entry->key;
    entry->key = key;
    return &entry->value;
}

void *table_obtain(Table *table, uint64_t key, size_t bytes)
{
    void **slot = table_slot(table, key);
    if (slot && !*slot)
        *slot = calloc(1, bytes);
    return slot ? *slot : NULL;
}

void table_clear(Table *table, void (*release)(void *))
{
    for (size_t i = 0; release && i < table->capacity; i++)
        if (table->entries[i].value)
            release(table->entries[i].value);
    free(table->entries);
    *table = (Table){0};
}

/* table.h - pointers by 64-bit key. Unlike base/map.h it reports a lack of memory. A zeroed one is empty. */
#ifndef BARRACUDA_SIM_SANITIZER_TABLE_H
#define BARRACUDA_SIM_SANITIZER_TABLE_H
#include "base/base.h"

typedef struct {
    uint64_t key; /* never 0 */
    void *value;  /* NULL in an unused entry */
} TableEntry;

typedef struct {
    TableEntry *entries;
    size_t count, capacity;
} Table;

void *table_find(const Table *table, uint64_t key);
/* Where the key's value is, until the next key is added; NULL without memory. A new value is NULL. */
void **table_slot(Table *table, uint64_t key);
/* The key's value, which is made as `bytes` zero bytes if it is new; NULL without memory. */
void *table_obtain(Table *table, uint64_t key, size_t bytes);
/* Gives each value to `release`, if there is one, and leaves the table empty. */
void table_clear(Table *table, void (*release)(void *));
#endif

/* footprint.c - builds a footprint. It comes out the same whichever threads made its parts, and in whatever order. */
#include "sim/sanitizer/footprint.h"

#include "sim/sanitizer/bits.h"

#include <stdlib.h>

enum { MAX_PAGES_OF_VALUES = (4 << 20) / PAGE_BYTES };

static void release(void *print)
{
    free(((Print *)print)->values);
    free(print);
}

void footprint_clear(Footprint *footprint)
{
    for (unsigned use = 0; use < USE_COUNT; use++)
        table_clear(&footprint->prints[use], release);
}

static void offer_site(const Sites *sites, uint16_t *kept, uint32_t offered)
{
    const Site *old = sites->numbered[*kept], *site = sites->numbered[offered];
    if (site && (!old || site->pc > old->pc || (site->pc == old->pc && site > old)))
        *kept = (uint16_t)offered;
}

static bool mark_page(Table *prints, const Sites *sites, Mark mark)
{
    uint64_t start = mark.address % PAGE_BYTES, end = start + mark.size;
    Print *print = table_obtain(prints, mark.address / PAGE_BYTES + 1, sizeof *print);
    if (!print)
        return false;
    bits_set(print->bits, start, end);
    for (uint64_t sector = start / SECTOR_BYTES; mark.site && sector * SECTOR_BYTES < end; sector++)
        offer_site(sites, &print->sites[sector], mark.site->number);
    if (!mark.values || prints->count > MAX_PAGES_OF_VALUES)
        return true;
    if (!print->values && !(print->values = malloc(PAGE_BYTES)))
        return false;
    memcpy(print->values + start, mark.values, mark.size);
    return true;
}

bool footprint_mark(Footprint *footprint, const Sites *sites, Mark mark)
{
    for (uint64_t end = mark.address + mark.size; mark.address < end; mark.address += mark.size) {
        mark.size = MIN(end - mark.address, PAGE_BYTES - mark.address % PAGE_BYTES);
        if (!mark_page(&footprint->prints[mark.use], sites, mark))
            return false;
        if (mark.values)
            mark.values += mark.size;
    }
    return true;
}

static void merge_print(Print *print, const Sites *sites, const Print *part)
{
    for (size_t i = 0; i < COUNT_OF(print->bits); i++)
        print->bits[i] |= part->bits[i];
    for (size_t i = 0; i < COUNT_OF(print->sites); i++)
        offer_site(sites, &print->sites[i], part->sites[i]);
    for (size_t i = 0; print->values && part->values && i < PAGE_BYTES; i++)
        if (bits_get(part->bits, i))
            print->values[i] = part->values[i];
}

static bool merge_table(Table *prints, const Sites *sites, Table *part)
{
    for (size_t i = 0; i < part->capacity; i++) {
        TableEntry *entry = &part->entries[i];
        void **slot = entry->value ? table_slot(prints, entry->key) : NULL;
        if (entry->value && !slot)
            return false;
        if (slot && *slot)
            merge_print(*slot, sites, entry->value);
        else if (slot)
            SWAP(void *, *slot, entry->value);
    }
    return true;
}

bool footprint_merge(Footprint *footprint, const Sites *sites, Footprint *part)
{
    bool is_merged = true;
    for (unsigned use = 0; use < USE_COUNT; use++)
        is_merged &= merge_table(&footprint->prints[use], sites, &part->prints[use]);
    footprint_clear(part);
    const Table *writes = &footprint->prints[USE_WRITE];
    for (size_t i = 0; writes->count > MAX_PAGES_OF_VALUES && i < writes->capacity; i++) {
        Print *print = writes->entries[i].value;
        if (print) {
            free(print->values);
            print->values = NULL;
        }
    }
    return is_merged;
}

#include "sim/sanitizer/shadow.h"

#include <stdlib.h>

bool page_add_plane(Page *page, Plane plane)
{
    page->planes[plane] = calloc(PAGE_BYTES >> page_piece_bits(page), sizeof(Cell));
    return page->planes[plane] != NULL;
}

void page_clear(Page *page)
{
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++)
        free(page->planes[plane]);
    *page = (Page){0};
}

bool page_split(Page *page, unsigned piece_bits)
{
    Page finer = {.splits = MAX_PIECE_BITS - piece_bits};
    unsigned added = finer.splits - page->splits;
    for (unsigned plane = 0; plane < PLANE_COUNT; plane++) {
        if (!page->planes[plane])
            continue;
        if (!page_add_plane(&finer, (Plane)plane)) {
            page_clear(&finer);
            return false;
        }
        for (size_t i = 0; i < (size_t)PAGE_BYTES >> piece_bits; i++)
            finer.planes[plane][i] = page->planes[plane][i >> added];
    }
    page_clear(page);
    *page = finer;
    return true;
}

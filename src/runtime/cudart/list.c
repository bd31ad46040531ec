/* list.c - see list.h. */
#include "runtime/cudart/list.h"

#include <stdlib.h>

bool list_add(List *list, void *item)
{
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 1;
        void **items = (void **)realloc((void *)list->items, capacity * sizeof *items);
        if (!items)
            return false;
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = item;
    return true;
}

static size_t place_of(const List *list, const void *item)
{
    size_t place = 0;
    while (place < list->count && list->items[place] != item)
        place++;
    return place;
}

bool list_has(const List *list, const void *item)
{
    return place_of(list, item) < list->count;
}

bool list_remove(List *list, const void *item)
{
    size_t place = place_of(list, item);
    if (place == list->count)
        return false;
    memmove((void *)&list->items[place], (void *)&list->items[place + 1], (--list->count - place) * sizeof(void *));
    return true;
}

bool list_assign(List *list, void *const *items, size_t count)
{
    list->count = 0;
    while (list->count < count)
        if (!list_add(list, items[list->count]))
            return false;
    return true;
}

void list_free(List *list)
{
    free((void *)list->items);
    *list = (List){NULL, 0, 0};
}

/* list.h - an array of pointers that grows. Unlike the compiler's, it survives running out of memory. */
#ifndef BARRACUDA_CUDART_LIST_H
#define BARRACUDA_CUDART_LIST_H
#include "base/base.h"

/* A zeroed one is empty. */
typedef struct {
    void **items;
    size_t count, capacity;
} List;

bool list_add(List *list, void *item);
bool list_has(const List *list, const void *item);
/* Keeps the order of the rest. Returns whether the item was there. */
bool list_remove(List *list, const void *item);
bool list_assign(List *list, void *const *items, size_t count);
void list_free(List *list);
#endif

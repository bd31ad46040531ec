/* A handle is a slot's index in its low half and, in its high half, how many objects that slot has held. */
#include "runtime/cudart/handles.h"

#include "runtime/loader/backend.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    const HandleKind *kind; /* NULL if the slot is free */
    void *object;
    const void *owner;
    uint32_t uses, next_free;
} Slot;

static struct {
    pthread_mutex_t lock;
    Slot *slots;
    uint32_t count, first_free; /* the free list ends at `count` */
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool grow(void)
{
    uint32_t count = 2 * table.count + 16;
    Slot *slots = count > table.count ? realloc(table.slots, count * sizeof *slots) : NULL;
    if (!slots)
        return false;
    for (uint32_t i = table.count; i < count; i++)
        slots[i] = (Slot){.next_free = i + 1};
    table.slots = slots;
    table.count = count;
    return true;
}

static void *handle_of(uint32_t index)
{
    return pointer_to((uint64_t)table.slots[index].uses << 32 | index);
}

void *handle_create(const HandleKind *kind, void *object, const void *owner)
{
    void *handle = NULL;
    pthread_mutex_lock(&table.lock);
    if (table.first_free < table.count || grow()) {
        uint32_t index = table.first_free;
        table.first_free = table.slots[index].next_free;
        table.slots[index] = (Slot){kind, object, owner, table.slots[index].uses + 1, 0};
        handle = handle_of(index);
    }
    pthread_mutex_unlock(&table.lock);
    if (!handle)
        kind->destroy(object);
    return handle;
}

static Slot *find(const HandleKind *kind, const void *handle)
{
    uint32_t index = (uint32_t)(uintptr_t)handle;
    bool is_live = index < table.count && table.slots[index].kind == kind && handle_of(index) == handle;
    return is_live ? &table.slots[index] : NULL;
}

void *handle_object(const HandleKind *kind, const void *handle)
{
    pthread_mutex_lock(&table.lock);
    const Slot *slot = find(kind, handle);
    void *object = slot ? slot->object : NULL;
    pthread_mutex_unlock(&table.lock);
    return object;
}

void handle_set_owner(const HandleKind *kind, const void *handle, const void *owner)
{
    pthread_mutex_lock(&table.lock);
    Slot *slot = find(kind, handle);
    if (slot)
        slot->owner = owner;
    pthread_mutex_unlock(&table.lock);
}

/* A destructor may use the table, so it runs without the lock. */
static void vacate(Slot *slot)
{
    Slot old = *slot;
    *slot = (Slot){.uses = old.uses, .next_free = table.first_free};
    table.first_free = (uint32_t)(slot - table.slots);
    pthread_mutex_unlock(&table.lock);
    old.kind->destroy(old.object);
    pthread_mutex_lock(&table.lock);
}

bool handle_destroy(const HandleKind *kind, const void *handle)
{
    pthread_mutex_lock(&table.lock);
    Slot *slot = find(kind, handle);
    bool is_live = slot != NULL;
    if (is_live)
        vacate(slot);
    pthread_mutex_unlock(&table.lock);
    return is_live;
}

void handles_destroy_owned(const void *owner)
{
    pthread_mutex_lock(&table.lock);
    for (uint32_t i = 0; i < table.count; i++)
        if (table.slots[i].kind && table.slots[i].owner == owner)
            vacate(&table.slots[i]);
    pthread_mutex_unlock(&table.lock);
}

void handles_close(void)
{
    free(table.slots);
    table.slots = NULL;
    table.count = table.first_free = 0;
}

void handle_keep_object(void *object)
{
    (void)object;
}

/* handles.h - what a program holds for a stream, an event, a module or a function.
 *
 * A handle is a number that is never given out twice, so a stale or invented one is an error and not a crash. */
#ifndef BARRACUDA_CUDART_HANDLES_H
#define BARRACUDA_CUDART_HANDLES_H
#include "base/base.h"

/* The address of one of these tells a kind of handle from the others. */
typedef struct {
    void (*destroy)(void *object);
} HandleKind;

/* The handle lasts no longer than its owner, if it has one. Without memory, this destroys the object and gives NULL. */
void *handle_create(const HandleKind *kind, void *object, const void *owner);
/* NULL if there is no such handle of this kind. */
void *handle_object(const HandleKind *kind, const void *handle);
void handle_set_owner(const HandleKind *kind, const void *handle, const void *owner);
bool handle_destroy(const HandleKind *kind, const void *handle);
void handles_destroy_owned(const void *owner);
/* Frees the table, when the library that holds it is unloaded. */
void handles_close(void);
/* For an object that is part of another. */
void handle_keep_object(void *object);
#endif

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

/* Without memory, this destroys the object and gives NULL. */
void *handle_create(const HandleKind *kind, void *object);
/* NULL if there is no such handle of this kind. */
void *handle_object(const HandleKind *kind, const void *handle);
bool handle_destroy(const HandleKind *kind, const void *handle);
void handles_destroy_all(void);
#endif

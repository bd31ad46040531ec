/* session.h - one run of the compiler inside another program, which it must neither end nor disturb.
 *
 * The work gets a fresh Driver, on a thread of its own. So it has the stack that deep nesting needs, and its own
 * locale, rounding mode and signal mask, whatever the program's are. However it ends, all its arenas are freed. */
#ifndef BARRACUDA_NVRTC_SESSION_H
#define BARRACUDA_NVRTC_SESSION_H
#include "driver/driver.h"

typedef enum {
    SESSION_SUCCESS,
    SESSION_ERRORS, /* the work reported some */
    SESSION_OUT_OF_MEMORY,
    SESSION_INTERNAL_ERROR
} SessionOutcome;

typedef void SessionWork(Driver *driver, void *context);

/* Sets `*log` to all the messages, from malloc, or to NULL if there are none or no room for them. */
SessionOutcome session_run(SessionWork *work, void *context, char **log);

/* Bytes from malloc, with a zero after them. */
typedef struct {
    char *data;
    size_t size;
} Kept;

/* A copy that outlasts the session. Only its work may call this. */
Kept session_keep(const void *data, size_t size);
#endif

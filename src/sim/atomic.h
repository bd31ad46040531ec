/* atomic.h - the read-modify-write operations, atomic against other threads and against the host program. */
#ifndef BARRACUDA_SIM_ATOMIC_H
#define BARRACUDA_SIM_ATOMIC_H
#include "base/base.h"

typedef enum {
    UPDATE_SWAP,
    UPDATE_IF_EQUAL,
    UPDATE_ADD,
    UPDATE_SUBTRACT,
    UPDATE_INCREMENT,
    UPDATE_DECREMENT,
    UPDATE_MIN,
    UPDATE_MAX,
    UPDATE_SIGNED_MIN,
    UPDATE_SIGNED_MAX,
    UPDATE_AND,
    UPDATE_OR,
    UPDATE_XOR,
    UPDATE_FLOAT_ADD,
    UPDATE_FLOAT_MIN,
    UPDATE_FLOAT_MAX,
    UPDATE_HALVES_ADD,
    UPDATE_BFLOATS_ADD
} Update;

/* Returns the old value. `bytes` is 4 or 8, and `place` is aligned to it. */
uint64_t atomic_update(void *place, unsigned bytes, Update update, uint64_t data, uint64_t comparand);
#endif

/* buffer.h - bytes or text that grow at the end. Start one as `Buffer out = {.arena = arena}`. */
#ifndef BARRACUDA_BASE_BUFFER_H
#define BARRACUDA_BASE_BUFFER_H
#include "base/arena.h"

#include <stdarg.h>

typedef struct {
    Arena *arena;
    char *data;
    size_t size, capacity;
} Buffer;

/* Adds `size` zero bytes and returns where they start. */
char *buffer_extend(Buffer *buffer, size_t size);
void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_putc(Buffer *buffer, char c);
void buffer_puts(Buffer *buffer, const char *text);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Adds the low `size` bytes of `value`, least significant first. */
void buffer_put_le(Buffer *buffer, uint64_t value, size_t size);
/* Adds zero bytes up to a multiple of `alignment`. */
void buffer_align(Buffer *buffer, size_t alignment);
/* The contents, terminated; valid until the next change. */
const char *buffer_text(Buffer *buffer);
#endif

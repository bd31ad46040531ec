/* Appending to a buffer, which moves to a larger place in its arena when it is full. */
#include "base/buffer.h"

#include <stdio.h>

/* Leaves room for a terminator too. */
static void reserve(Buffer *buffer, size_t more)
{
    if (buffer->size + more < buffer->capacity)
        return;
    buffer->capacity = MAX(2 * buffer->capacity, buffer->size + more + 64);
    char *larger = arena_reserve(buffer->arena, buffer->capacity);
    buffer->data = buffer->size ? memcpy(larger, buffer->data, buffer->size) : larger;
}

char *buffer_extend(Buffer *buffer, size_t size)
{
    reserve(buffer, size);
    buffer->size += size;
    return memset(buffer->data + buffer->size - size, 0, size);
}

void buffer_append(Buffer *buffer, const void *data, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), data, size);
}

void buffer_putc(Buffer *buffer, char c)
{
    reserve(buffer, 1);
    buffer->data[buffer->size++] = c;
}

void buffer_puts(Buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    vsnprintf(buffer_extend(buffer, length), length + 1, format, arguments);
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_put_le(Buffer *buffer, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++, value >>= 8)
        buffer_putc(buffer, (char)(value & 0xff));
}

void buffer_align(Buffer *buffer, size_t alignment)
{
    buffer_extend(buffer, align_up(buffer->size, alignment) - buffer->size);
}

const char *buffer_text(Buffer *buffer)
{
    reserve(buffer, 0);
    buffer->data[buffer->size] = '\0';
    return buffer->data;
}

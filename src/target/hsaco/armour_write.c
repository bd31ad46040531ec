/* armour_write.c - from a code object's bytes to their text. */
#include "target/hsaco/armour.h"

enum { BYTES_PER_LINE = 48 };

Buffer armour_write(Arena *arena, const Buffer *image)
{
    Buffer text = {.arena = arena};
    buffer_puts(&text, ARMOUR_HEADING);
    for (size_t i = 0; i < image->size; i++) {
        unsigned char byte = (unsigned char)image->data[i];
        buffer_putc(&text, ARMOUR_DIGITS[byte >> 4]);
        buffer_putc(&text, ARMOUR_DIGITS[byte & 15]);
        if ((i + 1) % BYTES_PER_LINE == 0 || i + 1 == image->size)
            buffer_putc(&text, '\n');
    }
    return text;
}

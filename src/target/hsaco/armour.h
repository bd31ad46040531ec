/* armour.h - a code object or bundle as plain text, which is what -ptx writes. Programs keep PTX in C strings, so it
 * can hold no zero byte. After the heading come the bytes in hexadecimal, and white space anywhere between them:
 *
 *     // barracuda code object, as text, version 1
 *     7f454c46020101400300...
 */
#ifndef BARRACUDA_HSACO_ARMOUR_H
#define BARRACUDA_HSACO_ARMOUR_H
#include "base/buffer.h"

#define ARMOUR_HEADING "// barracuda code object, as text, version 1\n"
#define ARMOUR_DIGITS "0123456789abcdef"

Buffer armour_write(Arena *arena, const Buffer *image);
/* Whether these bytes start with the heading. It reads nothing past a zero byte. */
bool armour_is_present(const void *bytes, size_t size);
/* Writes at most size / 2 bytes to `image`, and returns how many; 0 if the text is damaged. A zero byte ends it. */
size_t armour_read(const char *text, size_t size, unsigned char *image);
#endif

/* armour_read.c - from the text back to the bytes. The runtime links this, so it uses no arena. */
#include "target/hsaco/armour.h"

#include <ctype.h>

enum { HEADING_LENGTH = sizeof ARMOUR_HEADING - 1 };

bool armour_is_present(const void *bytes, size_t size)
{
    return size >= HEADING_LENGTH && !strncmp(bytes, ARMOUR_HEADING, HEADING_LENGTH);
}

size_t armour_read(const char *text, size_t size, unsigned char *image)
{
    static const char digits[] = ARMOUR_DIGITS;
    size_t count = 0;
    for (size_t i = HEADING_LENGTH; i < size && text[i]; i++) {
        if (isspace((unsigned char)text[i]))
            continue;
        const char *high = strchr(digits, text[i++]);
        const char *low = i < size && text[i] ? strchr(digits, text[i]) : NULL;
        if (!high || !low)
            return 0;
        image[count++] = (unsigned char)((high - digits) << 4 | (low - digits));
    }
    return count;
}

/* Reads and writes UTF-8, and converts UTF-16 to it. */
#include "base/unicode.h"

enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 0x3ff, REPLACEMENT_CHARACTER = 0xfffd };

uint32_t utf8_read(const char **c)
{
    uint32_t first = (unsigned char)*(*c)++;
    if (first < 0xc0)
        return first;
    unsigned trailing = 1u + (first >= 0xe0) + (first >= 0xf0);
    uint32_t point = first & 0x3fu >> trailing;
    for (unsigned i = 0; i < trailing; i++) {
        if (((*c)[i] & 0xc0) != 0x80)
            return first;
        point = point << 6 | ((*c)[i] & 0x3f);
    }
    *c += trailing;
    return point;
}

void utf8_put(Buffer *out, uint32_t point)
{
    if (point < 0x80) {
        buffer_putc(out, (char)point);
        return;
    }
    unsigned trailing = 1u + (point >= 0x800) + (point >= 0x10000);
    buffer_put_le(out, 0xff80u >> trailing | point >> 6 * trailing, 1);
    while (trailing-- > 0)
        buffer_put_le(out, 0x80 | (point >> 6 * trailing & 0x3f), 1);
}

bool utf16_is_likely(const char *bytes, size_t size)
{
    if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
        return true;
    return size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3];
}

static uint32_t read_unit(const char *bytes, bool is_big_endian)
{
    return (uint32_t)(unsigned char)bytes[!is_big_endian] << 8 | (unsigned char)bytes[is_big_endian];
}

void utf16_decode(Buffer *out, const char *bytes, size_t size)
{
    bool is_big_endian = !bytes[0] || (unsigned char)bytes[0] == 0xfe;
    for (size_t i = 0; i + 2 <= size; i += 2) {
        uint32_t point = read_unit(bytes + i, is_big_endian);
        uint32_t next = i + 4 <= size ? read_unit(bytes + i + 2, is_big_endian) : 0;
        if (point - HIGH_SURROGATE <= SURROGATE_BITS && next - LOW_SURROGATE <= SURROGATE_BITS) {
            point = 0x10000 + ((point & SURROGATE_BITS) << 10 | (next & SURROGATE_BITS));
            i += 2;
        }
        utf8_put(out, point >> 11 == HIGH_SURROGATE >> 11 ? REPLACEMENT_CHARACTER : point);
    }
}

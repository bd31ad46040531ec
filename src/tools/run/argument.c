#include "tools/run/argument.h"

#include "base/file.h"

#include <errno.h>

#define MAX_BUFFER_BYTES ((uint64_t)1 << 32)

static const char bad_form[] = "expected TYPE:VALUE, TYPExCOUNT[:VALUE,...] or TYPE@FILE";
static const char bad_value[] = "a value is not a number that its type holds";

/* One scalar, or several laid out as a structure. */
static const char *parse_value(const char *text, Buffer *bytes)
{
    unsigned alignment = 1;
    do {
        ElementType type;
        uint64_t bits;
        if (!element_read_type(&text, &type) || *text++ != ':')
            return bad_form;
        if (!element_read(&text, type, &bits) || (*text && *text != '+'))
            return bad_value;
        alignment = MAX(alignment, type.size);
        buffer_align(bytes, type.size);
        buffer_put_le(bytes, bits, type.size);
    } while (*text++);
    buffer_align(bytes, alignment);
    return NULL;
}

/* The values repeat until the buffer is full. */
static const char *parse_array(const char *text, ElementType type, Buffer *bytes)
{
    uint64_t count, bits;
    if (!element_read(&text, (ElementType){'u', 8}, &count) || !count || (*text && *text != ':'))
        return bad_form;
    if (count > MAX_BUFFER_BYTES / type.size)
        return "a buffer holds at most 4 GiB";
    while (*text++) {
        if (!element_read(&text, type, &bits) || (*text && *text != ','))
            return bad_value;
        buffer_put_le(bytes, bits, type.size);
    }
    size_t given = bytes->size, size = count * type.size;
    if (given > size)
        return "there are more values than elements";
    buffer_extend(bytes, size - given);
    for (size_t i = given; given && i < size; i++)
        bytes->data[i] = bytes->data[i - given];
    return NULL;
}

static const char *parse_file(const char *path, ElementType type, Buffer *bytes)
{
    size_t size;
    const char *contents = file_read(bytes->arena, path, &size);
    if (!contents)
        return strerror(errno);
    if (!size || size % type.size)
        return "the file does not hold one or more whole elements";
    buffer_append(bytes, contents, size);
    return NULL;
}

const char *argument_parse(Arena *arena, const char *text, Argument *argument)
{
    const char *rest = text;
    *argument = (Argument){.bytes.arena = arena};
    if (!element_read_type(&rest, &argument->type))
        return bad_form;
    argument->is_buffer = *rest == 'x' || *rest == '@';
    if (!argument->is_buffer)
        return parse_value(text, &argument->bytes);
    return (*rest == 'x' ? parse_array : parse_file)(rest + 1, argument->type, &argument->bytes);
}

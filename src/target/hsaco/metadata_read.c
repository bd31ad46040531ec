/* Reads each kernel's name, arguments and limits from the MessagePack metadata, and steps over all else. */
#include "target/hsaco/metadata.h"

#include "target/hsaco/elf.h"

#include <stdlib.h>

static const char malformed[] = "the kernel metadata is malformed";

/* After the first error every read gives zero, so that callers need to check only at the end. */
typedef struct {
    const uint8_t *at, *end;
    const char *error;
} Cursor;

typedef enum { ITEM_OTHER, ITEM_NUMBER, ITEM_TEXT, ITEM_ARRAY, ITEM_MAP } ItemKind;

typedef struct {
    ItemKind kind;
    uint64_t value; /* the number, the length or the count */
    const char *text;
} Item;

static void refuse(Cursor *cursor, const char *reason)
{
    if (!cursor->error)
        cursor->error = reason;
    cursor->at = cursor->end;
}

static bool has_left(Cursor *cursor, uint64_t size)
{
    if (size > (size_t)(cursor->end - cursor->at))
        refuse(cursor, malformed);
    return !cursor->error;
}

static uint64_t read_big_endian(Cursor *cursor, unsigned width)
{
    uint64_t value = 0;
    if (has_left(cursor, width))
        while (width--)
            value = value << 8 | *cursor->at++;
    return value;
}

static Item read_head(Cursor *cursor)
{
    unsigned tag = (unsigned)read_big_endian(cursor, 1);
    if (tag < PACK_SMALL_MAP)
        return (Item){ITEM_NUMBER, tag, NULL};
    if (tag < PACK_SMALL_TEXT)
        return (Item){tag < PACK_SMALL_ARRAY ? ITEM_MAP : ITEM_ARRAY, tag & 15, NULL};
    if (tag < PACK_NIL)
        return (Item){ITEM_TEXT, tag & 31, NULL};
    if (tag >= PACK_UINT8 && tag < PACK_UINT8 + 4)
        return (Item){ITEM_NUMBER, read_big_endian(cursor, 1U << (tag - PACK_UINT8)), NULL};
    if (tag >= PACK_TEXT8 && tag < PACK_ARRAY16)
        return (Item){ITEM_TEXT, read_big_endian(cursor, 1U << (tag - PACK_TEXT8)), NULL};
    if (tag >= PACK_ARRAY16 && tag < PACK_MAP16 + 2)
        return (Item){tag < PACK_MAP16 ? ITEM_ARRAY : ITEM_MAP, read_big_endian(cursor, 2U << (tag & 1)), NULL};
    if (tag != PACK_NIL && tag != PACK_FALSE && tag != PACK_TRUE)
        refuse(cursor, malformed);
    return (Item){ITEM_OTHER, 0, NULL};
}

/* Steps over a text, but into an array or a map. */
static Item read_item(Cursor *cursor)
{
    Item item = read_head(cursor);
    if (!has_left(cursor, item.kind == ITEM_NUMBER ? 0 : item.value))
        return (Item){ITEM_OTHER, 0, ""};
    item.text = (const char *)cursor->at;
    if (item.kind == ITEM_TEXT)
        cursor->at += item.value;
    return item;
}

static Item expect(Cursor *cursor, ItemKind kind)
{
    Item item = read_item(cursor);
    if (item.kind == kind && item.value <= UINT32_MAX)
        return item;
    refuse(cursor, malformed);
    return (Item){kind, 0, ""};
}

static uint32_t expect_number(Cursor *cursor)
{
    return (uint32_t)expect(cursor, ITEM_NUMBER).value;
}

static void skip_value(Cursor *cursor)
{
    for (uint64_t pending = 1; pending && !cursor->error; pending--) {
        Item item = read_item(cursor);
        if (item.kind == ITEM_ARRAY || item.kind == ITEM_MAP)
            pending += item.value * (item.kind == ITEM_MAP ? 2 : 1);
    }
}

static bool starts_with(Item item, const char *prefix)
{
    return item.value >= strlen(prefix) && !memcmp(item.text, prefix, strlen(prefix));
}

static bool is_text(Item item, const char *text)
{
    return item.value == strlen(text) && starts_with(item, text);
}

static ArgumentKind read_argument_kind(Cursor *cursor)
{
    Item item = expect(cursor, ITEM_TEXT);
#define ARGUMENT_KIND(kind, name, offset, size) \
    if (is_text(item, name))                    \
        return kind;
#include "target/hsaco/argument_kinds.def"
#undef ARGUMENT_KIND
    if (!starts_with(item, "hidden_"))
        refuse(cursor, "a kernel has an argument that is neither a value nor a pointer to global memory");
    return ARGUMENT_OTHER_HIDDEN;
}

static HsacoArgument read_argument(Cursor *cursor)
{
    HsacoArgument argument = {0, 0, ARGUMENT_BY_VALUE};
    for (uint64_t fields = expect(cursor, ITEM_MAP).value; fields && !cursor->error; fields--) {
        Item key = expect(cursor, ITEM_TEXT);
        if (is_text(key, ".offset"))
            argument.offset = expect_number(cursor);
        else if (is_text(key, ".size"))
            argument.size = expect_number(cursor);
        else if (is_text(key, ".value_kind"))
            argument.kind = read_argument_kind(cursor);
        else
            skip_value(cursor);
    }
    return argument;
}

static void read_arguments(Cursor *cursor, HsacoKernel *kernel)
{
    uint64_t count = expect(cursor, ITEM_ARRAY).value;
    kernel->arguments = calloc(count + 1, sizeof *kernel->arguments);
    if (!kernel->arguments) {
        refuse(cursor, hsaco_out_of_memory);
        return;
    }
    while (kernel->argument_count < count && !cursor->error) {
        HsacoArgument argument = read_argument(cursor);
        bool is_explicit = argument.kind == ARGUMENT_BY_VALUE || argument.kind == ARGUMENT_GLOBAL_BUFFER;
        if (is_explicit && kernel->explicit_count++ != kernel->argument_count)
            refuse(cursor, "a kernel has an explicit argument after a hidden one");
        kernel->arguments[kernel->argument_count++] = argument;
    }
}

/* The kernel's name is that of its descriptor, less the suffix. */
static void read_symbol(Cursor *cursor, const Hsaco *object, HsacoKernel *kernel)
{
    Item item = expect(cursor, ITEM_TEXT);
    kernel->name = strndup(item.text, item.value);
    if (!kernel->name) {
        refuse(cursor, hsaco_out_of_memory);
        return;
    }
    const HsacoDefinition *descriptor = hsaco_find_object(object, kernel->name);
    if (!descriptor || descriptor->size != sizeof(KernelDescriptor) || !hsaco_is_descriptor(descriptor)) {
        refuse(cursor, "a kernel of the metadata has no descriptor in the symbol table");
        return;
    }
    kernel->descriptor_address = descriptor->address;
    kernel->name[strlen(kernel->name) - strlen(".kd")] = '\0';
}

static void read_kernel(Cursor *cursor, const Hsaco *object, HsacoKernel *kernel)
{
    for (uint64_t fields = expect(cursor, ITEM_MAP).value; fields && !cursor->error; fields--) {
        Item key = expect(cursor, ITEM_TEXT);
        if (is_text(key, ".args") && !kernel->arguments)
            read_arguments(cursor, kernel);
        else if (is_text(key, ".symbol") && !kernel->name)
            read_symbol(cursor, object, kernel);
        else if (is_text(key, ".vgpr_count"))
            kernel->vgprs = expect_number(cursor);
        else if (is_text(key, ".sgpr_count"))
            kernel->sgprs = expect_number(cursor);
        else if (is_text(key, ".max_flat_workgroup_size"))
            kernel->max_block_threads = expect_number(cursor);
        else
            skip_value(cursor);
    }
    if (!kernel->name || !kernel->max_block_threads)
        refuse(cursor, malformed);
}

static void read_kernels(Cursor *cursor, Hsaco *object)
{
    uint64_t count = expect(cursor, ITEM_ARRAY).value;
    object->kernels = calloc(count + 1, sizeof *object->kernels);
    if (!object->kernels) {
        refuse(cursor, hsaco_out_of_memory);
        return;
    }
    while (object->kernel_count < count && !cursor->error)
        read_kernel(cursor, object, &object->kernels[object->kernel_count++]);
}

const char *metadata_read(Hsaco *object, const uint8_t *bytes, size_t size)
{
    Cursor cursor = {bytes, bytes + size, NULL};
    for (uint64_t fields = expect(&cursor, ITEM_MAP).value; fields && !cursor.error; fields--) {
        if (is_text(expect(&cursor, ITEM_TEXT), "amdhsa.kernels") && !object->kernels)
            read_kernels(&cursor, object);
        else
            skip_value(&cursor);
    }
    if (!object->kernels)
        refuse(&cursor, malformed);
    return cursor.error;
}

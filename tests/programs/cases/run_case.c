/* run_case CASE.cu CODE.hsaco: obeys the case's //! directives through the loader, and compares the buffers with
 * CASE.expected. With --print after them, it prints such a file instead. README.md describes the directives. */
#include "barracuda.h"
#include "base/file.h"
#include "base/vec.h"
#include "tests/support/check.h"
#include "tools/run/element.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GUARD_BYTES = 256, GUARD_VALUE = 0xa5 };

typedef VEC(const char *) Words;

typedef struct {
    const char *name;
    ElementType type;
    size_t count;
    Buffer initial; /* the elements, then guard bytes */
    void *address;
    bool is_checked, is_ignored, is_sorted, has_tolerance;
    double ulp, rtol, atol;
    Words expected; /* the name, then the values */
} CaseBuffer;

typedef struct {
    Arena arena;
    BarracudaDevice *device;
    BarracudaModule *module;
    VEC(CaseBuffer) buffers;
} Case;

static NO_RETURN void stop(const char *format, ...) PRINTF_LIKE(1, 2);
static void stop(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

static void must(BarracudaStatus status)
{
    if (status)
        stop("%s", barracuda_last_error());
}

static Words split(Case *test, const char *text, const char *separators)
{
    Words words = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        VEC_PUSH(&test->arena, &words, arena_text(&test->arena, text, length));
        text += length;
    }
    return words;
}

static Words lines_of(Case *test, const char *path)
{
    const char *text = file_read_text(&test->arena, path, NULL);
    if (!text)
        stop("cannot read %s", path);
    return split(test, text, "\n");
}

static const char *word_at(Words words, size_t index)
{
    if (index >= words.count)
        stop("a line is too short");
    return words.items[index];
}

static CaseBuffer *buffer_named(const Case *test, const char *name)
{
    for (uint32_t i = 0; i < test->buffers.count; i++)
        if (!strcmp(test->buffers.items[i].name, name))
            return &test->buffers.items[i];
    stop("there is no buffer named %s", name);
}

static uint64_t value_of(ElementType type, const char *word)
{
    const char *rest = word;
    uint64_t bits;
    if (!element_read(&rest, type, &bits) || *rest)
        stop("'%s' is not a value of its type", word);
    return bits;
}

/* Wide enough for a step or a bound that the buffer's own type does not hold. */
static uint64_t integer_of(const char *word)
{
    return value_of((ElementType){word[0] == '-' ? 'i' : 'u', 8}, word);
}

static double real_of(const char *word)
{
    return double_from_bits(value_of((ElementType){'f', 8}, word));
}

static uint64_t crc32(const char *text)
{
    uint32_t crc = UINT32_MAX;
    for (; *text; text++) {
        crc ^= (uint8_t)*text;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

/* The words are "buffer NAME TYPE COUNT HOW" and what HOW needs. */
static uint64_t initial_element(ElementType type, Words words, size_t index, uint64_t *seed)
{
    const char *how = word_at(words, 4);
    if (!strcmp(how, "bits"))
        return random_next(seed);
    if (!strcmp(how, "values"))
        return value_of(type, word_at(words, 5 + index % MAX(words.count - 5, 1)));
    const char *first = word_at(words, 5), *second = word_at(words, 6);
    if (!strcmp(how, "iota") && type.kind == 'f')
        return element_from_double(type, real_of(first) + (double)index * real_of(second));
    if (!strcmp(how, "iota"))
        return integer_of(first) + index * integer_of(second);
    if (strcmp(how, "random") != 0)
        stop("unknown initialiser '%s'", how);
    uint64_t random = random_next(seed);
    if (type.kind == 'f')
        return element_from_double(type, real_of(first) + (real_of(second) - real_of(first)) * (double)random / 0x1p64);
    uint64_t range = integer_of(second) - integer_of(first) + 1;
    return integer_of(first) + (range ? random % range : random);
}

static void add_buffer(Case *test, Words words)
{
    CaseBuffer buffer = {
        .name = word_at(words, 1), .count = integer_of(word_at(words, 3)), .initial.arena = &test->arena};
    const char *type = word_at(words, 2);
    uint64_t seed = crc32(buffer.name);
    if (!element_read_type(&type, &buffer.type))
        stop("unknown type '%s'", type);
    for (size_t i = 0; i < buffer.count; i++)
        buffer_put_le(&buffer.initial, initial_element(buffer.type, words, i, &seed), buffer.type.size);
    memset(buffer_extend(&buffer.initial, GUARD_BYTES), GUARD_VALUE, GUARD_BYTES);
    must(barracuda_allocate(test->device, buffer.initial.size, &buffer.address));
    must(barracuda_copy(test->device, buffer.address, buffer.initial.data, buffer.initial.size));
    VEC_PUSH(&test->arena, &test->buffers, buffer);
}

static void set_symbol(Case *test, Words words)
{
    const CaseBuffer *buffer = buffer_named(test, word_at(words, 2));
    void *address;
    must(barracuda_find_variable(test->module, word_at(words, 1), &address, NULL));
    must(barracuda_copy(test->device, address, buffer->initial.data, buffer->count * buffer->type.size));
}

/* Buffers and values, laid out as a structure. */
static Buffer make_argument(Case *test, const char *text)
{
    Buffer bytes = {.arena = &test->arena};
    Words members = split(test, text, "+");
    unsigned alignment = 1;
    for (uint32_t i = 0; i < members.count; i++) {
        const char *member = members.items[i];
        ElementType type = {'u', sizeof(void *)};
        bool is_value = strchr(member, ':') && element_read_type(&member, &type);
        uint64_t bits = is_value ? value_of(type, member + 1) : (uintptr_t)buffer_named(test, member)->address;
        alignment = MAX(alignment, type.size);
        buffer_align(&bytes, type.size);
        buffer_put_le(&bytes, bits, type.size);
    }
    buffer_align(&bytes, alignment);
    return bytes;
}

static const char *option_value(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) ? NULL : word + strlen(prefix);
}

static void launch(Case *test, Words words)
{
    BarracudaKernel *kernel;
    BarracudaLaunch shape = {{0}, {0}, 0};
    void **arguments = ARENA_ARRAY(&test->arena, void *, words.count);
    unsigned count = 0;
    must(barracuda_find_kernel(test->module, word_at(words, 1), &kernel));
    for (uint32_t i = 2; i < words.count; i++) {
        const char *word = words.items[i], *value;
        if ((value = option_value(word, "grid=")) || (value = option_value(word, "block="))) {
            if (!read_dimensions(value, word[0] == 'g' ? shape.grid : shape.block))
                stop("bad dimensions in '%s'", word);
        } else if ((value = option_value(word, "shared="))) {
            shape.shared_bytes = integer_of(value);
        } else {
            Buffer bytes = make_argument(test, word);
            if (bytes.size != barracuda_argument_size(kernel, count))
                stop("argument %s has %zu bytes, but the kernel takes %zu", word, bytes.size,
                     barracuda_argument_size(kernel, count));
            arguments[count++] = bytes.data;
        }
    }
    must(barracuda_launch(kernel, &shape, arguments));
}

static void add_check(Case *test, Words words)
{
    CaseBuffer *buffer = buffer_named(test, word_at(words, 1));
    buffer->is_checked = true;
    for (uint32_t i = 2; i < words.count; i++) {
        const char *word = words.items[i], *value = NULL;
        if (!strcmp(word, "sorted"))
            buffer->is_sorted = true;
        else if (!strcmp(word, "ignore"))
            buffer->is_ignored = true;
        else if ((value = option_value(word, "ulp=")))
            buffer->ulp = real_of(value);
        else if ((value = option_value(word, "rtol=")))
            buffer->rtol = real_of(value);
        else if ((value = option_value(word, "atol=")))
            buffer->atol = real_of(value);
        else
            stop("unknown check '%s'", word);
        buffer->has_tolerance |= value != NULL;
    }
}

/* Takes the directives one kind at a time, so that their order in the file matters only among launches. */
static void obey(Case *test, Words lines)
{
    static const struct {
        const char *verb;
        void (*obey)(Case *, Words);
    } directives[] = {{"buffer", add_buffer}, {"symbol", set_symbol}, {"launch", launch}, {"check", add_check}};
    for (size_t kind = 0; kind < COUNT_OF(directives); kind++) {
        for (uint32_t i = 0; i < lines.count; i++) {
            const char *text = option_value(lines.items[i], "//!");
            Words words = split(test, text ? text : "", " \t");
            if (words.count && !strcmp(words.items[0], directives[kind].verb))
                directives[kind].obey(test, words);
        }
    }
}

/* Counts the floating-point values from zero, with their sign. */
static int64_t ordinal(ElementType type, uint64_t bits)
{
    int64_t magnitude = (int64_t)(bits & low_mask(8 * type.size - 1));
    return sign_extend(bits, 8 * type.size) < 0 ? -magnitude : magnitude;
}

static bool agrees(const CaseBuffer *buffer, uint64_t got, uint64_t want)
{
    if (got == want || buffer->type.kind != 'f')
        return got == want;
    double got_value = element_to_double(buffer->type, got), want_value = element_to_double(buffer->type, want);
    if (!buffer->has_tolerance || !isfinite(got_value) || !isfinite(want_value))
        return isnan(got_value) && isnan(want_value);
    int64_t a = ordinal(buffer->type, got), b = ordinal(buffer->type, want);
    return (double)((uint64_t)MAX(a, b) - (uint64_t)MIN(a, b)) <= buffer->ulp ||
           fabs(got_value - want_value) <= buffer->atol + buffer->rtol * fabs(want_value);
}

/* Any total order will do, since both sides are sorted by it. */
static int compare_bits(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void compare_elements(Case *test, const CaseBuffer *buffer, const char *result)
{
    uint64_t *got = ARENA_ARRAY(&test->arena, uint64_t, 2 * buffer->count), *want = got + buffer->count;
    if (buffer->expected.count != buffer->count + 1)
        stop("%s has the wrong number of expected values", buffer->name);
    for (size_t i = 0; i < buffer->count; i++) {
        got[i] = element_at(result, buffer->type, i);
        want[i] = value_of(buffer->type, buffer->expected.items[i + 1]);
    }
    if (buffer->is_sorted) {
        qsort(got, buffer->count, sizeof *got, compare_bits);
        qsort(want, buffer->count, sizeof *want, compare_bits);
    }
    Buffer report = {.arena = &test->arena};
    size_t wrong_count = 0;
    for (size_t i = 0; i < buffer->count; i++) {
        if (agrees(buffer, got[i], want[i]) || wrong_count++ >= 4)
            continue;
        buffer_printf(&report, "%s[%zu] is ", buffer->name, i);
        element_print(&report, buffer->type, got[i]);
        buffer_puts(&report, ", not ");
        element_print(&report, buffer->type, want[i]);
        buffer_puts(&report, "; ");
    }
    if (wrong_count)
        stop("%s%zu of %zu are wrong", buffer_text(&report), wrong_count, buffer->count);
}

static void check_buffer(Case *test, const CaseBuffer *buffer)
{
    size_t size = buffer->count * buffer->type.size;
    char *result = arena_alloc(&test->arena, buffer->initial.size);
    must(barracuda_copy(test->device, result, buffer->address, buffer->initial.size));
    if (memcmp(result + size, buffer->initial.data + size, GUARD_BYTES) != 0)
        stop("a kernel wrote past the end of %s", buffer->name);
    if (!buffer->is_checked && memcmp(result, buffer->initial.data, size) != 0)
        stop("the input %s was overwritten", buffer->name);
    if (buffer->is_checked && !buffer->is_ignored)
        compare_elements(test, buffer, result);
}

static void check_results(Case *test, const char *source)
{
    int stem_length = (int)(strlen(source) - strlen(path_extension(source)));
    Words lines = lines_of(test, arena_printf(&test->arena, "%.*s.expected", stem_length, source));
    if (!lines.count)
        stop("the case expects nothing");
    for (uint32_t i = 0; i < lines.count; i++) {
        Words words = split(test, lines.items[i], " ");
        buffer_named(test, word_at(words, 0))->expected = words;
    }
    for (uint32_t i = 0; i < test->buffers.count; i++)
        check_buffer(test, &test->buffers.items[i]);
}

static void print_results(Case *test)
{
    for (const CaseBuffer *buffer = test->buffers.items; buffer < test->buffers.items + test->buffers.count; buffer++) {
        if (!buffer->is_checked || buffer->is_ignored)
            continue;
        char *result = arena_alloc(&test->arena, buffer->initial.size);
        must(barracuda_copy(test->device, result, buffer->address, buffer->initial.size));
        Buffer line = {.arena = &test->arena};
        for (size_t i = 0; i < buffer->count; i++) {
            buffer_putc(&line, ' ');
            element_print(&line, buffer->type, element_at(result, buffer->type, i));
        }
        printf("%s%s\n", buffer->name, buffer_text(&line));
    }
}

int main(int argc, char **argv)
{
    Case test = {.device = NULL};
    bool prints = argc == 4 && !strcmp(argv[3], "--print");
    if (argc != 3 && !prints)
        stop("usage: run_case CASE.cu CODE.hsaco [--print]");
    must(barracuda_open(NULL, &test.device));
    must(barracuda_load_file(test.device, argv[2], &test.module));
    obey(&test, lines_of(&test, argv[1]));
    must(barracuda_wait(test.device));
    if (prints)
        print_results(&test);
    else
        check_results(&test, argv[1]);
    barracuda_close(test.device);
    arena_free(&test.arena);
    return EXIT_SUCCESS;
}

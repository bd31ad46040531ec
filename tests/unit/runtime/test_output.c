/* A kernel can write anything into the printf buffer, and the host must survive printing it. */
#include "runtime/loader/output.h"
#include "tests/support/check.h"

#include <stdlib.h>

static size_t printed_size(const char *body, size_t size)
{
    char *text, *exact = malloc(size);
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    ASSERT(file && exact);
    output_print_record(file, memcpy(exact, body, size), size);
    fclose(file);
    free(text);
    free(exact);
    return length;
}

static void unknown_conversions_are_copied(void)
{
    static const char format[] = "%n %5q %-";
    CHECK_EQ(printed_size(format, sizeof format), strlen(format));
}

static void any_record_prints_within_bounds(void)
{
    static const char alphabet[] = "%%%%%*.-+ #019hlLzsscdxpfgn\0\0\377";
    uint64_t seed = 3;
    for (int round = 0; round < 3000; round++) {
        char body[24];
        size_t size = 1 + random_below(&seed, sizeof body);
        for (size_t i = 0; i < size; i++)
            body[i] = alphabet[random_below(&seed, sizeof alphabet)];
        CHECK(printed_size(body, size) < size << 21);
    }
}

int main(void)
{
    RUN(unknown_conversions_are_copied);
    RUN(any_record_prints_within_bounds);
    return check_status();
}

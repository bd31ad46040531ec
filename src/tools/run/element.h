/* element.h - the scalar types of buffers and arguments, i8 to u64 and f16 to f64, as text and as bits. */
#ifndef BARRACUDA_RUN_ELEMENT_H
#define BARRACUDA_RUN_ELEMENT_H
#include "base/buffer.h"

typedef struct {
    char kind;     /* 'i', 'u' or 'f' */
    unsigned size; /* in bytes */
} ElementType;

/* These two move `*text` past what they read, and fail if it is no type, or no value that the type holds. */
bool element_read_type(const char **text, ElementType *type);
bool element_read(const char **text, ElementType type, uint64_t *bits);
/* Writes digits enough to give the same bits back. */
void element_print(Buffer *out, ElementType type, uint64_t bits);

uint64_t element_at(const void *array, ElementType type, size_t index);
/* For the floating-point types. The second rounds to nearest even. */
double element_to_double(ElementType type, uint64_t bits);
uint64_t element_from_double(ElementType type, double value);

/* Reads "X[,Y[,Z]]" to the end of the text; what is left out is 1. */
bool read_dimensions(const char *text, uint32_t dimensions[3]);
#endif

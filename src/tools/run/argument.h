/* argument.h - a kernel argument as it is written on barracuda-run's command line. */
#ifndef BARRACUDA_RUN_ARGUMENT_H
#define BARRACUDA_RUN_ARGUMENT_H
#include "tools/run/element.h"

typedef struct {
    Buffer bytes;
    bool is_buffer; /* the kernel gets the address of the bytes, not the bytes */
    ElementType type;
} Argument;

/* Returns NULL, or what is wrong with the text. */
const char *argument_parse(Arena *arena, const char *text, Argument *argument);
#endif

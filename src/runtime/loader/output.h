/* output.h - prints what kernels wrote with printf and assert, in the form of include/barracuda/common/output_format.h.
 */
#ifndef BARRACUDA_RUNTIME_OUTPUT_H
#define BARRACUDA_RUNTIME_OUTPUT_H
#include "runtime/loader/memory.h"

#include <stdio.h>

enum { DEFAULT_OUTPUT_BYTES = 8 << 20 };

typedef struct {
    Memory *memory;
    unsigned device;
    pthread_mutex_t lock;
    Block buffer; /* allocated when a module first needs it */
    char *view;   /* what the host reads: the buffer or, if that is in the device's memory, a copy */
    size_t capacity, printed;
} Output;

void output_open(Output *output, Memory *memory, unsigned device);
/* The buffer goes with the device's other memory. */
void output_close(Output *output);
BarracudaStatus output_address(Output *output, char **device_address);
size_t output_capacity(Output *output);
/* Fails once the buffer exists. */
BarracudaStatus output_set_capacity(Output *output, size_t bytes);

/* Prints the new records that are complete. Returns whether any of the buffer is in use. */
bool output_print(Output *output);
/* Prints the rest, and empties the buffer. No kernel may be running. */
void output_rewind(Output *output);
bool output_has_failed_assertion(Output *output);

/* Prints the body of one record, which may hold any bytes. */
void output_print_record(FILE *file, const char *body, size_t size);
#endif

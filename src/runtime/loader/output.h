/* output.h - prints what kernels wrote with printf and assert, in the form of include/barracuda/common/output_format.h.
 */
#ifndef BARRACUDA_RUNTIME_OUTPUT_H
#define BARRACUDA_RUNTIME_OUTPUT_H
#include "runtime/loader/backend.h"

#include <pthread.h>
#include <stdio.h>

enum { DEFAULT_OUTPUT_BYTES = 8 << 20 };

typedef struct {
    Backend *backend;
    pthread_mutex_t lock;
    Block buffer; /* allocated when a module first needs it */
    size_t capacity, printed;
    unsigned running_count;
} Output;

void output_open(Output *output, Backend *backend);
void output_close(Output *output);
BarracudaStatus output_address(Output *output, char **device_address);
size_t output_capacity(Output *output);
/* Fails once the buffer exists. */
BarracudaStatus output_set_capacity(Output *output, size_t bytes);

/* These bracket the time when kernels may write. The second turns the trap of a failed assertion into that status. */
void output_begin_kernels(Output *output);
BarracudaStatus output_end_kernels(Output *output, BarracudaStatus status);
/* Prints the records that are complete. */
void output_flush(Output *output);

/* Prints the body of one record, which may hold any bytes. */
void output_print_record(FILE *file, const char *body, size_t size);
#endif

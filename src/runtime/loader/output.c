#include "runtime/loader/output.h"

#include "barracuda/common/output_format.h"

typedef struct __barracuda_output_header Header;
typedef struct __barracuda_output_record Record;

enum { MIN_OUTPUT_BYTES = 4096 };

void output_open(Output *output, Backend *backend)
{
    *output = (Output){.backend = backend, .capacity = DEFAULT_OUTPUT_BYTES};
    pthread_mutex_init(&output->lock, NULL);
}

void output_close(Output *output)
{
    if (output->buffer.host_address)
        output->backend->release(output->backend, &output->buffer);
    pthread_mutex_destroy(&output->lock);
}

static Header *header_of(const Output *output)
{
    return (Header *)(void *)output->buffer.host_address;
}

BarracudaStatus output_address(Output *output, char **device_address)
{
    BarracudaStatus status = BARRACUDA_OK;
    pthread_mutex_lock(&output->lock);
    if (!header_of(output)) {
        Block buffer = {.kind = MEMORY_HOST, .owner = OWNER_RUNTIME, .size = sizeof(Header) + output->capacity};
        status = output->backend->allocate(output->backend, &buffer);
        if (!status) {
            output->buffer = buffer;
            memset(buffer.host_address, 0, buffer.size);
            header_of(output)->capacity = output->capacity;
        }
    }
    *device_address = output->buffer.device_address;
    pthread_mutex_unlock(&output->lock);
    return status;
}

size_t output_capacity(Output *output)
{
    pthread_mutex_lock(&output->lock);
    size_t capacity = output->capacity;
    pthread_mutex_unlock(&output->lock);
    return capacity;
}

BarracudaStatus output_set_capacity(Output *output, size_t bytes)
{
    pthread_mutex_lock(&output->lock);
    bool is_possible = !header_of(output) && bytes <= UINT32_MAX;
    if (is_possible)
        output->capacity = align_up(MAX(bytes, MIN_OUTPUT_BYTES), sizeof(Record));
    pthread_mutex_unlock(&output->lock);
    return is_possible ? BARRACUDA_OK : FAIL(BARRACUDA_INVALID_ARGUMENT, "the printf buffer cannot take this size now");
}

/* A kernel may have written anything here, so only our own copy of the capacity is trusted. */
static void flush_locked(Output *output)
{
    Header *header = header_of(output);
    char *records = (char *)(header + 1);
    while (output->printed < output->capacity) {
        Record *record = (Record *)(void *)(records + output->printed);
        size_t size = __atomic_load_n(&record->size, __ATOMIC_ACQUIRE);
        if (!size || size % sizeof *record || size > output->capacity - output->printed)
            break;
        output_print_record(record->is_error ? stderr : stdout, (char *)(record + 1), size - sizeof *record);
        output->printed += size;
    }
    if (output->running_count || !header->reserved)
        return;
    fflush(stdout);
    if (header->reserved > output->capacity)
        fprintf(stderr, "barracuda: some printf output was lost: kernels wrote %llu bytes into a buffer of %zu\n",
                header->reserved, output->capacity);
    memset(records, 0, MIN(header->reserved, output->capacity));
    header->reserved = output->printed = 0;
}

void output_flush(Output *output)
{
    pthread_mutex_lock(&output->lock);
    if (header_of(output))
        flush_locked(output);
    pthread_mutex_unlock(&output->lock);
}

void output_begin_kernels(Output *output)
{
    pthread_mutex_lock(&output->lock);
    output->running_count++;
    pthread_mutex_unlock(&output->lock);
}

BarracudaStatus output_end_kernels(Output *output, BarracudaStatus status)
{
    pthread_mutex_lock(&output->lock);
    const Header *header = header_of(output);
    if (!--output->running_count && header && header->reserved > output->capacity / 2)
        flush_locked(output);
    if (header && status == BARRACUDA_TRAP && header->assertion_failed)
        status = FAIL(BARRACUDA_ASSERTION_FAILED, "an assertion failed in a kernel");
    pthread_mutex_unlock(&output->lock);
    return status;
}

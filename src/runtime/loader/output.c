/* output.c - kernels claim room in the buffer by an atomic add. So it is in the host's memory only if the bus can carry
 * that; otherwise the host reads it through copies. */
#include "runtime/loader/output.h"

#include "barracuda/common/output_format.h"

#include <stdlib.h>

typedef struct __barracuda_output_header Header;
typedef struct __barracuda_output_record Record;

enum { MIN_OUTPUT_BYTES = 4096 };

void output_open(Output *output, Memory *memory, unsigned device)
{
    *output = (Output){.memory = memory, .device = device, .capacity = DEFAULT_OUTPUT_BYTES};
    pthread_mutex_init(&output->lock, NULL);
}

static bool is_copied(const Output *output)
{
    return output->view != output->buffer.host_address;
}

void output_close(Output *output)
{
    if (is_copied(output))
        free(output->view);
    pthread_mutex_destroy(&output->lock);
}

static Header *header_of(const Output *output)
{
    return (Header *)(void *)output->view;
}

/* If the device can no longer be read, the view stays as it was. */
static void fetch(Output *output, size_t offset, size_t size)
{
    if (is_copied(output))
        memory_copy(output->memory, output->view + offset, output->buffer.device_address + offset, size);
}

static BarracudaStatus clear(Output *output, size_t record_bytes)
{
    size_t size = sizeof(Header) + record_bytes;
    memset(header_of(output) + 1, 0, record_bytes);
    header_of(output)->reserved = output->printed = 0;
    return is_copied(output) ? memory_copy(output->memory, output->buffer.device_address, output->view, size)
                             : BARRACUDA_OK;
}

static BarracudaStatus create_buffer(Output *output)
{
    bool is_on_host = output->memory->backend->facts[output->device].has_bus_atomics;
    Block buffer = {.kind = is_on_host ? MEMORY_HOST : MEMORY_DEVICE,
                    .owner = OWNER_RUNTIME,
                    .device = output->device,
                    .size = sizeof(Header) + output->capacity};
    BarracudaStatus status = memory_add(output->memory, &buffer, (Label){0});
    if (status)
        return status;
    output->buffer = buffer;
    output->view = is_on_host ? buffer.host_address : malloc(buffer.size);
    if (!output->view)
        return FAIL_NO_MEMORY();
    *header_of(output) = (Header){.capacity = output->capacity};
    return clear(output, output->capacity);
}

BarracudaStatus output_address(Output *output, char **device_address)
{
    pthread_mutex_lock(&output->lock);
    BarracudaStatus status = output->view ? BARRACUDA_OK : create_buffer(output);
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
    bool is_possible = !output->view && bytes <= UINT32_MAX;
    if (is_possible)
        output->capacity = align_up(MAX(bytes, MIN_OUTPUT_BYTES), sizeof(Record));
    pthread_mutex_unlock(&output->lock);
    return is_possible ? BARRACUDA_OK : FAIL(BARRACUDA_INVALID_ARGUMENT, "the printf buffer cannot take this size now");
}

static Record *record_at(const Output *output, size_t offset)
{
    return (Record *)(void *)(output->view + sizeof(Header) + offset);
}

/* A kernel may have written anything here, so only our own copy of the capacity is trusted. */
static size_t end_of_complete(const Output *output)
{
    size_t end = output->printed;
    while (end < output->capacity) {
        size_t size = __atomic_load_n(&record_at(output, end)->size, __ATOMIC_ACQUIRE);
        if (!size || size % sizeof(Record) || size > output->capacity - end)
            break;
        end += size;
    }
    return end;
}

/* Gives how many bytes kernels have claimed. */
static uint64_t print_locked(Output *output)
{
    fetch(output, 0, sizeof(Header));
    uint64_t reserved = __atomic_load_n(&header_of(output)->reserved, __ATOMIC_RELAXED);
    size_t start = output->printed;
    fetch(output, sizeof(Header) + start, MAX(MIN(reserved, output->capacity), start) - start);
    size_t end = end_of_complete(output);
    fetch(output, sizeof(Header) + start, end - start); /* the first copy may have had a size before its text */
    while (output->printed < end) {
        const Record *record = record_at(output, output->printed);
        size_t size = MAX(MIN(record->size, end - output->printed), sizeof *record);
        output_print_record(record->is_error ? stderr : stdout, (const char *)(record + 1), size - sizeof *record);
        output->printed += size;
    }
    if (end != start)
        fflush(stdout);
    return reserved;
}

bool output_print(Output *output)
{
    pthread_mutex_lock(&output->lock);
    bool is_used = output->view && print_locked(output);
    pthread_mutex_unlock(&output->lock);
    return is_used;
}

void output_rewind(Output *output)
{
    pthread_mutex_lock(&output->lock);
    unsigned long long reserved = print_locked(output);
    if (reserved > output->capacity)
        fprintf(stderr, "barracuda: some printf output was lost: kernels wrote %llu bytes into a buffer of %zu\n",
                reserved, output->capacity);
    clear(output, MIN(reserved, output->capacity));
    pthread_mutex_unlock(&output->lock);
}

bool output_has_failed_assertion(Output *output)
{
    pthread_mutex_lock(&output->lock);
    if (output->view)
        fetch(output, 0, sizeof(Header));
    bool has_failed = output->view && __atomic_load_n(&header_of(output)->assertion_failed, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&output->lock);
    return has_failed;
}

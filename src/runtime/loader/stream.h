/* stream.h - a device's queues with CUDA's rules: the default stream and the blocking streams wait for each other.
 *
 * Nothing here runs work or starts a thread. After a kernel's failure, every call gives that failure. */
#ifndef BARRACUDA_RUNTIME_STREAM_H
#define BARRACUDA_RUNTIME_STREAM_H
#include "runtime/loader/backend.h"

typedef struct Stream Stream;

typedef struct {
    pthread_mutex_t lock; /* guards all the device's streams */
    Stream *default_stream;
    Stream *busy; /* those with work that the host has not seen end */
    size_t busy_count, tidy_count;
    uint64_t default_submissions;
} Streams;

bool streams_open(BarracudaDevice *device);
/* The caller has destroyed the streams that it made. */
void streams_close(BarracudaDevice *device);
/* Waits for what every stream holds now. Like each wait below, it then prints what kernels have printed. */
BarracudaStatus streams_wait(BarracudaDevice *device);

/* NULL without memory. */
Stream *stream_create(BarracudaDevice *device, bool is_blocking);
/* The stream's work still runs. */
void stream_destroy(Stream *stream);
BarracudaStatus stream_submit(Stream *stream, Submission submission);
/* Submits one command, and releases it. NULL stands for one that there was no memory for. */
BarracudaStatus stream_send(Stream *stream, Command *command);
BarracudaStatus stream_wait(Stream *stream);
/* Waits for the stream, and then for a resolved transfer. */
BarracudaStatus stream_transfer_now(Stream *stream, const Transfer *transfer);
BarracudaStatus stream_query(Stream *stream, bool *is_idle);

/* For a fence of this device. */
BarracudaStatus fence_wait(BarracudaDevice *device, Fence *fence);
BarracudaStatus fence_query(BarracudaDevice *device, Fence *fence, bool *is_passed);
#endif

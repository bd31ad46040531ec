/* Streams, events and callbacks. A `spin` kernel holds a stream up, so that no test depends on timing. */
#include "tests/unit/runtime/registered.h"

#include <pthread.h>

static cudaStream_t new_stream(unsigned flags)
{
    cudaStream_t stream = NULL;
    OK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
}

static cudaEvent_t new_event(unsigned flags)
{
    cudaEvent_t event = NULL;
    OK(cudaEventCreateWithFlags(&event, flags));
    return event;
}

static int *hold_up(cudaStream_t stream)
{
    int *flag = pinned_words(1);
    OK(launch_one("spin", stream, &flag, NULL));
    return flag;
}

static void append(cudaStream_t stream, int *log, int value)
{
    OK(launch_one("append", stream, &log, &value));
}

static void check_counts_to(const int *log, int count)
{
    CHECK_EQ(log[0], count);
    for (int i = 1; i <= count; i++)
        CHECK_EQ(log[i], i);
}

static void streams_run_side_by_side(void)
{
    cudaStream_t slow = new_stream(0), quick = new_stream(0);
    int *log = pinned_words(3), *flag = hold_up(slow);
    append(slow, log, 2);
    append(quick, log, 1);
    OK(cudaStreamSynchronize(quick));
    OK(cudaStreamQuery(quick));
    FAILS(cudaStreamQuery(slow), cudaErrorNotReady);
    FAILS(cudaStreamQuery(NULL), cudaErrorNotReady);
    OK(cudaGetLastError());
    OK(cudaStreamDestroy(slow));
    OK(cudaMemsetAsync(&log[2], 0, sizeof *log, quick));
    OK(cudaStreamSynchronize(quick));
    raise_flag(flag);
    OK(cudaDeviceSynchronize());
    check_counts_to(log, 2);
    FAILS(cudaStreamSynchronize(slow), cudaErrorInvalidResourceHandle);
    FAILS(cudaStreamDestroy(NULL), cudaErrorInvalidResourceHandle);
    FAILS(cudaStreamQuery((cudaStream_t)new_event(0)), cudaErrorInvalidResourceHandle);
}

static void the_default_stream_joins_only_blocking_streams(void)
{
    cudaStream_t first = new_stream(0), last = new_stream(0), apart = new_stream(cudaStreamNonBlocking);
    int *log = pinned_words(6), *flag = hold_up(first);
    append(first, log, 2);
    append(NULL, log, 3);
    append(last, log, 4);
    append(cudaStreamLegacy, log, 5);
    append(apart, log, 1);
    OK(cudaStreamSynchronize(apart));
    check_counts_to(log, 1);
    int *other_flag = hold_up(apart);
    raise_flag(flag);
    OK(cudaStreamSynchronize(NULL));
    check_counts_to(log, 5);
    raise_flag(other_flag);
    OK(cudaDeviceSynchronize());
}

static void events_order_and_time_work(void)
{
    cudaStream_t producer = new_stream(0), consumer = new_stream(0);
    cudaEvent_t start = new_event(0), end = new_event(0), untimed = new_event(cudaEventDisableTiming);
    float milliseconds = -1;
    OK(cudaEventQuery(end));
    OK(cudaStreamWaitEvent(consumer, end, 0));
    FAILS(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorInvalidResourceHandle);
    OK(cudaEventRecord(start, producer));
    int *log = pinned_words(3), *flag = hold_up(producer);
    append(producer, log, 1);
    OK(cudaEventRecord(untimed, producer));
    OK(cudaStreamWaitEvent(consumer, untimed, 0));
    OK(cudaEventRecord(untimed, new_stream(cudaStreamNonBlocking))); /* the wait keeps the earlier record */
    append(consumer, log, 2);
    OK(cudaEventRecord(end, consumer));
    OK(cudaEventSynchronize(untimed));
    FAILS(cudaEventQuery(end), cudaErrorNotReady);
    FAILS(cudaEventElapsedTime(&milliseconds, start, end), cudaErrorNotReady);
    raise_flag(flag);
    OK(cudaEventSynchronize(end));
    check_counts_to(log, 2);
    OK(cudaEventElapsedTime(&milliseconds, start, end));
    CHECK(milliseconds > 0);
    FAILS(cudaEventElapsedTime(&milliseconds, start, untimed), cudaErrorInvalidResourceHandle);
    OK(cudaEventDestroy(end));
    FAILS(cudaEventRecord(end, NULL), cudaErrorInvalidResourceHandle);
}

static void copies_and_frees_wait_their_turn(void)
{
    cudaStream_t stream = new_stream(0);
    int *result = pinned_words(3), *flag = hold_up(stream), pageable[3] = {1, 1, 0};
    void *log = NULL;
    cudaMemPool_t pool = NULL;
    FAILS(cudaMallocFromPoolAsync(&log, sizeof pageable, pool, stream), cudaErrorInvalidValue);
    OK(cudaDeviceGetMemPool(&pool, 0));
    OK(cudaMallocFromPoolAsync(&log, sizeof pageable, pool, stream));
    OK(cudaMemcpyAsync(log, pageable, sizeof pageable, cudaMemcpyHostToDevice, stream));
    memset(pageable, 0xff, sizeof pageable);
    append(stream, log, 2);
    OK(cudaMemcpyAsync(result, log, sizeof pageable, cudaMemcpyDeviceToHost, stream));
    OK(cudaFreeAsync(log, stream));
    check_counts_to(result, 0);
    raise_flag(flag);
    OK(cudaStreamSynchronize(stream));
    check_counts_to(result, 2);
    FAILS(cudaFree(log), cudaErrorInvalidValue);
}

static void append_on_host(void *data)
{
    int *log = data, next = ++log[0];
    log[next] = cudaDeviceSynchronize() == cudaErrorNotPermitted ? next : -1;
}

static void note_status(cudaStream_t stream, cudaError_t status, void *data)
{
    *(int *)data = stream ? (int)status : -1;
}

static void host_functions_run_in_order(void)
{
    cudaStream_t stream = new_stream(0);
    int *log = pinned_words(4), *flag = hold_up(stream), status = -1;
    append(stream, log, 1);
    OK(cudaLaunchHostFunc(stream, append_on_host, log));
    append(stream, log, 3);
    OK(cudaStreamAddCallback(stream, note_status, &status, 0));
    raise_flag(flag);
    OK(cudaStreamSynchronize(stream));
    check_counts_to(log, 3);
    OK(status);
}

static void a_fault_ends_the_other_streams(void)
{
    cudaStream_t endless = new_stream(0), faulty = new_stream(0);
    int *flag = hold_up(faulty), status = 0, log[2] = {0};
    hold_up(endless);
    OK(launch_one("trap", faulty, NULL, NULL));
    OK(cudaLaunchHostFunc(faulty, append_on_host, log));
    OK(cudaStreamAddCallback(faulty, note_status, &status, 0));
    Capture capture = capture_begin(stderr);
    raise_flag(flag);
    FAILS(cudaStreamSynchronize(endless), cudaErrorLaunchFailure);
    OK(cudaDeviceReset());
    capture_end(capture);
    FAILS(status, cudaErrorLaunchFailure);
    CHECK_EQ(log[0], 0);
    FAILS(cudaStreamQuery(faulty), cudaErrorInvalidResourceHandle);
}

static void cooperative_launches_fit_and_take_turns(void)
{
    cudaStream_t first = new_stream(0), second = new_stream(0), ordinary = new_stream(0);
    int *log = pinned_words(4), *flag = pinned_words(1), value = 2, blocks = 0, multiprocessors = 0;
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, stub("spin"), 256, 0));
    OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    unsigned most = (unsigned)(blocks * multiprocessors);
    FAILS(cudaLaunchCooperativeKernel(stub("spin"), LINE(most + 1), LINE(256), (void *[]){&flag}, 0, first),
          cudaErrorCooperativeLaunchTooLarge);
    OK(cudaLaunchCooperativeKernel(stub("spin"), LINE(most), LINE(256), (void *[]){&flag}, 0, first));
    OK(cudaLaunchCooperativeKernel(stub("append"), LINE(1), LINE(1), (void *[]){&log, &value}, 0, second));
    append(ordinary, log, 1);
    OK(cudaStreamSynchronize(ordinary));
    FAILS(cudaStreamQuery(second), cudaErrorNotReady);
    raise_flag(flag);
    OK(cudaDeviceSynchronize());
    check_counts_to(log, 2);
}

enum { THREAD_COUNT = 12, ROUNDS = 30 };

static void *count_in_own_stream(void *log)
{
    cudaEvent_t event = NULL;
    cudaEventCreate(&event);
    for (int i = 1; i <= ROUNDS; i++) {
        launch_one("append", i % 7 ? cudaStreamPerThread : cudaStreamLegacy, &log, &i);
        cudaEventRecord(event, cudaStreamPerThread);
    }
    cudaEventSynchronize(event);
    cudaEventDestroy(event);
    return cudaGetLastError() ? NULL : log;
}

static void threads_have_their_own_streams_and_errors(void)
{
    pthread_t threads[THREAD_COUNT];
    FAILS(cudaSetDevice(1), cudaErrorInvalidDevice);
    for (size_t i = 0; i < THREAD_COUNT; i++)
        ASSERT(!pthread_create(&threads[i], NULL, count_in_own_stream, pinned_words(ROUNDS + 1)));
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        void *log;
        pthread_join(threads[i], &log);
        ASSERT(log);
        check_counts_to(log, ROUNDS);
    }
    FAILS(cudaGetLastError(), cudaErrorInvalidDevice);
}

int main(void)
{
    fixture_open();
    register_kernels();
    RUN(streams_run_side_by_side);
    RUN(the_default_stream_joins_only_blocking_streams);
    RUN(events_order_and_time_work);
    RUN(copies_and_frees_wait_their_turn);
    RUN(host_functions_run_in_order);
    RUN(cooperative_launches_fit_and_take_turns);
    RUN(a_fault_ends_the_other_streams);
    RUN(threads_have_their_own_streams_and_errors);
    cudaDeviceReset();
    return fixture_close();
}

/* The interface of barracuda.h. */
#include "barracuda.h"
#include "tests/unit/runtime/fixture.h"
#include "tests/unit/runtime/rig/controls.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#define OK(call) CHECK_MSG((call) == BARRACUDA_OK, "%s: %s", #call, barracuda_last_error())

static const BarracudaLaunch one_thread = {{1, 1, 1}, {1, 1, 1}, 0};

static BarracudaModule *open_with_kernels(BarracudaDevice **device)
{
    BarracudaModule *module = NULL;
    OK(barracuda_open(NULL, device));
    OK(barracuda_load_file(*device, kernels_path("gfx1100"), &module));
    return module;
}

static BarracudaStatus launch(BarracudaModule *module, const char *name, BarracudaLaunch shape, void *first,
                              void *second)
{
    BarracudaKernel *kernel;
    BarracudaStatus status = barracuda_find_kernel(module, name, &kernel);
    return status ? status : barracuda_launch(kernel, &shape, (void *[]){first, second});
}

static void *upload(BarracudaDevice *device, const void *data, size_t size)
{
    void *address = NULL;
    OK(barracuda_allocate(device, size, &address));
    OK(barracuda_copy(device, address, data, size));
    return address;
}

static int *zeroed_host_words(BarracudaDevice *device, size_t count)
{
    void *address = NULL;
    ASSERT(!barracuda_allocate_host(device, count * sizeof(int), &address));
    return memset(address, 0, count * sizeof(int));
}

static void adds_vectors(void)
{
    BarracudaDevice *device;
    BarracudaKernel *kernel = NULL;
    float values[1000];
    int count = COUNT_OF(values);
    for (int i = 0; i < count; i++)
        values[i] = (float)i;
    OK(barracuda_find_kernel(open_with_kernels(&device), "add", &kernel));
    void *a = upload(device, values, sizeof values), *sum = upload(device, values, sizeof values);
    CHECK_EQ((uintptr_t)a % 256, 0);
    OK(barracuda_launch(kernel, &(BarracudaLaunch){{8, 1, 1}, {128, 1, 1}, 0}, (void *[]){&a, &a, &sum, &count}));
    OK(barracuda_copy(device, values, sum, sizeof values));
    for (int i = 0; i < count; i++)
        CHECK(values[i] == (float)(2 * i));
    OK(barracuda_free(device, a));
    barracuda_close(device);
}

static void passes_the_shape_and_the_shared_memory(void)
{
    BarracudaDevice *device;
    BarracudaModule *module = open_with_kernels(&device);
    int *words = zeroed_host_words(device, 64), dynamic_words = (65536 - 1024) / 4;
    OK(launch(module, "geometry", (BarracudaLaunch){{2, 3, 4}, {5, 6, 7}, 0}, &words, NULL));
    OK(barracuda_wait(device));
    for (int i = 0; i < 6; i++)
        CHECK_EQ(words[i], i + 2);
    for (int i = 0; i < 64; i++)
        words[i] = i;
    OK(launch(module, "reverse", (BarracudaLaunch){{1, 1, 1}, {64, 1, 1}, 65536 - 1024}, &words, &dynamic_words));
    OK(barracuda_wait(device));
    for (int i = 0; i < 64; i++)
        CHECK_EQ(words[i], 63 - (i ^ 1));
    barracuda_close(device);
}

static void launches_return_at_once_and_run_in_order(void)
{
    BarracudaDevice *device;
    BarracudaModule *module = open_with_kernels(&device);
    int *flag = zeroed_host_words(device, 2), *total = flag + 1, *log = zeroed_host_words(device, 501), big[1000] = {0};
    OK(launch(module, "spin", one_thread, &flag, NULL));
    for (int i = 1; i <= 500; i++)
        OK(launch(module, "append", one_thread, &log, &i));
    for (big[0] = 1; big[0] <= 100; big[0]++, big[999] += 1000)
        OK(launch(module, "big_argument", one_thread, &total, big));
    CHECK_EQ(log[0], 0);
    raise_flag(flag);
    OK(barracuda_wait(device));
    for (int i = 1; i <= 500; i++)
        CHECK_EQ(log[i], i);
    CHECK_EQ(*total, 5050 + 4950 * 1000);
    barracuda_close(device);
}

static void finds_kernels_and_variables_by_either_name(void)
{
    BarracudaDevice *device;
    BarracudaModule *module = open_with_kernels(&device);
    BarracudaKernel *kernel = NULL, *same = NULL;
    BarracudaKernelInfo info = {0};
    void *counter = NULL, *table = NULL;
    size_t size = 0;
    int index = 2, value = 40;
    OK(barracuda_find_kernel(module, "image::scale", &kernel));
    OK(barracuda_find_kernel(module, "_ZN5image5scaleEPf", &same));
    OK(barracuda_describe_kernel(kernel, &info));
    CHECK(kernel == same && info.argument_count == 1 && barracuda_argument_size(kernel, 0) == 8);
    CHECK_EQ(barracuda_find_kernel(module, "scale", &kernel), BARRACUDA_NOT_FOUND);
    CHECK_EQ(barracuda_find_kernel(module, "image", &kernel), BARRACUDA_NOT_FOUND);
    CHECK_EQ(barracuda_find_kernel(module, "overloaded", &kernel), BARRACUDA_NOT_FOUND);
    CHECK(strstr(barracuda_last_error(), "_Z10overloadedPf") != NULL);
    CHECK_EQ(barracuda_find_variable(module, "add.kd", NULL, NULL), BARRACUDA_NOT_FOUND);
    OK(barracuda_find_variable(module, "image::gain", NULL, NULL));

    OK(barracuda_find_variable(module, "counter", &counter, NULL));
    OK(barracuda_find_variable(module, "table", &table, &size));
    CHECK_EQ(size, 16);
    OK(launch(module, "use_variables", one_thread, &index, NULL));
    OK(barracuda_copy(device, (int *)table + index, &value, sizeof value));
    OK(launch(module, "use_variables", one_thread, &index, NULL));
    OK(barracuda_copy(device, &value, counter, sizeof value));
    CHECK_EQ(value, 5 + 3 + 40);
    barracuda_unload(module);
    CHECK_EQ(barracuda_copy(device, &value, counter, sizeof value), BARRACUDA_INVALID_ARGUMENT);
    barracuda_close(device);
}

static void refuses_bad_launches_and_carries_on(void)
{
    static const BarracudaLaunch impossible[] = {
        {{0, 1, 1}, {1, 1, 1}, 0},       {{1, 1, 1}, {1, 0, 1}, 0},         {{1, 1, 1}, {1025, 1, 1}, 0},
        {{1, 1, 1}, {32, 32, 2}, 0},     {{1, 65536, 1}, {1, 1, 1}, 0},     {{1U << 31, 1, 1}, {1, 1, 1}, 0},
        {{1 << 30, 1, 1}, {4, 1, 1}, 0}, {{1, 1, 1}, {65536, 65536, 1}, 0},
    };
    BarracudaDevice *device;
    BarracudaModule *module = open_with_kernels(&device);
    int *out = zeroed_host_words(device, 1);
    for (size_t i = 0; i < COUNT_OF(impossible); i++)
        CHECK_EQ(launch(module, "geometry", impossible[i], &out, NULL), BARRACUDA_INVALID_LAUNCH);
    CHECK_EQ(launch(module, "narrow", (BarracudaLaunch){{1, 1, 1}, {65, 1, 1}, 0}, &out, NULL),
             BARRACUDA_OUT_OF_RESOURCES);
    CHECK_EQ(launch(module, "reverse", (BarracudaLaunch){{1, 1, 1}, {1, 1, 1}, 65536 - 1023}, &out, out),
             BARRACUDA_OUT_OF_RESOURCES);
    CHECK_EQ(launch(module, "narrow", (BarracudaLaunch){{1, 1, 1}, {1, 1, 1}, SIZE_MAX}, &out, NULL),
             BARRACUDA_OUT_OF_RESOURCES);
    CHECK_EQ(launch(module, "append", one_thread, &out, NULL), BARRACUDA_INVALID_ARGUMENT);
    CHECK_EQ(barracuda_launch(NULL, &one_thread, NULL), BARRACUDA_INVALID_ARGUMENT);
    OK(launch(module, "narrow", (BarracudaLaunch){{1, 1, 1}, {64, 1, 1}, 0}, &out, NULL));
    OK(barracuda_wait(device));
    CHECK_EQ(*out, 64);
    barracuda_close(device);
}

static void checks_memory(void)
{
    BarracudaDevice *device;
    BarracudaDeviceInfo info = {0};
    char host[16] = "";
    void *huge;
    OK(barracuda_open(NULL, &device));
    char *block = upload(device, host, 10);
    OK(barracuda_describe(device, &info));
    CHECK_EQ(info.kind, is_through_hsa() ? BARRACUDA_DEVICE_HSA : BARRACUDA_DEVICE_SIMULATOR);
    CHECK_EQ(info.allocated_bytes, 10);
    CHECK_EQ(barracuda_allocate(device, info.memory_bytes, &huge), BARRACUDA_OUT_OF_MEMORY);
    CHECK_EQ(barracuda_allocate_host(device, SIZE_MAX, &huge), BARRACUDA_OUT_OF_MEMORY);
    CHECK_EQ(barracuda_copy(device, block + 1, host, 10), BARRACUDA_INVALID_ARGUMENT);
    CHECK_EQ(barracuda_copy(device, host, block, 11), BARRACUDA_INVALID_ARGUMENT);
    CHECK_EQ(barracuda_copy(device, NULL, block, 1), BARRACUDA_INVALID_ARGUMENT);
    CHECK_EQ(barracuda_free(device, block + 1), BARRACUDA_INVALID_ARGUMENT);
    OK(barracuda_free(device, block));
    CHECK_EQ(barracuda_free(device, block), BARRACUDA_INVALID_ARGUMENT);
    CHECK_EQ(barracuda_copy(device, host, block, 1), BARRACUDA_INVALID_ARGUMENT);
    barracuda_close(device);
}

static void refuses_bad_code_objects_and_picks_from_a_bundle(void)
{
    BarracudaDevice *device;
    BarracudaModule *module;
    BundleMember both[] = {kernels_for("gfx1200"), kernels_for("gfx1100")};
    Buffer bundle = bundle_write(fixture_arena(), both, 2);
    OK(barracuda_open(&(BarracudaOptions){.processor = "gfx1100"}, &device));
    CHECK_EQ(barracuda_load(device, both[0].bytes, both[0].size, &module), BARRACUDA_WRONG_PROCESSOR);
    CHECK_EQ(barracuda_load(device, both[1].bytes, both[1].size - 1, &module), BARRACUDA_INVALID_CODE_OBJECT);
    CHECK_EQ(barracuda_load(device, "text", 4, &module), BARRACUDA_INVALID_CODE_OBJECT);
    CHECK_EQ(barracuda_load_file(device, kernels_path("absent"), &module), BARRACUDA_UNREADABLE_FILE);
    OK(barracuda_load(device, bundle.data, bundle.size, &module));
    bundle.data[offsetof(BundleHeader, version)]++;
    CHECK_EQ(barracuda_load(device, bundle.data, bundle.size, &module), BARRACUDA_INVALID_CODE_OBJECT);
    barracuda_close(device);
}

static void the_simulator_becomes_the_first_processor_loaded(void)
{
    BarracudaDevice *device;
    BarracudaModule *module = NULL;
    OK(barracuda_open(&(BarracudaOptions){.kind = BARRACUDA_DEVICE_SIMULATOR}, &device));
    int *out = zeroed_host_words(device, 1);
    OK(barracuda_load_file(device, kernels_path("gfx1200"), &module));
    OK(launch(module, "narrow", one_thread, &out, NULL));
    CHECK_EQ(barracuda_load_file(device, kernels_path("gfx1100"), &module), BARRACUDA_WRONG_PROCESSOR);
    OK(barracuda_wait(device));
    CHECK_EQ(*out, 64);
    barracuda_close(device);
}

static void check_failure(const char *kernel, void *argument, BarracudaStatus failure)
{
    BarracudaDevice *device;
    BarracudaModule *module = open_with_kernels(&device);
    int *later = zeroed_host_words(device, 2), *flag = later + 1;
    void *more;
    OK(launch(module, "spin", one_thread, &flag, NULL));
    OK(launch(module, kernel, one_thread, &argument, NULL));
    OK(launch(module, "narrow", one_thread, &later, NULL));
    raise_flag(flag);
    CHECK_EQ(barracuda_wait(device), failure);
    CHECK_EQ(*later, 0);
    CHECK_EQ(launch(module, "narrow", one_thread, &later, NULL), failure);
    CHECK_EQ(barracuda_allocate(device, 1, &more), failure);
    barracuda_close(device);
}

static void a_failed_kernel_stops_the_device_but_not_the_host(void)
{
    int not_for_kernels = 0;
    check_failure("trap", NULL, BARRACUDA_TRAP);
    if (is_through_hsa())
        return;
    check_failure("narrow", NULL, BARRACUDA_ILLEGAL_ADDRESS);
    check_failure("narrow", &not_for_kernels, BARRACUDA_ILLEGAL_ADDRESS);
    CHECK_EQ(not_for_kernels, 0);
}

static void closing_abandons_an_endless_kernel(void)
{
    BarracudaDevice *device;
    BarracudaModule *module = open_with_kernels(&device);
    int *flag = zeroed_host_words(device, 2), *started = flag + 1;
    OK(launch(module, "narrow", one_thread, &started, NULL));
    OK(launch(module, "spin", one_thread, &flag, NULL));
    while (!__atomic_load_n(started, __ATOMIC_ACQUIRE))
        sched_yield();
    barracuda_close(device);
}

/* A short life of the device, which either works or says why not. */
static void live_briefly(void)
{
    BarracudaDevice *device;
    BarracudaModule *module;
    void *log, *pinned;
    int words[2] = {0, 0}, value = 7;
    BarracudaStatus status = barracuda_open(NULL, &device);
    if (!status && !(status = barracuda_load_file(device, kernels_path("gfx1100"), &module)) &&
        !(status = barracuda_allocate_host(device, 1, &pinned)) &&
        !(status = barracuda_allocate(device, sizeof words, &log)) &&
        !(status = barracuda_copy(device, log, words, sizeof words)) &&
        !(status = launch(module, "append", one_thread, &log, &value)))
        status = barracuda_copy(device, words, log, sizeof words);
    CHECK(status ? *barracuda_last_error() != 0 : words[1] == value);
    barracuda_close(device);
}

/* The rig's watcher removes the variable when it has made that call fail. */
static void any_hsa_call_may_fail(void)
{
    int call = 0;
    do {
        setenv("RIG_FAILING_CALL", arena_printf(fixture_arena(), "%d", ++call), 1);
        live_briefly();
    } while (!getenv("RIG_FAILING_CALL"));
    unsetenv("RIG_FAILING_CALL");
    CHECK(call > 60);
}

static void a_gpu_that_never_answers_can_be_closed(void)
{
    BarracudaDevice *device;
    BarracudaModule *module = open_with_kernels(&device);
    int *out = zeroed_host_words(device, 1);
    rig_hold(true);
    for (int i = 0; i < 1000; i++)
        OK(launch(module, "narrow", one_thread, &out, NULL));
    CHECK_EQ(*out, 0);
    barracuda_close(device);
    rig_hold(false);
}

typedef struct {
    BarracudaDevice *device;
    const char *path;
    int right_count;
} Client;

static void *use_device(void *data)
{
    Client *client = data;
    for (int round = 0; round < 20; round++) {
        BarracudaModule *module;
        void *log;
        int words[2] = {0, 0};
        if (barracuda_load_file(client->device, client->path, &module) ||
            barracuda_allocate(client->device, sizeof words, &log) ||
            barracuda_copy(client->device, log, words, sizeof words) ||
            launch(module, "append", one_thread, &log, &round) ||
            barracuda_copy(client->device, words, log, sizeof words) || barracuda_free(client->device, log))
            break;
        barracuda_unload(module);
        client->right_count += words[0] == 1 && words[1] == round;
    }
    return NULL;
}

static void threads_share_a_device(void)
{
    BarracudaDevice *device;
    pthread_t threads[4];
    Client clients[COUNT_OF(threads)];
    OK(barracuda_open(NULL, &device));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        clients[i] = (Client){device, kernels_path("gfx1100"), 0};
        ASSERT(!pthread_create(&threads[i], NULL, use_device, &clients[i]));
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
        CHECK_EQ(clients[i].right_count, 20);
    }
    barracuda_close(device);
}

int main(void)
{
    fixture_open();
    RUN(adds_vectors);
    RUN(passes_the_shape_and_the_shared_memory);
    RUN(launches_return_at_once_and_run_in_order);
    RUN(finds_kernels_and_variables_by_either_name);
    RUN(refuses_bad_launches_and_carries_on);
    RUN(checks_memory);
    RUN(refuses_bad_code_objects_and_picks_from_a_bundle);
    RUN(the_simulator_becomes_the_first_processor_loaded);
    RUN(a_failed_kernel_stops_the_device_but_not_the_host);
    RUN(closing_abandons_an_endless_kernel);
    RUN(threads_share_a_device);
    if (rig_hold)
        RUN(a_gpu_that_never_answers_can_be_closed);
    if (rig_hold && strstr(getenv("ROCM_PATH"), "watcher"))
        RUN(any_hsa_call_may_fail);
    return fixture_close();
}

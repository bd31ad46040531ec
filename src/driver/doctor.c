/* --doctor: checks the GPU, its driver, ROCr and the host compiler, launches a test kernel, and says what to do
 * about each fault. */
#include "driver/doctor.h"
#include "barracuda.h"
#include "base/file.h"
#include "driver/machine.h"
#include "host/command.h"
#include "target/isa/topology.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define KERNEL_DRIVER "/dev/kfd"
enum { TEST_BLOCKS = 4, TEST_THREADS = 64, TEST_VALUES = TEST_BLOCKS * TEST_THREADS };

/* The kernel reverses each block's squares through shared memory. The host half only has to build, link and start. */
static const char test_source[] = "__global__ void mirror(int *out) {\n"
                                  "    __shared__ int squares[64];\n"
                                  "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                  "    squares[threadIdx.x] = i * i;\n"
                                  "    __syncthreads();\n"
                                  "    out[i] = squares[63 - threadIdx.x];\n"
                                  "}\n"
                                  "int main() { int version; return cudaRuntimeGetVersion(&version); }\n";

PRINTF_LIKE(3, 4) static void report(const char *verdict, const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%-8s %-14s ", verdict, subject);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
    va_end(arguments);
}

static void advise(const char *advice)
{
    report("", "", "%s", advice);
}

static void check_gpu(void)
{
    Topology topology = topology_read(TOPOLOGY_FOLDER);
    for (unsigned i = 0; i < topology.count; i++)
        report("ok", "GPU", "%s", topology.gpus[i].processor->name);
    if (topology.count)
        return;
    report("missing", "GPU", "the kernel's driver lists no GFX11 or GFX12 GPU");
    advise("barracuda needs RDNA 3 or RDNA 4, such as a Radeon RX 7000 or 9000. Without one it simulates.");
}

static void check_kernel_driver(void)
{
    if (access(KERNEL_DRIVER, R_OK | W_OK) == 0) {
        report("ok", KERNEL_DRIVER, "you may read and write it");
    } else if (errno == ENOENT) {
        report("missing", KERNEL_DRIVER, "there is no such device");
        advise("Load the amdgpu module. Give a container --device=/dev/kfd --device=/dev/dri. WSL2 has none.");
    } else {
        report("denied", KERNEL_DRIVER, "%s", strerror(errno));
        advise("Run `sudo usermod -aG render,video $USER`, and log in again.");
    }
}

/* The file that was loaded, or NULL. Its name ends with ROCr's version. */
static const char *loaded_rocr(Arena *arena)
{
    const char *maps = file_read(arena, "/proc/self/maps", NULL);
    const char *path = maps ? strstr(maps, "/libhsa-runtime64") : NULL;
    if (!path)
        return NULL;
    while (path > maps && path[-1] != ' ')
        path--;
    return arena_text(arena, path, strcspn(path, "\n"));
}

/* Opening a GPU loads ROCr, which then stays loaded whether or not it starts. */
static void check_rocr(Arena *arena)
{
    BarracudaDevice *device;
    BarracudaStatus status = barracuda_open(&(BarracudaOptions){.kind = BARRACUDA_DEVICE_HSA}, &device);
    const char *path = loaded_rocr(arena);
    if (!status) {
        report("ok", "ROCr", "%s", path ? path : "it starts");
        barracuda_close(device);
    } else if (path) {
        report("unusable", "ROCr", "%s", path);
        advise(barracuda_last_error());
    } else if (getenv("BARRACUDA_CHECK") || getenv("BARRACUDA_PROFILE")) { /* these rule out a GPU */
        report("untried", "ROCr", "%s", barracuda_last_error());
    } else {
        report("missing", "ROCr", "%s", barracuda_last_error());
        advise("Install ROCm's hsa-rocr package, version 6.0 or later. ROCM_PATH can say where it is.");
    }
}

/* Runs this compiler on the test. Returns the output's path, or NULL. */
static const char *build_test(Driver *driver, const char *source, const char *suffix, const char *flag,
                              const char *value)
{
    const char *output = command_temporary(driver_host(driver), source, suffix);
    Command command = command_start(
        driver_host(driver), path_join(driver->arena, machine_root(driver->arena, driver->program), "bin/barracuda"));
    command_add(&command, source, "-o", output, flag, value, NULL);
    return command_status(driver_host(driver), &command) ? NULL : output;
}

static bool check_host_compiler(Driver *driver, const char *source)
{
    const char *name = driver_host(driver)->compiler, *program = build_test(driver, source, ".out", "-ccbin", name);
    Command command = command_start(driver_host(driver), program);
    if (program && !command_status(driver_host(driver), &command)) {
        report("ok", "host compiler", "%s builds a whole program", name);
        return true;
    }
    report("failed", "host compiler", "%s does not build a whole program", name);
    advise("Install g++ or clang++, or name one with -ccbin. --amdgpu-bin works without.");
    return false;
}

static void check_cccl(Driver *driver)
{
    const Cccl *cccl = &driver_host(driver)->cccl;
    if (cccl->problem) {
        report("unusable", "CCCL", "%s", cccl->problem);
    } else if (cccl->place) {
        const char *version = cccl_version(driver->arena, cccl);
        report("ok", "CCCL", "%s in %s", version ? version : "without Thrust,", cccl->place);
    } else {
        report("missing", "CCCL", "barracuda's small CUB and cuda/std are in use");
        advise("For Thrust, and all of CUB and libcu++, run `" CCCL_INSTALL_COMMAND "`.");
    }
}

static BarracudaStatus launch_test(BarracudaDevice *device, const char *code_object, int *values)
{
    BarracudaLaunch launch = {{TEST_BLOCKS, 1, 1}, {TEST_THREADS, 1, 1}, 0};
    BarracudaModule *module;
    BarracudaKernel *kernel;
    void *buffer, *arguments[] = {(void *)&buffer};
    BarracudaStatus status = barracuda_load_file(device, code_object, &module);
    if (!status)
        status = barracuda_find_kernel(module, "mirror", &kernel);
    if (!status)
        status = barracuda_allocate_host(device, TEST_VALUES * sizeof *values, &buffer);
    if (!status)
        status = barracuda_launch(kernel, &launch, arguments);
    return status ? status : barracuda_copy(device, values, buffer, TEST_VALUES * sizeof *values);
}

/* NULL, or what went wrong. */
static const char *test_device(Driver *driver, const char *source, BarracudaDevice *device, BarracudaDeviceInfo *info)
{
    int values[TEST_VALUES];
    if (barracuda_describe(device, info))
        return barracuda_last_error();
    if (info->kind == BARRACUDA_DEVICE_SIMULATOR)
        info->processor = driver->options.processors.items[0]->name;
    const char *code_object =
        build_test(driver, source, ".hsaco", "--amdgpu-bin", arena_printf(driver->arena, "--%s", info->processor));
    if (!code_object)
        return "the test kernel does not compile";
    if (launch_test(device, code_object, values))
        return barracuda_last_error();
    for (int i = 0; i < TEST_VALUES; i++) {
        int mirrored = i ^ (TEST_THREADS - 1);
        if (values[i] != mirrored * mirrored)
            return arena_printf(driver->arena, "result %d is %d, not %d", i, values[i], mirrored * mirrored);
    }
    return NULL;
}

static bool check_launch(Driver *driver, const char *source)
{
    BarracudaDevice *device;
    BarracudaDeviceInfo info = {.processor = "unknown"};
    if (barracuda_open(NULL, &device)) {
        report("failed", "launch", "%s", barracuda_last_error());
        return false;
    }
    const char *failure = test_device(driver, source, device, &info);
    if (failure)
        report("failed", "launch", "%s (%s)", failure, info.processor);
    else
        report("ok", "launch", "%d right results from %s (%s)", TEST_VALUES,
               info.kind == BARRACUDA_DEVICE_SIMULATOR ? "the simulator" : info.name, info.processor);
    barracuda_close(device);
    return !failure;
}

void doctor_run(Driver *driver)
{
    report("ok", "barracuda", BARRACUDA_VERSION " in %s", machine_root(driver->arena, driver->program));
    check_gpu();
    check_kernel_driver();
    check_rocr(driver->arena);
    check_cccl(driver);
    const char *source = command_temporary(driver_host(driver), "doctor", ".cu");
    Buffer text = {.arena = driver->arena};
    buffer_puts(&text, test_source);
    if (!source || !driver_write(driver, source, &text))
        return;
    bool builds = check_host_compiler(driver, source), launches = check_launch(driver, source);
    driver->run_status = builds && launches ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Loads saxpy.hsaco with libbarracuda, launches its kernel and checks the result. */
#include <barracuda.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100000, BLOCK = 256 };

static float x[COUNT], y[COUNT];

static void must(BarracudaStatus status)
{
    if (status == BARRACUDA_OK)
        return;
    fprintf(stderr, "launch_saxpy: %s\n", barracuda_last_error());
    exit(EXIT_FAILURE);
}

static void *upload(BarracudaDevice *device, const void *data, size_t size)
{
    void *address;
    must(barracuda_allocate(device, size, &address));
    must(barracuda_copy(device, address, data, size));
    return address;
}

int main(int argc, char **argv)
{
    BarracudaDevice *device;
    BarracudaDeviceInfo info;
    BarracudaModule *module;
    BarracudaKernel *kernel;
    must(barracuda_open(NULL, &device));
    must(barracuda_load_file(device, argc > 1 ? argv[1] : "saxpy.hsaco", &module));
    must(barracuda_find_kernel(module, "saxpy", &kernel));
    must(barracuda_describe(device, &info));

    int count = COUNT, right = 0;
    float a = 2;
    for (int i = 0; i < COUNT; i++)
        x[i] = y[i] = (float)i;
    void *device_x = upload(device, x, sizeof x), *device_y = upload(device, y, sizeof y);
    void *arguments[] = {&count, &a, &device_x, &device_y};
    BarracudaLaunch launch = {.grid = {(COUNT + BLOCK - 1) / BLOCK, 1, 1}, .block = {BLOCK, 1, 1}};
    must(barracuda_launch(kernel, &launch, arguments));
    must(barracuda_copy(device, y, device_y, sizeof y)); /* waits for the kernel */
    barracuda_close(device);

    for (int i = 0; i < COUNT; i++)
        right += y[i] == (float)(3 * i);
    printf("saxpy on %s: %d of %d results are right\n", info.name, right, COUNT);
    return right == COUNT ? EXIT_SUCCESS : EXIT_FAILURE;
}

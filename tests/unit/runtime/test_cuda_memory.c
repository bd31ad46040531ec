/* The runtime API's allocations, copies, fills and symbols. */
#include "tests/unit/runtime/registered.h"

enum { WIDTH = 13, HEIGHT = 5, DEPTH = 4, VOLUME = WIDTH * HEIGHT * DEPTH };

static void allocation_follows_cuda_rules(void)
{
    void *block = &block, *pinned = pinned_words(1);
    size_t free_before, free_after, total, pitch;
    OK(cudaMalloc(&block, 0));
    CHECK(!block);
    OK(cudaFree(NULL));
    OK(cudaMemGetInfo(&free_before, &total));
    FAILS(cudaMalloc(&block, total + 1), cudaErrorMemoryAllocation);
    FAILS(cudaMallocPitch(&block, &pitch, SIZE_MAX - 1, 1), cudaErrorMemoryAllocation);
    FAILS(cudaMallocPitch(&block, &pitch, (size_t)1 << 32, (size_t)1 << 32), cudaErrorMemoryAllocation);
    FAILS(cudaMalloc(NULL, 1), cudaErrorInvalidValue);
    OK(cudaMalloc(&block, 1000));
    OK(cudaMemGetInfo(&free_after, &total));
    CHECK(is_through_hsa() ? free_after < free_before : free_before - free_after == 1000);
    FAILS(cudaFreeHost(block), cudaErrorInvalidValue);
    FAILS(cudaFree(pinned), cudaErrorInvalidValue);
    OK(cudaFree(block));
    FAILS(cudaFree(block), cudaErrorInvalidValue);
    OK(cudaFreeHost(pinned));
}

static void bad_copies_are_errors(void)
{
    char host[32] = "";
    void *block;
    OK(cudaMalloc(&block, 16));
    FAILS(cudaMemcpy(block, host, 17, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(host, block, 17, cudaMemcpyDefault), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(host, block, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(block, host, 16, cudaMemcpyDeviceToHost), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(block, NULL, 16, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpy(block, host, 16, (enum cudaMemcpyKind)9), cudaErrorInvalidMemcpyDirection);
    FAILS(cudaMemcpy2D(block, 4, host, 8, 5, 2, cudaMemcpyHostToDevice), cudaErrorInvalidPitchValue);
    FAILS(cudaMemcpy2D(block, SIZE_MAX / 2 + 2, host, 8, 1, 3, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpyPeer(block, 1, block, 0, 1), cudaErrorInvalidDevice);
    FAILS(cudaMemset(host, 0, 1), cudaErrorInvalidValue);
    FAILS(cudaMemsetAsync(block, 0, 17, NULL), cudaErrorInvalidValue);
    OK(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    OK(cudaFree(block));
}

static size_t pick(uint64_t *seed, size_t limit, size_t *to, size_t *from)
{
    size_t length = 1 + random_below(seed, (uint32_t)limit);
    *to = random_below(seed, (uint32_t)(limit - length + 1));
    *from = random_below(seed, (uint32_t)(limit - length + 1));
    return length;
}

static size_t place(struct cudaPos corner, size_t x, size_t y, size_t z)
{
    return ((corner.z + z) * HEIGHT + corner.y + y) * WIDTH + corner.x + x;
}

/* Changes one random box of the device's array, in one of the forms, and the same box of the model. */
static void change_box(uint64_t *seed, struct cudaPitchedPtr device, uint8_t *model, const uint8_t *source)
{
    struct cudaMemcpy3DParms box = {
        .srcPtr = {(void *)source, WIDTH, WIDTH, HEIGHT}, .dstPtr = device, .kind = cudaMemcpyHostToDevice};
    unsigned form = random_below(seed, 6), value = random_below(seed, 1000);
    box.extent.width = pick(seed, WIDTH, &box.dstPos.x, &box.srcPos.x);
    box.extent.height = pick(seed, form >= 2 ? HEIGHT : 1, &box.dstPos.y, &box.srcPos.y);
    box.extent.depth = pick(seed, form >= 4 ? DEPTH : 1, &box.dstPos.z, &box.srcPos.z);
    size_t width = box.extent.width, height = box.extent.height, pitch = device.pitch;
    const uint8_t *from = source + place(box.srcPos, 0, 0, 0);
    char *to = (char *)device.ptr + (box.dstPos.z * HEIGHT + box.dstPos.y) * pitch + box.dstPos.x;
    struct cudaPitchedPtr corner = {to, pitch, WIDTH, HEIGHT};
    bool is_now = random_below(seed, 2), is_fill = form % 2;
    switch (form) {
    case 0:
        OK(is_now ? cudaMemcpy(to, from, width, box.kind) : cudaMemcpyAsync(to, from, width, box.kind, NULL));
        break;
    case 1: OK(is_now ? cudaMemset(to, (int)value, width) : cudaMemsetAsync(to, (int)value, width, NULL)); break;
    case 2:
        OK(is_now ? cudaMemcpy2D(to, pitch, from, WIDTH, width, height, box.kind)
                  : cudaMemcpy2DAsync(to, pitch, from, WIDTH, width, height, box.kind, NULL));
        break;
    case 3:
        OK(is_now ? cudaMemset2D(to, pitch, (int)value, width, height)
                  : cudaMemset2DAsync(to, pitch, (int)value, width, height, NULL));
        break;
    case 4: OK(is_now ? cudaMemcpy3D(&box) : cudaMemcpy3DAsync(&box, NULL)); break;
    default:
        OK(is_now ? cudaMemset3D(corner, (int)value, box.extent)
                  : cudaMemset3DAsync(corner, (int)value, box.extent, NULL));
    }
    for (size_t z = 0; z < box.extent.depth; z++)
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x++)
                model[place(box.dstPos, x, y, z)] = is_fill ? (uint8_t)value : source[place(box.srcPos, x, y, z)];
}

static void every_form_agrees_with_a_model(void)
{
    struct cudaExtent extent = {WIDTH, HEIGHT, DEPTH};
    struct cudaPitchedPtr device;
    uint8_t model[VOLUME] = {0}, result[VOLUME], pageable[VOLUME], *pinned = (uint8_t *)pinned_words(VOLUME);
    uint64_t seed = 1;
    for (size_t i = 0; i < VOLUME; i++)
        pageable[i] = pinned[i] = (uint8_t)random_next(&seed);
    OK(cudaMalloc3D(&device, extent));
    OK(cudaMemset3D(device, 0, extent));
    for (int round = 0; round < 300; round++) {
        change_box(&seed, device, model, round % 2 ? pinned : pageable);
        OK(cudaMemcpy2D(result, WIDTH, device.ptr, device.pitch, WIDTH, (size_t)HEIGHT * DEPTH,
                        cudaMemcpyDeviceToHost));
        CHECK_MSG(!memcmp(result, model, VOLUME), "round %d", round);
    }
    struct cudaMemcpy3DParms too_tall = {
        .srcPtr = device, .dstPtr = device, .dstPos = {0, 1, 0}, .extent = {1, HEIGHT, 2}, .kind = cudaMemcpyDefault};
    FAILS(cudaMemcpy3D(&too_tall), cudaErrorInvalidValue);
    struct cudaMemcpy3DPeerParms peer = {
        .srcPtr = device, .dstPtr = device, .dstPos = {0, 0, 1}, .extent = {WIDTH, 1, 1}};
    OK(cudaMemcpy3DPeer(&peer));
    OK(cudaMemcpy(result, (char *)device.ptr + device.pitch * HEIGHT, WIDTH, cudaMemcpyDeviceToHost));
    CHECK(!memcmp(result, model, WIDTH));
    peer.dstDevice = 1;
    FAILS(cudaMemcpy3DPeerAsync(&peer, NULL), cudaErrorInvalidDevice);
    OK(cudaFree(device.ptr));
}

static enum cudaMemoryType type_of(const void *pointer)
{
    struct cudaPointerAttributes attributes = {cudaMemoryTypeUnregistered, 0, NULL, NULL};
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type;
}

static void kernels_reach_mapped_and_managed_memory(void)
{
    static int own[64];
    void *managed, *mapped = NULL, *block;
    OK(cudaMallocManaged(&managed, sizeof(int), cudaMemAttachGlobal));
    OK(cudaMalloc(&block, 1));
    CHECK_EQ(type_of(own), cudaMemoryTypeUnregistered);
    OK(cudaHostRegister(own, sizeof own, cudaHostRegisterMapped));
    FAILS(cudaHostRegister(own + 1, 4, 0), cudaErrorHostMemoryAlreadyRegistered);
    OK(cudaHostGetDevicePointer(&mapped, own + 3, 0));
    FAILS(cudaHostGetDevicePointer(&mapped, block, 0), cudaErrorInvalidValue);
    OK(cudaMemPrefetchAsync(managed, sizeof(int), 0, NULL));
    FAILS(cudaMemPrefetchAsync(block, 1, 0, NULL), cudaErrorInvalidValue);
    OK(launch_one("narrow", NULL, &managed, NULL));
    OK(launch_one("narrow", NULL, &mapped, NULL));
    OK(launch_one("narrow", NULL, &(int *){own + 5}, NULL)); /* a GPU may know it by another address */
    OK(cudaDeviceSynchronize());
    CHECK(*(int *)managed == 64 && own[3] == 64 && own[5] == 64);
    CHECK(type_of(own + 63) == cudaMemoryTypeHost && type_of(managed) == cudaMemoryTypeManaged &&
          type_of(block) == cudaMemoryTypeDevice);
    if (!is_through_hsa())
        FAILS(cudaHostRegister((void *)64, 4, 0), cudaErrorInvalidValue);
    OK(cudaHostUnregister(own));
    FAILS(cudaHostUnregister(own), cudaErrorHostMemoryNotRegistered);
    OK(cudaFree(managed));
}

static void symbols_name_device_variables(void)
{
    int index = 3, value = 30, other = 0;
    size_t size = 0;
    void *address = NULL;
    OK(cudaMemcpyToSymbol(table, &value, sizeof value, 12, cudaMemcpyHostToDevice));
    OK(launch_one("use_variables", NULL, &index, NULL));
    OK(cudaMemcpyFromSymbolAsync(&value, &counter, sizeof value, 0, cudaMemcpyDeviceToHost, NULL));
    CHECK_EQ(value, 35);
    OK(cudaGetSymbolSize(&size, table));
    OK(cudaGetSymbolAddress(&address, table));
    OK(cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost));
    CHECK(size == 16 && value == 1);
    FAILS(cudaMemcpyToSymbol(table, &value, 4, 13, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemcpyToSymbol(table, &value, 4, 0, cudaMemcpyDeviceToHost), cudaErrorInvalidMemcpyDirection);
    FAILS(cudaMemcpyToSymbol(&other, &value, 4, 0, cudaMemcpyHostToDevice), cudaErrorInvalidSymbol);
    FAILS(cudaFree(address), cudaErrorInvalidValue);
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(&value, &counter, sizeof value, 0, cudaMemcpyDeviceToHost));
    CHECK_EQ(value, 5);
}

static void a_managed_variable_is_one_object(void)
{
    int value = 11;
    shared_total += 1;
    OK(launch_one("add_to_managed", NULL, &value, NULL));
    OK(cudaMemcpyFromSymbol(&value, &shared_total, sizeof value, 0, cudaMemcpyDeviceToHost));
    CHECK(value == 112 && shared_total == 112 && type_of(&shared_total) == cudaMemoryTypeManaged);
}

int main(void)
{
    fixture_open();
    register_kernels();
    RUN(allocation_follows_cuda_rules);
    RUN(bad_copies_are_errors);
    RUN(every_form_agrees_with_a_model);
    RUN(kernels_reach_mapped_and_managed_memory);
    RUN(symbols_name_device_variables);
    RUN(a_managed_variable_is_one_object);
    cudaDeviceReset();
    return fixture_close();
}

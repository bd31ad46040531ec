/* compute.c - the processor of a compute queue's packets. Its structures come from AMD's headers, not from ours. */
#include "tests/unit/runtime/rig/rig.h"

#include "target/hsaco/abi.h"

#include <hsa/amd_hsa_queue.h>
#include <hsa/amd_hsa_signal.h>
#include <stdio.h>
#include <stdlib.h>

/* What the firmware writes to a queue's inactive signal, and what the trap handler reports. */
enum { NEEDS_WAVE32_SCRATCH = 0x400, RETURNS_SCRATCH = 0x200 };
enum {
    EXCEPTION_ABORT = 1,
    EXCEPTION_ILLEGAL_INSTRUCTION = 4,
    EXCEPTION_MEMORY_VIOLATION = 5,
    EXCEPTION_BAD_PACKET = 20
};
enum { SMEM_ENCODING = 0x3d };

/* The start of a queue's save area. */
typedef struct {
    uint32_t sizes[6];
    int64_t *reason;
    uint32_t event;
} SaveHeader;

static amd_queue_t *state_of(const RigQueue *queue)
{
    return at_address(queue->created.read_pointer_address - offsetof(amd_queue_t, read_dispatch_id));
}

static int64_t value_of(hsa_signal_t signal)
{
    return __atomic_load_n(&((amd_signal_t *)at_address(signal.handle))->value, __ATOMIC_ACQUIRE);
}

static void interrupt_for(const amd_signal_t *signal)
{
    if (signal->event_mailbox_ptr)
        raise_interrupt(signal->event_id);
}

/* These two give false, for a packet that stops its queue. */
static bool raise_exception(const RigQueue *queue, int code)
{
    const SaveHeader *header = at_address(queue->created.save_area);
    __atomic_fetch_or(header->reason, (int64_t)1 << (code - 1), __ATOMIC_SEQ_CST);
    raise_interrupt(header->event);
    return false;
}

static bool fault_at(const RigQueue *queue, uint64_t address)
{
    raise_exception(queue, EXCEPTION_MEMORY_VIOLATION);
    raise_page_fault(queue->gpu, address);
    return false;
}

static bool ask_runtime(const RigQueue *queue, int64_t request)
{
    hsa_signal_t inactive = state_of(queue)->queue_inactive_signal;
    amd_signal_t *signal = at_address(inactive.handle);
    __atomic_store_n(&signal->value, request, __ATOMIC_RELEASE);
    interrupt_for(signal);
    for (unsigned rounds = 0; value_of(inactive) == request;)
        if (!queue_pause(queue, &rounds))
            return false;
    return true;
}

/* ROCr's own kernels are for waves of 64, which the simulator lacks, but their arguments say what they do. They differ
 * in how many scalar loads they start with: 6 for an aligned copy, 4 for another, and 2 for a fill. */
static bool run_blit(const RigQueue *queue, const uint32_t *code, const uint64_t *arguments)
{
    size_t loads = 0;
    while (code[2 * loads] >> 26 == SMEM_ENCODING)
        loads++;
    bool is_fill = loads == 2;
    uint64_t start = arguments[is_fill ? 0 : 1], size = arguments[is_fill ? 2 : 2 * loads - 3] - start;
    char *to = gpu_reach(queue->gpu, start, size, SIM_WRITE);
    const char *from = is_fill ? (const char *)&arguments[3] : gpu_reach(queue->gpu, arguments[0], size, SIM_READ);
    if (!to || !from)
        return fault_at(queue, to ? arguments[0] : start);
    for (uint64_t at = 0; at < size; at += is_fill ? sizeof(uint32_t) : size)
        memmove(to + at, from, is_fill ? sizeof(uint32_t) : size);
    return true;
}

static bool simulate(RigQueue *queue, const hsa_kernel_dispatch_packet_t *packet)
{
    SimDispatch dispatch = {packet->kernel_object,
                            (uintptr_t)packet->kernarg_address,
                            {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z},
                            {packet->workgroup_size_x, packet->workgroup_size_y, packet->workgroup_size_z},
                            packet->group_segment_size,
                            packet->private_segment_size};
    SimFault fault;
    gpu_allow_execution(queue->gpu, packet->kernel_object);
    __atomic_store_n(&queue->is_in_kernel, true, __ATOMIC_RELEASE);
    SimStatus status = sim_run(queue->gpu->sim, &dispatch, (TaskOrder){0}, &fault);
    __atomic_store_n(&queue->is_in_kernel, false, __ATOMIC_RELEASE);
    if (!status || status == SIM_CANCELLED)
        return !status;
    if (status == SIM_TRAP)
        return raise_exception(queue, EXCEPTION_ABORT);
    fprintf(stderr, "rig: %s\n", fault.text);
    if (status != SIM_BAD_ADDRESS && status != SIM_STACK_OVERFLOW && status != SIM_MISALIGNED)
        return raise_exception(queue, EXCEPTION_ILLEGAL_INSTRUCTION);
    const char *address = strstr(fault.text, "0x");
    return fault_at(queue, address ? strtoull(address, NULL, 16) : 0);
}

static unsigned field_of(uint16_t header, unsigned offset, unsigned width)
{
    return header >> offset & (unsigned)low_mask(width);
}

/* The simulator has scratch of its own, but ROCr is asked as the firmware would ask it. */
static bool run_kernel(RigQueue *queue, const hsa_kernel_dispatch_packet_t *packet)
{
    const volatile amd_queue_t *state = state_of(queue);
    const KernelDescriptor *descriptor =
        (void *)gpu_reach(queue->gpu, packet->kernel_object, sizeof *descriptor, SIM_READ);
    if (!descriptor)
        return fault_at(queue, packet->kernel_object);
    if (!(descriptor->properties & KD_WAVE32))
        return run_blit(queue, (const void *)((const char *)descriptor + descriptor->entry_distance),
                        packet->kernarg_address);
    tally(RIG_KERNELS);
    if (field_of(packet->header, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_SYSTEM ||
        field_of(packet->header, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_SYSTEM)
        tally(RIG_SYSTEM_SCOPE_KERNELS);
    if (!field_of(packet->header, HSA_PACKET_HEADER_BARRIER, 1) || (uintptr_t)packet->kernarg_address % 16)
        return raise_exception(queue, EXCEPTION_BAD_PACKET);
    if (packet->private_segment_size > 2 * state->scratch_wave64_lane_byte_size) {
        tally(RIG_SCRATCH_REQUESTS);
        if (!ask_runtime(queue, NEEDS_WAVE32_SCRATCH))
            return false;
    }
    if (!is_without("execution") && !simulate(queue, packet))
        return false;
    if (!(state->queue_properties & AMD_QUEUE_PROPERTIES_USE_SCRATCH_ONCE))
        return true;
    bool goes_on = ask_runtime(queue, RETURNS_SCRATCH);
    for (unsigned rounds = 0; goes_on && state->queue_properties & AMD_QUEUE_PROPERTIES_USE_SCRATCH_ONCE;)
        goes_on = queue_pause(queue, &rounds);
    return goes_on;
}

static bool run_barrier(const RigQueue *queue, const hsa_barrier_and_packet_t *packet)
{
    unsigned rounds = 0;
    for (size_t i = 0; i < COUNT_OF(packet->dep_signal); i++)
        while (packet->dep_signal[i].handle && value_of(packet->dep_signal[i]))
            if (!queue_pause(queue, &rounds))
                return false;
    return true;
}

typedef union {
    hsa_kernel_dispatch_packet_t dispatch;
    hsa_barrier_and_packet_t barrier;
} Packet;

/* ROCr's one packet of the vendor's own kind invalidates the caches after code is loaded. */
static bool run_packet(RigQueue *queue, const Packet *packet)
{
    switch (field_of(packet->dispatch.header, HSA_PACKET_HEADER_TYPE, 8)) {
    case HSA_PACKET_TYPE_KERNEL_DISPATCH: return run_kernel(queue, &packet->dispatch);
    case HSA_PACKET_TYPE_BARRIER_AND: return run_barrier(queue, &packet->barrier);
    case HSA_PACKET_TYPE_VENDOR_SPECIFIC: gpu_forget_code(queue->gpu); return true;
    default: return raise_exception(queue, EXCEPTION_BAD_PACKET);
    }
}

/* The waiter may free the signal as soon as its value changes. */
static void complete(const RigQueue *queue, hsa_signal_t handle, uint64_t start)
{
    amd_signal_t *signal = at_address(handle.handle);
    if (!signal)
        return;
    if (state_of(queue)->queue_properties & AMD_QUEUE_PROPERTIES_ENABLE_PROFILING) {
        signal->start_ts = start;
        signal->end_ts = nanoseconds();
    }
    amd_signal_t before = *signal;
    __atomic_sub_fetch(&signal->value, 1, __ATOMIC_SEQ_CST);
    interrupt_for(&before);
}

/* Threads share ROCr's own queues, which are small, and may ring them out of order. Hardware sees each ring, but
 * polling can miss the highest, so those queues go by their write index. */
static uint64_t announced_packets(const RigQueue *queue)
{
    enum { MOST_PACKETS_OF_ROCR = 4096 };
    uint64_t rung = __atomic_load_n(queue->doorbell, __ATOMIC_ACQUIRE) + 1;
    bool is_rocrs = queue->created.ring_size <= MOST_PACKETS_OF_ROCR * sizeof(Packet);
    return rung && is_rocrs ? __atomic_load_n(&state_of(queue)->write_dispatch_id, __ATOMIC_ACQUIRE) : rung;
}

void *serve_compute(void *data)
{
    RigQueue *queue = data;
    amd_queue_t *state = state_of(queue);
    Packet *ring = at_address(queue->created.ring_base_address);
    unsigned rounds = 0;
    for (uint64_t index = 0;;) {
        Packet *slot = &ring[index % (queue->created.ring_size / sizeof *ring)];
        if (index >= announced_packets(queue) || !queue_may_run() ||
            (uint8_t)__atomic_load_n(&slot->dispatch.header, __ATOMIC_ACQUIRE) == HSA_PACKET_TYPE_INVALID) {
            if (!queue_pause(queue, &rounds))
                return NULL;
            continue;
        }
        Packet packet = *slot;
        uint64_t start = nanoseconds();
        if (__atomic_load_n(&queue->is_stopping, __ATOMIC_ACQUIRE) || !run_packet(queue, &packet))
            return NULL;
        slot->dispatch.header = HSA_PACKET_TYPE_INVALID;
        __atomic_store_n(&state->read_dispatch_id, ++index, __ATOMIC_RELEASE);
        if (index == announced_packets(queue))
            tally(RIG_DRY_QUEUES);
        complete(queue, packet.dispatch.completion_signal, start);
        rounds = 0;
    }
}

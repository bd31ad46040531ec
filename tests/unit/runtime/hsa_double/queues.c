/* Signals, and queues with a thread each for the packet processor. */
#include "tests/unit/runtime/hsa_double/double.h"

#include <sched.h>
#include <time.h>

/* A smaller ring than was asked for, so that it often wraps and fills. */
enum { RING_PACKETS = 16, MAX_QUEUES = 8 };

typedef struct {
    hsa_signal_value_t value;
} Signal;

typedef struct {
    hsa_queue_t public_part;
    hsa_kernel_dispatch_packet_t ring[RING_PACKETS];
    Signal doorbell;
    uint64_t read_index, write_index;
    void (*callback)(hsa_status_t, hsa_queue_t *, void *);
    void *data;
    pthread_t thread;
    bool is_closing, is_running;
} Queue;

static unsigned queue_count;

hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers, const hsa_agent_t *consumers,
                               hsa_signal_t *signal)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(!num_consumers && !consumers);
    Signal *created = object_create(sizeof *created);
    created->value = initial_value;
    signal->handle = (uintptr_t)created;
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_signal_destroy(hsa_signal_t signal)
{
    enter();
    object_destroy(object_of(signal.handle));
    return leave(HSA_STATUS_SUCCESS);
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value)
{
    enter();
    ((Signal *)object_of(signal.handle))->value = value;
    pthread_cond_broadcast(&state.signal_changed);
    leave(HSA_STATUS_SUCCESS);
}

/* Returns at any change of any signal, as ROCr may. */
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare_value, uint64_t timeout_hint,
                                             hsa_wait_state_t wait_state_hint)
{
    const Signal *self = object_of(signal.handle);
    struct timespec end;
    enter();
    REQUIRE(condition == HSA_SIGNAL_CONDITION_LT && wait_state_hint == HSA_WAIT_STATE_BLOCKED &&
            timeout_hint < 1000000000);
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_nsec += (long)timeout_hint;
    end.tv_sec += end.tv_nsec / 1000000000;
    end.tv_nsec %= 1000000000;
    if (self->value >= compare_value)
        pthread_cond_timedwait(&state.signal_changed, &state.lock, &end);
    hsa_signal_value_t value = self->value;
    leave(HSA_STATUS_SUCCESS);
    return value;
}

static unsigned header_field(const hsa_kernel_dispatch_packet_t *packet, unsigned shift, unsigned width)
{
    return packet->header >> shift & (unsigned)low_mask(width);
}

static void check_header(const hsa_kernel_dispatch_packet_t *packet)
{
    REQUIRE(header_field(packet, HSA_PACKET_HEADER_TYPE, HSA_PACKET_HEADER_WIDTH_TYPE) ==
            HSA_PACKET_TYPE_KERNEL_DISPATCH);
    REQUIRE(header_field(packet, HSA_PACKET_HEADER_BARRIER, 1));
    REQUIRE(header_field(packet, HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE, 2) == HSA_FENCE_SCOPE_SYSTEM);
    REQUIRE(header_field(packet, HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE, 5) == HSA_FENCE_SCOPE_SYSTEM);
    REQUIRE(packet->setup >= 1 && packet->setup <= 3 && !packet->reserved0 && !packet->reserved2);
    REQUIRE(packet->completion_signal.handle);
}

static SimDispatch check_packet(const hsa_kernel_dispatch_packet_t *packet)
{
    SimDispatch dispatch = {packet->kernel_object,
                            (uintptr_t)packet->kernarg_address,
                            {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z},
                            {packet->workgroup_size_x, packet->workgroup_size_y, packet->workgroup_size_z},
                            packet->group_segment_size,
                            packet->private_segment_size};
    check_header(packet);
    for (unsigned axis = 0; axis < 3; axis++) {
        REQUIRE(dispatch.block[axis] && dispatch.grid[axis] && dispatch.grid[axis] % dispatch.block[axis] == 0);
        REQUIRE(axis < packet->setup || dispatch.grid[axis] == 1);
    }
    const KernelDescriptor *descriptor = object_of(packet->kernel_object);
    const Span *code = span_holding(descriptor, sizeof *descriptor);
    REQUIRE(code && code->kind == SPAN_IMAGE);
    const Span *arguments = span_holding(packet->kernarg_address, descriptor->kernarg_bytes);
    REQUIRE(arguments && arguments->kind == SPAN_KERNARG && arguments->is_for_gpu && dispatch.kernarg % 16 == 0);
    REQUIRE(dispatch.lds_bytes >= descriptor->lds_bytes && dispatch.lds_bytes <= MAX_LDS_BYTES);
    REQUIRE(descriptor->properties & KD_DYNAMIC_STACK ? dispatch.scratch_bytes > descriptor->scratch_bytes
                                                      : dispatch.scratch_bytes == descriptor->scratch_bytes);
    return dispatch;
}

static void report(Queue *queue, SimStatus status)
{
    if (status == SIM_TRAP || status == SIM_ILLEGAL_INSTRUCTION) {
        hsa_status_t code =
            status == SIM_TRAP ? HSA_STATUS_ERROR_EXCEPTION : (hsa_status_t)HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION;
        queue->callback(code, &queue->public_part, queue->data);
    } else if (status != SIM_CANCELLED) {
        /* ROCr aborts on a page fault that no handler takes. */
        hsa_amd_event_t event = {.event_type = HSA_AMD_GPU_MEMORY_FAULT_EVENT};
        event.memory_fault.agent.handle = AGENT_GPU;
        REQUIRE(status == SIM_BAD_ADDRESS || status == SIM_MISALIGNED || status == SIM_STACK_OVERFLOW);
        REQUIRE(state.event_handler && state.event_handler(&event, state.event_data) == HSA_STATUS_SUCCESS);
    }
}

static SimStatus run_packet(Queue *queue)
{
    hsa_kernel_dispatch_packet_t *slot = &queue->ring[queue->read_index % RING_PACKETS], packet = *slot;
    SimFault fault;
    REQUIRE(queue->read_index < queue->write_index);
    memset(slot, 0xff, sizeof *slot);
    slot->header = HSA_PACKET_TYPE_INVALID;
    queue->read_index++;
    expose_device_memory();
    SimDispatch dispatch = check_packet(&packet);
    queue->is_running = true;
    leave(HSA_STATUS_SUCCESS);
    SimStatus status = sim_run(state.sim, &dispatch, &fault);
    enter();
    queue->is_running = false;
    hide_device_memory();
    if (!status)
        ((Signal *)object_of(packet.completion_signal.handle))->value--;
    pthread_cond_broadcast(&state.signal_changed);
    return status;
}

/* After a fault the queue stops, and the packet's signal never fires. */
static void *process_packets(void *data)
{
    Queue *queue = data;
    SimStatus status = SIM_OK;
    enter();
    while (!queue->is_closing && !status) {
        if (queue->doorbell.value >= (int64_t)queue->read_index && !state.is_stalled)
            status = run_packet(queue);
        else
            pthread_cond_wait(&state.signal_changed, &state.lock);
    }
    if (status)
        report(queue, status);
    leave(HSA_STATUS_SUCCESS);
    return NULL;
}

hsa_status_t hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
                              void (*callback)(hsa_status_t status, hsa_queue_t *source, void *data), void *data,
                              uint32_t private_segment_size, uint32_t group_segment_size, hsa_queue_t **queue)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(agent.handle == AGENT_GPU && is_power_of_two(size) && size >= 64 && type == HSA_QUEUE_TYPE_MULTI);
    REQUIRE(callback && private_segment_size == UINT32_MAX && group_segment_size == UINT32_MAX);
    REQUIRE(queue_count++ < MAX_QUEUES);
    Queue *self = object_create(sizeof *self);
    self->public_part = (hsa_queue_t){
        .base_address = self->ring, .doorbell_signal = {(uintptr_t)&self->doorbell}, .size = RING_PACKETS};
    self->doorbell.value = -1;
    self->callback = callback;
    self->data = data;
    REQUIRE(!pthread_create(&self->thread, NULL, process_packets, self));
    *queue = &self->public_part;
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_queue_destroy(hsa_queue_t *queue)
{
    Queue *self = (Queue *)queue;
    enter();
    self->is_closing = true;
    pthread_cond_broadcast(&state.signal_changed);
    while (self->is_running) {
        sim_cancel(state.sim);
        leave(HSA_STATUS_SUCCESS);
        sched_yield();
        enter();
    }
    leave(HSA_STATUS_SUCCESS);
    pthread_join(self->thread, NULL);
    enter();
    queue_count--;
    object_destroy(self);
    return leave(HSA_STATUS_SUCCESS);
}

uint64_t hsa_queue_add_write_index_relaxed(const hsa_queue_t *queue, uint64_t value)
{
    enter();
    uint64_t index = ((Queue *)queue)->write_index;
    ((Queue *)queue)->write_index += value;
    leave(HSA_STATUS_SUCCESS);
    return index;
}

uint64_t hsa_queue_load_read_index_scacquire(const hsa_queue_t *queue)
{
    enter();
    uint64_t index = ((const Queue *)queue)->read_index;
    leave(HSA_STATUS_SUCCESS);
    return index;
}

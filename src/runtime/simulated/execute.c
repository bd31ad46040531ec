/* execute.c - runs one launch or transfer on the simulator, on the calling thread. */
#include "runtime/simulated/simulator.h"

#include "sim/sanitizer/host.h"

static BarracudaStatus status_for(SimStatus status)
{
    switch (status) {
    case SIM_OK: return BARRACUDA_OK;
    case SIM_BAD_ADDRESS: return BARRACUDA_ILLEGAL_ADDRESS;
    case SIM_MISALIGNED: return BARRACUDA_MISALIGNED_ADDRESS;
    case SIM_STACK_OVERFLOW: return BARRACUDA_STACK_OVERFLOW;
    case SIM_ILLEGAL_INSTRUCTION: return BARRACUDA_ILLEGAL_INSTRUCTION;
    case SIM_TRAP: return BARRACUDA_TRAP;
    default: return BARRACUDA_LAUNCH_FAILED;
    }
}

static void explain_fault(Simulator *simulator, uint64_t descriptor, const SimFault *fault)
{
    const char *name = "of an unloaded module";
    pthread_mutex_lock(&simulator->memory_lock);
    for (const SimImage *image = simulator->images; image; image = image->next)
        for (uint32_t i = 0; i < image->object->kernel_count; i++)
            if ((uintptr_t)image->base + image->object->kernels[i].descriptor_address == descriptor)
                name = image->object->kernels[i].name;
    status_explain("kernel %s: %s", name, fault->text);
    pthread_mutex_unlock(&simulator->memory_lock);
}

BarracudaStatus simulator_launch(Simulator *simulator, unsigned device, const Command *launch, TaskOrder order,
                                 Block *kernarg)
{
    if (!kernarg->size) {
        Block block = {.kind = MEMORY_HOST,
                       .owner = OWNER_RUNTIME,
                       .access = {UINT32_MAX, UINT32_MAX},
                       .size = MAX_KERNARG_BYTES + KERNARG_PADDING};
        if (simulator_allocate(&simulator->backend, &block))
            return BARRACUDA_LAUNCH_FAILED;
        *kernarg = block;
    }
    const Dispatch *dispatch = &launch->as.dispatch;
    SimDispatch packet = {.descriptor = dispatch->descriptor,
                          .kernarg = (uintptr_t)kernarg->host_address,
                          .lds_bytes = dispatch->lds_bytes,
                          .scratch_bytes = dispatch->scratch_bytes};
    memcpy(packet.grid, dispatch->grid, sizeof packet.grid);
    memcpy(packet.block, dispatch->block, sizeof packet.block);
    memcpy(kernarg->host_address, launch->data, launch->data_bytes);
    SimFault fault;
    BarracudaStatus status = status_for(sim_run(simulator->devices[device].sim, &packet, order, &fault));
    simulator_collect(simulator);
    if (status)
        explain_fault(simulator, dispatch->descriptor, &fault);
    return status;
}

static void move_checked(Monitor *monitor, Transfer box, TaskOrder order)
{
    HostTransfer transfer = {
        .monitor = monitor, .order = order, .is_to_host = is_host_kind(box.to.kind), .fill_word = transfer_word(&box)};
    for (size_t z = 0; z < box.depth; z++)
        for (size_t y = 0; y < box.height; y++)
            sanitizer_transfer_row(&transfer, transfer_row(&box.to, y, z),
                                   box.pattern_bytes ? NULL : transfer_row(&box.from, y, z), box.width);
    if (box.to.kind == MEMORY_DEVICE)
        box.to.host = sanitizer_bytes(monitor, box.to.address);
    if (box.from.kind == MEMORY_DEVICE)
        box.from.host = sanitizer_bytes(monitor, box.from.address);
    transfer_on_host(&box);
    sanitizer_end_transfer(&transfer);
}

void simulator_move_bytes(Simulator *simulator, const Transfer *box, TaskOrder order)
{
    if (sanitizer_is_on(simulator->monitor))
        move_checked(simulator->monitor, *box, order);
    else
        transfer_on_host(box);
}

/* All that a steered command runs has its place in the order of tasks. */
typedef struct {
    Runner runner;
    Simulator *simulator;
    unsigned device;
    TaskOrder order;
    Block *kernarg;
} SimRunner;

static BarracudaStatus run_steered(Runner *runner, Command *const *commands, size_t count)
{
    const SimRunner *own = (SimRunner *)runner;
    BarracudaStatus status = simulator_failure(&own->simulator->backend, own->device);
    for (size_t i = 0; i < count && !status; i++) {
        const Command *command = commands[i];
        if (command->steering.steer)
            status = command->steering.steer(command, runner);
        else if (command->kind == COMMAND_LAUNCH)
            status = simulator_launch(own->simulator, own->device, command, own->order, own->kernarg);
        else
            simulator_move_bytes(own->simulator, &command->as.transfer, own->order);
        status = status ? status : simulator_failure(&own->simulator->backend, own->device);
    }
    return status;
}

BarracudaStatus simulator_steer(Simulator *simulator, unsigned device, const Command *command, TaskOrder order,
                                Block *kernarg)
{
    SimRunner runner = {{run_steered}, simulator, device, order, kernarg};
    return command->steering.steer(command, &runner.runner);
}

/* launch.c - checks a dispatch, as a GPU would, before its workgroups run. */
#include "sim/hooks.h"
#include <stdarg.h>
#include <stdio.h>

enum { LDS_GRANULE = 512, SCRATCH_GRANULE = 16, MAX_USER_SGPRS = 16 };

/* Descriptor bits that must be clear: reserved, privileged, or asking for what compute kernels cannot have. */
enum { RSRC1_REFUSED = 0x1f500c00, RSRC1_GFX12_REFUSED = 1 << 23 };
#define RSRC2_REFUSED 0xffffe040U

bool launch_fail(Launch *launch, SimStatus status, const char *format, ...)
{
    SimStatus expected = SIM_OK;
    if (!__atomic_compare_exchange_n(&launch->status, &expected, status, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(launch->fault->text, sizeof launch->fault->text, format, arguments);
    va_end(arguments);
    return true;
}

static const char *descriptor_flaw(const KernelDescriptor *descriptor, Generation generation)
{
    unsigned pairs = KD_DISPATCH_POINTER | KD_QUEUE_POINTER | KD_KERNARG_POINTER | KD_DISPATCH_ID;
    unsigned properties = descriptor->properties, user_sgprs = descriptor->rsrc2 >> RSRC2_USER_SGPR_SHIFT & 31;
    if (!(properties & KD_WAVE32))
        return "is not for waves of 32 lanes";
    if (properties & ~(pairs | KD_SCRATCH_SIZE | KD_WAVE32 | KD_DYNAMIC_STACK) || descriptor->kernarg_preload)
        return "asks for SGPRs that these processors do not preload";
    if (user_sgprs > MAX_USER_SGPRS ||
        user_sgprs < 2 * count_ones(properties & pairs) + count_ones(properties & KD_SCRATCH_SIZE))
        return "has a wrong count of user SGPRs";
    if (descriptor->rsrc1 & (RSRC1_REFUSED | (generation == GFX12 ? RSRC1_GFX12_REFUSED : 0)) ||
        descriptor->rsrc2 & RSRC2_REFUSED || (descriptor->rsrc2 >> RSRC2_WORKITEM_ID_SHIFT & 3) == 3)
        return "sets reserved or unsupported bits";
    if ((descriptor->rsrc1 & RSRC1_VGPR_MASK) >= MAX_VGPRS / RSRC1_VGPR_UNIT)
        return "asks for more than 256 VGPRs";
    return NULL;
}

static void read_descriptor(Launch *launch)
{
    uint64_t address = launch->dispatch.descriptor;
    KernelDescriptor *descriptor = &launch->descriptor;
    const uint8_t *bytes = regions_reach(launch->regions, address, sizeof *descriptor, SIM_READ);
    const char *flaw = "is not in mapped memory";
    if (bytes) {
        memcpy(descriptor, bytes, sizeof *descriptor);
        flaw = descriptor_flaw(descriptor, launch->processor->generation);
    }
    if (!flaw && (address % HSACO_DESCRIPTOR_ALIGNMENT ||
                  (address + (uint64_t)descriptor->entry_distance) % HSACO_ENTRY_ALIGNMENT))
        flaw = "or its entry point is misaligned";
    if (flaw)
        launch_fail(launch, SIM_BAD_DESCRIPTOR, "the kernel descriptor %s", flaw);
    launch->vgprs = ((descriptor->rsrc1 & RSRC1_VGPR_MASK) + 1) * RSRC1_VGPR_UNIT;
}

/* Returns what is wrong with the sizes, or NULL. */
static const char *measure(Launch *launch)
{
    const SimDispatch *dispatch = &launch->dispatch;
    uint32_t threads = 1;
    launch->group_count = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!dispatch->grid[axis] || !dispatch->block[axis])
            return "a size of zero";
        threads *= MIN(dispatch->block[axis], MAX_BLOCK_THREADS + 1);
        launch->group_counts[axis] = (dispatch->grid[axis] - 1) / dispatch->block[axis] + 1;
        launch->group_count *= launch->group_counts[axis];
    }
    if (threads > MAX_BLOCK_THREADS)
        return "more than 1024 threads in a block";
    if (MAX(launch->group_counts[1], launch->group_counts[2]) > MAX_GRID_YZ)
        return "more than 65535 blocks in Y or Z";
    if (dispatch->lds_bytes > MAX_LDS_BYTES || dispatch->scratch_bytes > SIM_MAX_SCRATCH_BYTES)
        return "more LDS or scratch than a GPU gives";
    launch->waves_per_group = (threads + WAVE_LANES - 1) / WAVE_LANES;
    uint32_t simds = launch->descriptor.rsrc1 & RSRC1_WGP_MODE ? 4 : 2;
    if (launch->waves_per_group > simds * processor_waves_for_vgprs(launch->processor, launch->vgprs))
        return "blocks whose VGPRs do not fit in the processor";
    launch->lds_bytes = (uint32_t)align_up(dispatch->lds_bytes, LDS_GRANULE);
    if (launch->descriptor.rsrc2 & RSRC2_SCRATCH)
        launch->scratch_bytes = (uint32_t)align_up(dispatch->scratch_bytes, SCRATCH_GRANULE);
    return NULL;
}

static void write_packet(Launch *launch)
{
    const SimDispatch *dispatch = &launch->dispatch;
    DispatchPacket *packet = &launch->visible.packet;
    *packet = (DispatchPacket){.header = 0x1502,
                               .dimensions = 1,
                               .scratch_bytes = dispatch->scratch_bytes,
                               .lds_bytes = dispatch->lds_bytes,
                               .descriptor = dispatch->descriptor,
                               .kernarg = dispatch->kernarg};
    for (unsigned axis = 0; axis < 3; axis++) {
        packet->group_size[axis] = (uint16_t)dispatch->block[axis];
        packet->grid_size[axis] = dispatch->grid[axis];
        if (dispatch->grid[axis] > 1)
            packet->dimensions = (uint16_t)(axis + 1);
    }
}

SimStatus launch_run(Launch *launch)
{
    read_descriptor(launch);
    const char *flaw = launch_is_running(launch) ? measure(launch) : NULL;
    if (flaw)
        launch_fail(launch, SIM_BAD_DISPATCH, "the dispatch has %s", flaw);
    if (launch_is_running(launch)) {
        write_packet(launch);
        if (launch->monitor)
            hooks_run_launch(launch);
        else
            launch_share(launch);
    }
    return __atomic_load_n(&launch->status, __ATOMIC_RELAXED);
}

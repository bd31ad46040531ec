/* topology.h - the GPUs that the kernel's driver lists. The compiler and the runtime both choose by this. */
#ifndef BARRACUDA_ISA_TOPOLOGY_H
#define BARRACUDA_ISA_TOPOLOGY_H
#include "target/isa/processor.h"

#define TOPOLOGY_FOLDER "/sys/class/kfd/kfd/topology/nodes"
enum { TOPOLOGY_NODES = 64 };

typedef struct {
    const Processor *processor; /* what ROCr takes it for, which HSA_OVERRIDE_GFX_VERSION may change */
    unsigned compute_units;
    unsigned render_minor; /* the number in /dev/dri/renderD128 */
} ListedGpu;

/* Only those that we compile for, the one with the most compute units first. */
typedef struct {
    unsigned count;
    ListedGpu gpus[TOPOLOGY_NODES];
} Topology;

Topology topology_read(const char *folder);
#endif

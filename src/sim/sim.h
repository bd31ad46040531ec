/* sim.h - a simulated GPU that runs wave32 machine code from a kernel descriptor, as an HSA dispatch would.
 *
 * A device address is usually a host address. A kernel reaches only the regions that were mapped when its dispatch
 * began; whatever else its bytes do ends in a status, never in a crash or an exit. Every function may be called from
 * any thread, and dispatches may overlap. */
#ifndef BARRACUDA_SIM_SIM_H
#define BARRACUDA_SIM_SIM_H
#include "target/isa/processor.h"

typedef struct Sim Sim;
typedef struct Monitor Monitor; /* see monitor.h */

typedef enum {
    SIM_OK,
    SIM_OUT_OF_MEMORY,       /* on the host */
    SIM_BAD_DISPATCH,        /* sizes that no GPU takes */
    SIM_BAD_DESCRIPTOR,      /* unmapped, or with fields that hardware would misread */
    SIM_BAD_ADDRESS,         /* outside every region, the workgroup's LDS or the code */
    SIM_MISALIGNED,          /* an atomic without natural alignment */
    SIM_STACK_OVERFLOW,      /* outside the work-item's scratch */
    SIM_ILLEGAL_INSTRUCTION, /* undecodable, or naming a VGPR that the descriptor does not grant */
    SIM_TRAP,
    SIM_CANCELLED
} SimStatus;

enum {
    SIM_READ = 1,
    SIM_WRITE = 2,
    SIM_EXECUTE = 4,
    SIM_JOINS_NEXT = 8,       /* an access may run on into the next region, as from page to page */
    SIM_WITHOUT_ATOMICS = 16, /* any atomic is a fault */
    SIM_ACROSS_BUS = 32       /* an atomic that PCIe cannot carry, and that GFX11 may therefore drop, is a fault */
};
enum { SIM_MAX_SCRATCH_BYTES = 256 << 10 };

/* The fields of an HSA kernel dispatch packet. */
typedef struct {
    uint64_t descriptor, kernarg; /* both in mapped memory */
    uint32_t grid[3];             /* in work-items; 1 for an unused dimension */
    uint32_t block[3];
    uint32_t lds_bytes;     /* static plus dynamic */
    uint32_t scratch_bytes; /* per work-item */
} SimDispatch;

typedef struct {
    uint64_t pc; /* of the instruction, or 0 if none ran */
    uint32_t block[3], thread[3];
    char text[256]; /* one line that says what happened, and in which block and thread */
} SimFault;

/* Where a launch or a copy stands among the latest of every stream, for the race check. */
enum { TASK_WINDOW = 64 };
typedef struct {
    uint64_t serial;    /* from 1; 0 while the program has only one stream */
    uint64_t follows;   /* bit i: the program has ordered it after the task serial - i */
    bool starts_afresh; /* the host has waited for all the earlier ones */
    uint64_t unlinked;  /* bit i: though in one stream, the two are nodes of a graph that has no path between them */
    uint64_t overtaken; /* bit 63 - i: a host function held it back until the host had waited for serial + i */
    uint64_t queued_at; /* by host_nanoseconds */
} TaskOrder;

/* A dispatch uses at most `threads` host threads, the caller's included; 0 means one per core. NULL without memory. */
Sim *sim_create(const Processor *processor, unsigned threads);
/* Says when blocks become the host's own code, where it can run that: SIM_TRANSLATE_HOT, unless this is called.
 * No dispatch may be running, and what has been translated stays so. */
typedef enum { SIM_TRANSLATE_NEVER, SIM_TRANSLATE_HOT, SIM_TRANSLATE_ALWAYS } SimTranslation;
void sim_set_translation(Sim *sim, SimTranslation translation);
/* No code may be mapped. */
void sim_set_processor(Sim *sim, const Processor *processor);
/* No dispatch may be running. */
void sim_destroy(Sim *sim);

/* Lets kernels reach the caller's memory, exactly to the byte: so map the padding that a merged scalar load may read
 * after the last kernel argument. Executable bytes are decoded once, and must not change while mapped.
 * Fails if the range is empty, overlaps a region, or memory runs out. */
bool sim_map(Sim *sim, void *base, size_t size, unsigned access);
/* The same, where kernels know the bytes by another address. */
bool sim_map_at(Sim *sim, uint64_t address, void *bytes, size_t size, unsigned access);
/* Waits for the dispatches that can reach the region, so that the caller may then free it. Fails if none starts here.
 */
bool sim_unmap(Sim *sim, void *base);
/* Changes the access of the region that starts here, for later dispatches. Those decode its code afresh. */
bool sim_protect(Sim *sim, uint64_t address, unsigned access);
/* Unmaps a region without waiting: running dispatches keep it for as long as sim_can_reach. */
bool sim_withdraw(Sim *sim, uint64_t address);
bool sim_can_reach(Sim *sim, uint64_t address);

/* Runs the dispatch to its end or its first fault, which `fault` then describes. `order` is for the race check;
 * a zeroed one will do outside a stream. */
SimStatus sim_run(Sim *sim, const SimDispatch *dispatch, TaskOrder order, SimFault *fault);
/* Makes the dispatches that are running now end soon, with SIM_CANCELLED. */
void sim_cancel(Sim *sim);
#endif

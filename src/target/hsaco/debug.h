/* debug.h - reads what -lineinfo adds to a code object: where each instruction came from, and what the machine code
 * alone cannot tell a checker. docs/debug-information.md has the format.
 *
 * Any bytes may be given. The reader takes its memory from malloc and never ends the process. Its result does not
 * depend on the Hsaco staying alive. Every `address` is an offset in the loaded image, and no text is NULL. */
#ifndef BARRACUDA_HSACO_DEBUG_H
#define BARRACUDA_HSACO_DEBUG_H
#include "target/hsaco/read.h"

/* A position in the source, in one inlined copy of its function. Equal ones are the same pointer. */
typedef struct DebugFrame DebugFrame;
struct DebugFrame {
    const char *function, *path;
    const char *text; /* the whole line, without its end */
    uint32_t line, column;
    bool is_library;          /* in the compiler's own headers */
    const DebugFrame *caller; /* the call that was inlined; NULL in the function that the code belongs to */
};

typedef enum {
    DEBUG_SHARED,         /* `offset` is its address */
    DEBUG_DYNAMIC_SHARED, /* it starts where the kernel's static part ends, and the launch gives its size */
    DEBUG_LOCAL,          /* `offset` counts from the frame's start: 0 in a kernel, and s32 in any other function */
    DEBUG_DEVICE,         /* `offset` is in the loaded image */
    DEBUG_SPACE_COUNT
} DebugSpace;

typedef struct {
    const char *name; /* empty for a temporary */
    DebugSpace space;
    uint64_t offset, size;
    const DebugFrame *frame; /* its declaration, or NULL */
} DebugVariable;

typedef struct {
    const char *name; /* as in the source */
    uint64_t address, size;
    const DebugVariable *variables; /* shared, its callees' included, then local */
    uint32_t variable_count;
} DebugFunction;

typedef enum {
    /* Accesses to memory. An instruction that does the work of several in the source has a note for each. Bytes that
     * none of its notes covers are a gap that the program does not read. Loads of a kernel's arguments may have none.
     */
    DEBUG_PLAIN,
    DEBUG_VOLATILE,
    DEBUG_ATOMIC,      /* of `scope`: a read-modify-write, or an atomic load or store */
    DEBUG_COPY,        /* of a whole struct, or memcpy: it may read unwritten bytes */
    DEBUG_SPECULATIVE, /* a load that the program as written might not make: never a fault */
    DEBUG_SPILL,       /* these two are scratch accesses for VGPRs, and v_writelane and v_readlane for SGPRs */
    DEBUG_RELOAD,
    DEBUG_CALL_FRAME, /* arguments and saved registers */

    /* Events. They concern the lanes in EXEC, and mean nothing if there are none. */
    DEBUG_FENCE,     /* of `scope` */
    DEBUG_BARRIER,   /* on s_barrier or s_barrier_signal */
    DEBUG_WARP_SYNC, /* __syncwarp; this and the next two have `mask` */
    DEBUG_VOTE,      /* also a match or a reduction */
    DEBUG_SHUFFLE,   /* and `source` */
    DEBUG_REJOIN,    /* see `rejoin` */
    DEBUG_KIND_COUNT
} DebugKind;

typedef enum { DEBUG_SCOPE_BLOCK, DEBUG_SCOPE_DEVICE, DEBUG_SCOPE_SYSTEM, DEBUG_SCOPE_COUNT } DebugScope;

/* Where to find a value for each lane. */
typedef enum {
    DEBUG_NOWHERE,      /* of a mask: the program gave none, so it stands for EXEC. Of a source: any lane would do */
    DEBUG_IN_NUMBER,    /* `number` itself */
    DEBUG_IN_SGPR,      /* register `number`, below 128 */
    DEBUG_IN_VGPR,      /* register `number`, below 256 */
    DEBUG_IN_VGPR_BY_4, /* a quarter of that */
    DEBUG_IN_TABLE,     /* table[lane] */
    DEBUG_HOLDER_COUNT
} DebugHolder;

typedef struct {
    DebugHolder holder;
    uint32_t number;
    const uint8_t *table;
} DebugValue;

typedef struct {
    uint64_t address; /* of the instruction */
    DebugKind kind;
    DebugScope scope;
    const DebugFrame *frame; /* may be NULL, and may differ from the instruction's */

    /* An access is `size` bytes from `offset` on in a lane's data; in a two-address instruction, the second address's
     * data follows the first's. The source promises that the first of them lies at a multiple of `alignment`. */
    uint32_t offset, size, alignment;
    const DebugVariable *variable; /* that the address is derived from; NULL if unknown */

    /* An event happens just before the instruction runs or, with `is_after`, just after. Such an instruction neither
     * branches nor changes EXEC, and the event's values are not in registers. */
    bool is_after;
    DebugValue mask, source; /* the lanes that the program names; the lane that each reads, modulo 32 */
    /* A thread may miss a barrier or a warp operation because it returns, and the wave may run its last instructions
     * later. But one that misses it and passes the DEBUG_REJOIN with the same number, earlier or later, has gone round
     * it: that lies outside its loops. 0 if the only way round leads straight to the end. */
    uint32_t rejoin;
} DebugNote;

typedef struct {
    uint64_t address; /* it holds up to the next row's */
    const DebugFrame *frame;
} DebugRow;

/* A zeroed one is empty, and answers every question with nothing. */
typedef struct {
    bool is_present;
    char *strings;
    DebugFrame *frames;
    DebugRow *rows;           /* these three are sorted by address */
    DebugNote *notes;         /* one instruction's are in the order that they happen */
    DebugFunction *functions; /* kernels among them */
    DebugVariable *variables; /* the functions', and every device variable */
    uint32_t frame_count, row_count, note_count, function_count, variable_count;
} DebugInfo;

/* Returns NULL, or why the information is refused, and then leaves `info` empty. An object without any is no error. */
const char *debug_read(DebugInfo *info, const Hsaco *object);
void debug_free(DebugInfo *info);

/* These give NULL for an address outside every function. */
const DebugFrame *debug_frame_at(const DebugInfo *info, uint64_t address);
const DebugFunction *debug_function_at(const DebugInfo *info, uint64_t address);
/* The first of the `*count` notes of the instruction that starts at `address`. */
const DebugNote *debug_notes_at(const DebugInfo *info, uint64_t address, uint32_t *count);

/* The innermost frame that the user wrote, or else the outermost. NULL for NULL. */
const DebugFrame *debug_user_frame(const DebugFrame *frame);

static inline bool debug_is_access(DebugKind kind)
{
    switch (kind) {
    case DEBUG_PLAIN:
    case DEBUG_VOLATILE:
    case DEBUG_ATOMIC:
    case DEBUG_COPY:
    case DEBUG_SPECULATIVE:
    case DEBUG_SPILL:
    case DEBUG_RELOAD:
    case DEBUG_CALL_FRAME: return true;
    default: return false;
    }
}
#endif

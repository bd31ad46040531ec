/* kfd.h - the requests of the driver that ROCr makes, as far as the rig reads them. Linux's own header needs libdrm's.
 */
#ifndef BARRACUDA_TESTS_RUNTIME_RIG_KFD_H
#define BARRACUDA_TESTS_RUNTIME_RIG_KFD_H
#include <stdint.h>

enum {
    KFD_GET_VERSION = 1,
    KFD_CREATE_QUEUE = 2,
    KFD_DESTROY_QUEUE = 3,
    KFD_SET_MEMORY_POLICY = 4,
    KFD_GET_CLOCK_COUNTERS = 5,
    KFD_UPDATE_QUEUE = 7,
    KFD_CREATE_EVENT = 8,
    KFD_DESTROY_EVENT = 9,
    KFD_SET_EVENT = 0xa,
    KFD_RESET_EVENT = 0xb,
    KFD_WAIT_EVENTS = 0xc,
    KFD_SET_SCRATCH_BACKING_VA = 0x11,
    KFD_GET_TILE_CONFIG = 0x12,
    KFD_SET_TRAP_HANDLER = 0x13,
    KFD_GET_PROCESS_APERTURES_NEW = 0x14,
    KFD_ACQUIRE_VM = 0x15,
    KFD_ALLOC_MEMORY_OF_GPU = 0x16,
    KFD_FREE_MEMORY_OF_GPU = 0x17,
    KFD_MAP_MEMORY_TO_GPU = 0x18,
    KFD_UNMAP_MEMORY_FROM_GPU = 0x19,
    KFD_SET_CU_MASK = 0x1a,
    KFD_SVM = 0x20,
    KFD_SET_XNACK_MODE = 0x21,
    KFD_AVAILABLE_MEMORY = 0x23,
    KFD_EXPORT_DMABUF = 0x24,
    KFD_RUNTIME_ENABLE = 0x25
};

typedef struct {
    uint64_t lds[2], scratch[2], addresses[2]; /* the first and the last of each */
    uint32_t gpu_id;
} Apertures;

typedef struct {
    Apertures *apertures;
    uint32_t count;
} AperturesRequest;

enum { QUEUE_OF_AQL = 2 };

typedef struct {
    uint64_t ring_base_address, write_pointer_address, read_pointer_address, doorbell_offset;
    uint32_t ring_size, gpu_id, queue_type, percentage, priority, queue_id;
    uint64_t end_of_pipe_buffer[2], save_area;
} QueueRequest;

enum { EVENT_SIGNAL = 0, EVENT_HW_EXCEPTION = 3, EVENT_MEMORY = 8 };

typedef struct {
    uint64_t page_offset;
    uint32_t trigger_data, type, resets_itself, node, id, slot;
} EventRequest;

typedef struct {
    uint32_t is_absent, other_reasons[3];
    uint64_t address;
    uint32_t gpu_id, error_type;
} PageFault;

typedef struct {
    union {
        uint64_t seen_age; /* of a signal's event, or 0 */
        PageFault fault;
        struct {
            uint32_t type, cause, has_lost_memory, gpu_id;
        } reset;
    } as;
    uint64_t extension;
    uint32_t id;
} WaitedEvent;

typedef struct {
    WaitedEvent *events;
    uint32_t count, waits_for_all, milliseconds, has_timed_out;
} WaitRequest;

enum { BUFFER_IN_VRAM = 1, BUFFER_OF_USER = 4, BUFFER_COHERENT = 1 << 26 };
#define BUFFER_WRITABLE (1U << 31)

typedef struct {
    uint64_t va_addr, size, handle, mmap_offset;
    uint32_t gpu_id, flags;
} BufferRequest;

/* To map, and to unmap. */
typedef struct {
    uint64_t handle;
    const uint32_t *gpu_ids;
    uint32_t count, done_count;
} MapRequest;

typedef struct {
    uint64_t available;
    uint32_t gpu_id;
} AvailableRequest;

typedef struct {
    uint64_t handle;
    uint32_t flags;
    int32_t file;
} ExportRequest;

enum { SVM_PREFETCH = 1, SVM_ACCESS = 2, SVM_ACCESS_IN_PLACE = 3, SVM_CLEAR_FLAGS = 6, SVM_FLAG_COHERENT = 2 };

typedef struct {
    uint32_t type, value;
} SvmAttribute;

typedef struct {
    uint64_t start, size;
    uint32_t is_query, count;
    SvmAttribute attributes[];
} SvmRequest;
#endif

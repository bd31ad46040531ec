/* audit.h - checks finished machine code, over all of its paths, for missing waits and open hazards.
 *
 * It is a second opinion on src/back/emit, so it shares nothing with it but the instruction tables. It reads bytes, and
 * where the passes carry one state forward, it follows each result on its own until that is safe to use. */
#ifndef BARRACUDA_AUDIT_AUDIT_H
#define BARRACUDA_AUDIT_AUDIT_H
#include "base/arena.h"
#include "target/isa/processor.h"

/* Of a memory instruction. A load that is not known to be shared may be of memory that nothing writes. */
typedef enum { AUDIT_UNKNOWN, AUDIT_SHARED, AUDIT_VOLATILE } AuditAccess;

typedef struct {
    const Processor *processor;
    const uint8_t *bytes; /* of one function */
    size_t size;
    bool is_kernel;
    const uint8_t *accesses; /* NULL, or the AuditAccess of the instruction at each dword */
} AuditInput;

/* NULL, or a description of the first fault found. */
const char *audit_function(Arena *arena, AuditInput input);
/* The same for the RSRC2 word of a kernel's descriptor. */
const char *audit_descriptor(const Processor *processor, uint32_t rsrc2);
#endif

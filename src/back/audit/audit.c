/* audit.c - applies the checks of waits.c and hazards.c to each instruction of a function, and checks a kernel's
 * descriptor. */
#include "back/audit/paths.h"
#include "target/hsaco/abi.h"

enum { LEAST_PRELOADED_SGPRS = 16 };

const char *audit_function(Arena *arena, AuditInput input)
{
    Audit audit = {.arena = arena, .input = input};
    audit_decode(&audit);
    if (audit.finding || !audit.nodes.count)
        return audit.finding;
    audit_find_fences(&audit);
    audit_mark_pairs(&audit);
    for (uint32_t i = 0; i < audit.nodes.count && !audit.finding; i++) {
        audit_waits(&audit, &audit.nodes.items[i]);
        audit_hazards(&audit, &audit.nodes.items[i]);
    }
    return audit.finding;
}

const char *audit_descriptor(const Processor *processor, uint32_t rsrc2)
{
    unsigned preloaded = (rsrc2 >> RSRC2_USER_SGPR_SHIFT & 31) + count_ones(rsrc2 >> RSRC2_WORKGROUP_ID_SHIFT & 15);
    if (processor->traits & ERRATUM_INIT16 && preloaded < LEAST_PRELOADED_SGPRS)
        return "the descriptor preloads fewer than 16 SGPRs";
    return NULL;
}

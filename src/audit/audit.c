#include "audit/paths.h"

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

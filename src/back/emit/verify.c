/* verify.c - hands a finished function to the audit, with what its bytes do not say. */
#include "back/emit/pass.h"

static AuditAccess access_of(const EmitInst *inst)
{
    if (inst->access == EMIT_INVARIANT)
        return AUDIT_UNKNOWN;
    return inst->access == EMIT_VOLATILE ? AUDIT_VOLATILE : AUDIT_SHARED;
}

AuditInput emit_audit_input(const EmitModule *module, uint32_t index, Arena *arena)
{
    const HsacoInput *object = &module->object;
    const HsacoFunction *placed = &object->functions.items[index];
    const EmitFunction *function = &module->functions.items[index];
    uint8_t *accesses = ARENA_ARRAY(arena, uint8_t, placed->size / 4 + 1);
    for (uint32_t i = 0, offset = 0; i < function->code.count; i += emit_span(&function->code.items[i])) {
        const EmitInst *inst = &function->code.items[i];
        if (emit_has(inst, ISA_ACCESSES_MEMORY))
            accesses[offset / 4] = (uint8_t)access_of(inst);
        offset += emit_size(object->processor->generation, inst);
    }
    return (AuditInput){object->processor, (const uint8_t *)object->text.data + placed->offset, placed->size,
                        .is_kernel = function->is_kernel, .accesses = accesses};
}

void emit_verify(const EmitModule *module, Arena *scratch)
{
    const HsacoInput *object = &module->object;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        internal_error_context("audit", module->functions.items[i].name);
        const char *finding = audit_function(scratch, emit_audit_input(module, i, scratch));
        if (finding)
            internal_error("%s", finding);
        arena_reset(scratch);
    }
    for (uint32_t i = 0; i < object->kernels.count; i++) {
        const HsacoKernelInput *kernel = &object->kernels.items[i];
        internal_error_context("audit", module->functions.items[kernel->function].name);
        const char *finding = audit_descriptor(object->processor, hsaco_descriptor(object, kernel).rsrc2);
        if (finding)
            internal_error("%s", finding);
    }
}

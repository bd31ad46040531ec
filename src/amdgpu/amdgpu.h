/* amdgpu.h - the back end: from legal IR (see legalize.h) to machine code. */
#ifndef BARRACUDA_AMDGPU_AMDGPU_H
#define BARRACUDA_AMDGPU_AMDGPU_H
#include "base/diag.h"
#include "emit/emit.h"
#include "ir/ir.h"

#include <stdio.h>

/* A call's arguments and one instruction's operands must fit. */
enum { AMDGPU_LEAST_VGPRS = 16 };

typedef struct {
    const Processor *processor;
    bool optimise, verify;
    bool flush_denormals; /* of f32 */
    uint32_t max_vgprs;   /* at least AMDGPU_LEAST_VGPRS, or 0 for what each kernel's largest block allows */
    FILE *trace;          /* if set, gets each function's machine IR after each pass */
} AmdgpuOptions;

/* Fills in `out`, which is then ready for emit_print and hsaco_write. Returns false, with errors, if something that a
 * kernel uses is undefined or too large. */
bool amdgpu_compile(const IrModule *module, const AmdgpuOptions *options, Diags *diags, EmitModule *out);
#endif

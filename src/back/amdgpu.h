/* amdgpu.h - the back end: from legal IR (see legalize.h) to instructions with real registers. */
#ifndef BARRACUDA_AMDGPU_AMDGPU_H
#define BARRACUDA_AMDGPU_AMDGPU_H
#include "back/emit/emit.h"
#include "back/mir/mir.h"
#include "base/diag.h"

/* A call's arguments and one instruction's operands must fit. */
enum { AMDGPU_LEAST_VGPRS = 16 };

typedef struct {
    const Processor *processor;
    bool flush_denormals; /* of f32 */
    uint32_t max_vgprs;   /* at least AMDGPU_LEAST_VGPRS, or 0 for what each kernel's largest block allows */
    bool takes_notes;     /* for --explain: see MirNotes */
    /* Runs the passes of back/mir/passes.h on an empty function. One that does not fit is started again. */
    void (*run_passes)(void *context, MirFunc *fn);
    void *context;
} AmdgpuOptions;

/* Fills in `out`, which is then ready for the passes of emit/pass.h. Reports an error if something that a kernel uses
 * is undefined or too large. */
void amdgpu_compile(const IrModule *module, const AmdgpuOptions *options, Diags *diags, EmitModule *out);
#endif

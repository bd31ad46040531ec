/* amdgpu.h - the back end: from legal IR (see legalize.h) to machine code. */
#ifndef BARRACUDA_AMDGPU_AMDGPU_H
#define BARRACUDA_AMDGPU_AMDGPU_H
#include "back/mir/mir.h"
#include "base/diag.h"

/* A call's arguments and one instruction's operands must fit. */
enum { AMDGPU_LEAST_VGPRS = 16 };

/* An EmitWatcher for the passes over machine IR too. A function that does not fit may start again from selection. */
typedef struct {
    EmitWatcher emit;
    void (*before_allocation)(void *context, const MirFunc *fn, OperandKind bank);
    void (*after_pass)(void *context, const char *pass, bool ran, const MirFunc *fn);
} AmdgpuWatcher;

typedef struct {
    const Processor *processor;
    bool optimise, verify;
    bool flush_denormals;         /* of f32 */
    uint32_t max_vgprs;           /* at least AMDGPU_LEAST_VGPRS, or 0 for what each kernel's largest block allows */
    const AmdgpuWatcher *watcher; /* or NULL */
} AmdgpuOptions;

/* The name of each pass over machine IR in order, and then NULL. */
const char *amdgpu_pass_name(size_t index, bool *is_optional);

/* Fills in `out`, which is then ready for emit_print and hsaco_write. Returns false, with errors, if something that a
 * kernel uses is undefined or too large. */
bool amdgpu_compile(const IrModule *module, const AmdgpuOptions *options, Diags *diags, EmitModule *out);
#endif

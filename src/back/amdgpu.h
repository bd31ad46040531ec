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
    /* Runs those of back/emit/pass.h on the function that has this symbol. */
    void (*encode)(void *context, uint32_t symbol);
} AmdgpuOptions;

/* What each thread needs of its own. */
typedef struct {
    Diags *diags;
    void *context; /* for the two functions of AmdgpuOptions */
    Arena lasting; /* what the EmitModule keeps */
    Arena work;    /* for one function */
} AmdgpuWorker;

typedef struct Backend Backend;

/* Starts `out`. The callable functions must be legal by now. Returns NULL, with an error, if something that a kernel
 * uses is undefined. */
Backend *amdgpu_begin(const IrModule *module, const AmdgpuOptions *options, Diags *diags, EmitModule *out);
/* These two report an error if a function is too large. Callable functions go first, so that kernels know which
 * registers they leave alone. Then any number of kernels may be compiled at once, each as soon as it is legal. After
 * the last, `out` is ready for emit_link. */
void amdgpu_compile_callees(Backend *backend, AmdgpuWorker *worker);
void amdgpu_compile_kernel(const Backend *backend, AmdgpuWorker *worker, const IrFunc *kernel);
#endif

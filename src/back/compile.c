/* Runs the back end's passes on each function, and works out what each kernel needs together with its callees. */
#include "back/amdgpu.h"
#include "back/mir/layout.h"
#include "back/output.h"

enum { EXTRA_SGPRS = 2 }; /* VCC */

typedef enum { STACK_UNVISITED, STACK_VISITING, STACK_KNOWN } StackState;

typedef struct {
    uint32_t frame_bytes, sgprs, vgprs, spilled_sgprs, spilled_vgprs;
    /* With its callees. */
    StackState state;
    uint64_t stack_bytes;
    bool has_unbounded_stack;
} Usage;

typedef struct {
    const AmdgpuOptions *options;
    Diags *diags;
    EmitModule *out;
    Layout layout;
    Usage *usages; /* by symbol */
    Usage callees; /* the most that any callable function uses, once they are all compiled */
    Arena function_arena;
} Backend;

static uint32_t block_threads(const IrFunc *kernel)
{
    return kernel->max_threads ? MIN(kernel->max_threads, MAX_BLOCK_THREADS) : MAX_BLOCK_THREADS;
}

/* A whole block must fit on one workgroup processor, and so should as many as __launch_bounds__ asks for. */
static uint32_t kernel_vgpr_limit(const AmdgpuOptions *options, const IrFunc *kernel)
{
    uint64_t waves = (uint64_t)(block_threads(kernel) + WAVE_LANES - 1) / WAVE_LANES * MAX(kernel->min_blocks, 1);
    uint32_t per_simd = (uint32_t)MIN((waves + SIMDS_PER_WGP - 1) / SIMDS_PER_WGP, MAX_WAVES_PER_SIMD);
    uint32_t limit = processor_vgprs_for_waves(options->processor, per_simd);
    return options->max_vgprs ? MIN(limit, options->max_vgprs) : limit;
}

static uint32_t callee_vgpr_limit(const Backend *b)
{
    uint32_t limit = b->options->max_vgprs ? MIN(b->options->max_vgprs, MAX_VGPRS) : MAX_VGPRS;
    for (uint32_t i = 0; i < b->layout.functions.count; i++) {
        const IrFunc *fn = b->layout.functions.items[i];
        if (fn->is_kernel && makes_calls(fn))
            limit = MIN(limit, kernel_vgpr_limit(b->options, fn));
    }
    return limit;
}

static MirFunc run_passes(Backend *b, const IrFunc *source, uint32_t vgpr_limit, HsacoKernelInput *kernel)
{
    arena_reset(&b->function_arena);
    MirFunc fn = {.arena = &b->function_arena,
                  .processor = b->options->processor,
                  .source = source,
                  .layout = &b->layout,
                  .kernel = kernel,
                  .debug = b->out->object.debug,
                  .notes = b->options->takes_notes ? ARENA_NEW(&b->function_arena, MirNotes) : NULL,
                  .flushes_denormals = b->options->flush_denormals,
                  .vgpr_limit = vgpr_limit,
                  .callee_sgprs = source->is_kernel ? b->callees.sgprs : SGPR_COUNT,
                  .callee_vgprs = source->is_kernel ? b->callees.vgprs : MAX_VGPRS};
    b->options->run_passes(b->options->context, &fn);
    return fn;
}

static void compile_function(Backend *b, uint32_t symbol, uint32_t limit)
{
    const IrFunc *source = b->layout.functions.items[symbol];
    if (!layout_shared(&b->layout, source, b->diags))
        return;
    HsacoKernelInput kernel = {.function = symbol,
                               .lds_bytes = b->layout.shared_bytes,
                               .flushes_f32_denormals = b->options->flush_denormals,
                               .max_block_threads = block_threads(source)};
    MirFunc fn = run_passes(b, source, limit, &kernel);
    /* Only now is it known how many VGPRs the spilled SGPRs take. */
    while (mir_total_vgprs(&fn) > limit) {
        uint32_t holders = mir_total_vgprs(&fn) - fn.vgprs;
        if (holders + AMDGPU_LEAST_VGPRS - 2 > limit) {
            diag_error(b->diags, source->loc, "'%s' cannot be compiled within %u VGPRs", source->source_name, limit);
            return;
        }
        fn = run_passes(b, source, limit - holders, &kernel);
    }
    b->usages[symbol] = (Usage){.frame_bytes = fn.frame_bytes,
                                .sgprs = fn.sgprs,
                                .vgprs = mir_total_vgprs(&fn),
                                .spilled_sgprs = fn.spilled_sgprs,
                                .spilled_vgprs = fn.spilled_vgprs};
    b->out->functions.items[symbol] = mir_output(&fn, b->out->arena);
    if (fn.debug)
        fn.debug->functions[symbol] = (HsacoFunctionSource){source->source_name, source->loc, fn.variables};
    if (source->is_kernel)
        VEC_PUSH(b->out->arena, &b->out->object.kernels, kernel);
}

/* Recursion and indirect calls leave the rest of the stack's size to the launcher. */
static const Usage *measure_stack(Backend *b, uint32_t symbol)
{
    Usage *usage = &b->usages[symbol];
    if (usage->state != STACK_UNVISITED) {
        usage->has_unbounded_stack |= usage->state == STACK_VISITING;
        return usage;
    }
    usage->state = STACK_VISITING;
    uint64_t deepest = 0;
    IR_EACH_BLOCK(block, b->layout.functions.items[symbol]) {
        IR_EACH_INST(inst, block) {
            if (inst->op != IR_CALL)
                continue;
            const IrInst *target = ir_arg(inst, 0);
            const Usage *callee =
                target->op == IR_FUNC ? measure_stack(b, b->layout.function_symbols[target->as.func->index]) : NULL;
            usage->has_unbounded_stack |= !callee || callee->has_unbounded_stack;
            deepest = MAX(deepest, callee ? callee->stack_bytes : 0);
        }
    }
    usage->stack_bytes = usage->frame_bytes + deepest;
    usage->state = STACK_KNOWN;
    return usage;
}

static Usage callee_usage(const Backend *b)
{
    Usage most = {0};
    for (uint32_t i = 0; i < b->layout.functions.count; i++) {
        if (b->layout.functions.items[i]->is_kernel)
            continue;
        most.sgprs = MAX(most.sgprs, b->usages[i].sgprs);
        most.vgprs = MAX(most.vgprs, b->usages[i].vgprs);
        most.frame_bytes = MAX(most.frame_bytes, b->usages[i].frame_bytes);
    }
    return most;
}

static void describe_kernel(Backend *b, HsacoKernelInput *kernel)
{
    const IrFunc *source = b->layout.functions.items[kernel->function];
    const Usage *own = measure_stack(b, kernel->function), none = {0};
    const Usage *callees = makes_calls(source) ? &b->callees : &none;
    uint64_t scratch_bytes = align_up(own->stack_bytes + (own->has_unbounded_stack ? callees->frame_bytes : 0), 4);
    kernel->scratch_bytes = (uint32_t)scratch_bytes;
    kernel->has_dynamic_stack = own->has_unbounded_stack;
    kernel->vgprs = MAX(own->vgprs, callees->vgprs);
    kernel->sgprs = MAX(own->sgprs, callees->sgprs) + EXTRA_SGPRS;
    kernel->spilled_sgprs = own->spilled_sgprs;
    kernel->spilled_vgprs = own->spilled_vgprs;
    if (scratch_bytes > MAX_SCRATCH_BYTES)
        diag_error(b->diags, source->loc,
                   "kernel '%s' needs more than the %d bytes of local memory that a thread can have",
                   source->source_name, MAX_SCRATCH_BYTES);
    if (hsaco_hidden_offset(kernel) > align_up(IR_MAX_ARGUMENT_BYTES, 8))
        diag_error(b->diags, source->loc, "the parameters of kernel '%s' take more than %d bytes", source->source_name,
                   IR_MAX_ARGUMENT_BYTES);
}

static HsacoDebug *start_debug(const Layout *layout, Sources *sources)
{
    HsacoDebug debug = {layout->arena, sources,
                        ARENA_ARRAY(layout->arena, HsacoFunctionSource, layout->functions.count),
                        .data = ARENA_ARRAY(layout->arena, HsacoVariable, layout->data.count)};
    for (uint32_t i = 0; i < layout->data.count; i++) {
        const IrGlobal *global = layout->data.items[i];
        debug.data[i] = (HsacoVariable){global->source_name, DEBUG_DEVICE, 0, global->size, global->loc};
    }
    return arena_copy(layout->arena, &debug, sizeof debug);
}

void amdgpu_compile(const IrModule *module, const AmdgpuOptions *options, Diags *diags, EmitModule *out)
{
    *out = (EmitModule){.arena = module->arena, .object.processor = options->processor};
    Backend b = {.options = options, .diags = diags, .out = out};
    if (!layout_module(&b.layout, module, &out->object, diags))
        return;
    out->object.debug = module->has_line_info ? start_debug(&b.layout, diags->sources) : NULL;
    b.usages = ARENA_ARRAY(module->arena, Usage, b.layout.functions.count);
    VEC_RESERVE(module->arena, &out->functions, b.layout.functions.count);
    out->functions.count = b.layout.functions.count;
    /* Callable functions go first, so that kernels know which registers they leave alone. */
    uint32_t callee_limit = callee_vgpr_limit(&b);
    for (uint32_t i = 0; i < b.layout.functions.count; i++)
        if (!b.layout.functions.items[i]->is_kernel)
            compile_function(&b, i, callee_limit);
    b.callees = callee_usage(&b);
    for (uint32_t i = 0; i < b.layout.functions.count; i++)
        if (b.layout.functions.items[i]->is_kernel)
            compile_function(&b, i, kernel_vgpr_limit(options, b.layout.functions.items[i]));
    arena_free(&b.function_arena);

    for (uint32_t i = 0; i < out->object.kernels.count; i++)
        describe_kernel(&b, &out->object.kernels.items[i]);
}

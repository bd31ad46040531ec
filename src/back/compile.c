/* Runs the back end's passes on each function, and works out what each kernel needs together with its callees. */
#include "back/amdgpu.h"
#include "back/call_graph.h"
#include "back/output.h"

enum { EXTRA_SGPRS = 2 }; /* VCC */

typedef enum { STACK_UNVISITED, STACK_VISITING, STACK_KNOWN } StackState;

typedef struct {
    uint32_t frame_bytes, spilled_sgprs, spilled_vgprs;
    /* With its callees. */
    StackState state;
    uint32_t sgprs, vgprs;
    uint64_t stack_bytes;
    bool has_unbounded_stack;
} Usage;

struct Backend {
    const AmdgpuOptions *options;
    EmitModule *out;
    Layout layout;
    CallGraph calls;
    uint32_t callee_vgpr_limit;
    Usage *usages; /* by symbol */
    Usage callees; /* the most that any callable function uses, once they are all compiled */
};

/* One function's turn. Its copies of the layout and the debug information add to the worker's memory alone. */
typedef struct {
    AmdgpuWorker *worker;
    const IrFunc *source;
    Layout layout;
    HsacoDebug debug;
    HsacoKernelInput kernel;
    Clobbers clobbers;
} Task;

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

/* Shared memory limits the number of blocks, which says something about waves only if their size is declared. */
static uint32_t most_waves(const AmdgpuOptions *options, const IrFunc *fn, uint32_t lds_bytes)
{
    if (!fn->is_kernel || !fn->max_threads)
        return MAX_WAVES_PER_SIMD;
    Occupancy most = processor_occupancy(options->processor, (BlockNeeds){block_threads(fn), 1, lds_bytes, false});
    return (most.waves + SIMDS_PER_WGP - 1) / SIMDS_PER_WGP;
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

static MirFunc run_passes(const Backend *b, Task *task, uint32_t vgpr_limit)
{
    Arena *arena = &task->worker->work;
    const IrFunc *source = task->source;
    arena_reset(arena);
    MirFunc fn = {.arena = arena,
                  .processor = b->options->processor,
                  .source = source,
                  .layout = &task->layout,
                  .kernel = &task->kernel,
                  .debug = b->out->object.debug ? &task->debug : NULL,
                  .notes = b->options->takes_notes ? ARENA_NEW(arena, MirNotes) : NULL,
                  .flushes_denormals = b->options->flush_denormals,
                  .vgpr_limit = vgpr_limit,
                  .most_waves = most_waves(b->options, source, task->kernel.lds_bytes),
                  .callees = b->calls.clobbers,
                  .argument_vgprs =
                      b->callee_vgpr_limit >= 2 * CALL_ARGUMENT_VGPRS ? CALL_ARGUMENT_VGPRS : CALL_FEW_ARGUMENT_VGPRS,
                  .keeps_standard = b->calls.keeps_standard[task->kernel.function]};
    b->options->run_passes(task->worker->context, &fn);
    return fn;
}

static Task start_task(const Backend *b, AmdgpuWorker *worker, const IrFunc *source)
{
    Task task = {worker, source, b->layout,
                 .kernel = {.function = b->layout.function_symbols[source->index],
                            .flushes_f32_denormals = b->options->flush_denormals,
                            .max_block_threads = block_threads(source)}};
    if (b->out->object.debug)
        task.debug = *b->out->object.debug;
    task.layout.arena = task.debug.arena = &worker->lasting;
    return task;
}

static void compile_function(const Backend *b, Task *task, uint32_t limit)
{
    const IrFunc *source = task->source;
    Diags *diags = task->worker->diags;
    uint32_t symbol = task->kernel.function;
    if (!layout_shared(&task->layout, source, source->arena, diags))
        return;
    task->kernel.lds_bytes = task->layout.shared_bytes;
    MirFunc fn = run_passes(b, task, limit);
    /* Only now is it known how many VGPRs the spilled SGPRs take. */
    for (uint32_t holders = 0; fn.vgprs > limit;) {
        bool is_hopeless = mir_holder_count(&fn) <= holders;
        holders = mir_holder_count(&fn);
        if (is_hopeless || holders + AMDGPU_LEAST_VGPRS - 2 > limit) {
            diag_error(diags, source->loc, "'%s' cannot be compiled within %u VGPRs", source->source_name, limit);
            return;
        }
        fn = run_passes(b, task, limit - holders);
    }
    b->usages[symbol] = (Usage){.frame_bytes = fn.frame_bytes,
                                .sgprs = fn.sgprs,
                                .vgprs = fn.vgprs,
                                .spilled_sgprs = fn.spilled_sgprs,
                                .spilled_vgprs = fn.spilled_vgprs};
    task->clobbers = fn.clobbers;
    if (fn.debug)
        fn.debug->functions[symbol] = (HsacoFunctionSource){source->source_name, source->loc, fn.variables};
    b->out->functions.items[symbol] = mir_output(&fn, fn.arena);
    b->options->encode(task->worker->context, symbol);
}

/* Adds what the callees use. Recursion and indirect calls leave the rest of the stack's size to the launcher. */
static const Usage *add_callees(const Backend *b, uint32_t symbol)
{
    static const Usage unknown = {.has_unbounded_stack = true};
    Usage *usage = &b->usages[symbol];
    if (usage->state != STACK_UNVISITED) {
        if (usage->state == STACK_VISITING)
            usage->has_unbounded_stack = true;
        return usage;
    }
    usage->state = STACK_VISITING;
    uint64_t deepest = 0;
    IR_EACH_BLOCK(block, b->layout.functions.items[symbol]) {
        IR_EACH_INST(inst, block) {
            if (inst->op != IR_CALL)
                continue;
            uint32_t target = layout_callee(&b->layout, inst);
            const Usage *callee = target < b->layout.functions.count ? add_callees(b, target) : &unknown;
            usage->has_unbounded_stack |= callee->has_unbounded_stack;
            usage->sgprs = MAX(usage->sgprs, callee->sgprs);
            usage->vgprs = MAX(usage->vgprs, callee->vgprs);
            deepest = MAX(deepest, callee->stack_bytes);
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

static void describe_kernel(const Backend *b, HsacoKernelInput *kernel, Diags *diags)
{
    const IrFunc *source = b->layout.functions.items[kernel->function];
    const Usage *own = add_callees(b, kernel->function), none = {0};
    const Usage *callees = own->has_unbounded_stack ? &b->callees : &none;
    uint64_t scratch_bytes = align_up(own->stack_bytes + callees->frame_bytes, 4);
    kernel->scratch_bytes = (uint32_t)scratch_bytes;
    kernel->has_dynamic_stack = own->has_unbounded_stack;
    kernel->vgprs = MAX(own->vgprs, callees->vgprs);
    kernel->sgprs = MAX(own->sgprs, callees->sgprs) + EXTRA_SGPRS;
    kernel->spilled_sgprs = own->spilled_sgprs;
    kernel->spilled_vgprs = own->spilled_vgprs;
    if (scratch_bytes > MAX_SCRATCH_BYTES)
        diag_error(diags, source->loc,
                   "kernel '%s' needs more than the %d bytes of local memory that a thread can have",
                   source->source_name, MAX_SCRATCH_BYTES);
    if (hsaco_hidden_offset(kernel) > align_up(IR_MAX_ARGUMENT_BYTES, 8))
        diag_error(diags, source->loc, "the parameters of kernel '%s' take more than %d bytes", source->source_name,
                   IR_MAX_ARGUMENT_BYTES);
}

static HsacoDebug *start_debug(const Layout *layout, Sources *sources)
{
    HsacoDebug debug = {layout->arena, sources,
                        ARENA_ARRAY(layout->arena, HsacoFunctionSource, layout->functions.count),
                        .data = ARENA_ARRAY(layout->arena, const HsacoVariable *, layout->data.count)};
    for (uint32_t i = 0; i < layout->data.count; i++) {
        const IrGlobal *global = layout->data.items[i];
        HsacoVariable variable = {global->source_name, DEBUG_DEVICE, 0, global->size, global->loc};
        debug.data[i] = arena_copy(layout->arena, &variable, sizeof variable);
    }
    return arena_copy(layout->arena, &debug, sizeof debug);
}

Backend *amdgpu_begin(const IrModule *module, const AmdgpuOptions *options, Diags *diags, EmitModule *out)
{
    Arena *arena = module->arena;
    *out = (EmitModule){.arena = arena, .object.processor = options->processor};
    Backend b = {.options = options, .out = out};
    if (!layout_module(&b.layout, module, &out->object, diags))
        return NULL;
    out->object.debug = module->has_line_info ? start_debug(&b.layout, diags->sources) : NULL;
    b.usages = ARENA_ARRAY(arena, Usage, b.layout.functions.count);
    /* Kernels have the first symbols, so a kernel's symbol is also its place among the kernels. */
    for (uint32_t i = 0; i < b.layout.functions.count; i++) {
        const IrFunc *fn = b.layout.functions.items[i];
        VEC_PUSH(arena, &out->functions, ((EmitFunction){.name = fn->name, .is_kernel = fn->is_kernel}));
        if (fn->is_kernel)
            VEC_PUSH(arena, &out->object.kernels, (HsacoKernelInput){0});
    }
    Backend *kept = arena_copy(arena, &b, sizeof b);
    kept->calls = call_graph_build(&kept->layout, arena);
    return kept;
}

void amdgpu_compile_callees(Backend *b, AmdgpuWorker *worker)
{
    const IndexVec *order = &b->calls.order;
    b->callee_vgpr_limit = order->count ? callee_vgpr_limit(b) : 0;
    for (uint32_t i = 0; i < order->count; i++) {
        Task task = start_task(b, worker, b->layout.functions.items[order->items[i]]);
        compile_function(b, &task, b->callee_vgpr_limit);
        call_graph_publish(&b->calls, order->items[i], &task.clobbers);
        /* Rejoins need different numbers only in functions that one wave can run, so each kernel goes on from here. */
        if (b->out->object.debug)
            b->out->object.debug->rejoin_count = task.debug.rejoin_count;
    }
    b->callees = callee_usage(b);
    for (uint32_t i = 0; i < order->count; i++)
        add_callees(b, order->items[i]);
}

void amdgpu_compile_kernel(const Backend *b, AmdgpuWorker *worker, const IrFunc *kernel)
{
    Task task = start_task(b, worker, kernel);
    compile_function(b, &task, kernel_vgpr_limit(b->options, kernel));
    describe_kernel(b, &task.kernel, worker->diags);
    b->out->object.kernels.items[task.kernel.function] = task.kernel;
}

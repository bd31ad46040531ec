/* Unrolling can make a kernel a hundred times as large, and a file can have hundreds of kernels. So only the first few
 * passes see the whole module. After them and the callable functions, each kernel goes all the way to bytes in memory
 * that the next kernel uses again:
 *
 *     whole module    inline ...
 *     each callee     optimise, legalise;  then each: select ... assemble
 *     each kernel     optimise, legalise, select ... assemble        (on any worker)
 *     whole module    link
 *
 * A kernel's bytes and errors depend on no other kernel, and are put together in the module's order. So the number of
 * threads changes nothing in the output. */
#include "driver/generate.h"
#include "back/amdgpu.h"
#include "back/legalize/legalize.h"
#include "driver/passes.h"
#include "driver/workers.h"

/* In IR values, before unrolling. For less, a thread and its fresh memory would cost more than they save. */
enum { WORK_FOR_THREADS = 1000 };

typedef struct {
    Runner runner;
    AmdgpuWorker back;
    EmitModule *code;
    /* A worker holds its errors back, and their text is in its own memory. */
    Sources sources;
    Diags diags;
} Worker;

typedef struct {
    IrFunc *fn;
    HeldDiags errors;
} Kernel;

typedef struct {
    Driver *driver;
    Phase from;
    Backend *backend;
    VEC(Kernel) kernels;
    Worker *workers;
} Generator;

static void run_machine_passes(void *context, MirFunc *fn)
{
    passes_on_machine_ir(&((Worker *)context)->runner, fn);
}

static void run_emit_passes(void *context, uint32_t symbol)
{
    Worker *worker = context;
    passes_on_code(&worker->runner, worker->code, symbol, &worker->back.lasting);
}

static void start_worker(Worker *worker, Driver *driver, IrModule *module, const Processor *processor, EmitModule *code)
{
    *worker = (Worker){.back = {.diags = driver->diags, .context = worker}, .code = code};
    passes_start(&worker->runner, driver, module, processor);
}

static void hold_errors(Worker *worker, const Sources *sources, HeldDiags *errors)
{
    worker->sources = *sources;
    worker->sources.arena = &worker->back.lasting;
    worker->diags = (Diags){.sources = &worker->sources, .held = errors};
    worker->runner.context.diags = worker->back.diags = &worker->diags;
}

static void finish_worker(Worker *worker, Arena *arena)
{
    passes_finish(&worker->runner);
    arena_adopt(arena, &worker->back.lasting);
    arena_free(&worker->back.work);
}

static void compile_kernel(void *context, uint32_t worker_number, uint32_t kernel_number)
{
    const Generator *g = context;
    Worker *worker = &g->workers[worker_number];
    Kernel *kernel = &g->kernels.items[kernel_number];
    hold_errors(worker, g->driver->diags->sources, &kernel->errors);
    if (g->from == PHASE_OPTIMISE)
        passes_take_body(&worker->runner, kernel->fn);
    if (g->from == PHASE_MACHINE || passes_on_function(&worker->runner, kernel->fn))
        amdgpu_compile_kernel(g->backend, &worker->back, kernel->fn);
    passes_drop_body(&worker->runner, kernel->fn);
}

static uint32_t choose_worker_count(const Generator *g)
{
    uint64_t work = 0;
    for (uint32_t i = 0; i < g->kernels.count; i++)
        work += g->kernels.items[i].fn->value_ids;
    if (g->workers[0].runner.is_watched || g->kernels.count < 2)
        return 1;
    if (g->driver->options.threads)
        return g->driver->options.threads;
    return work < WORK_FOR_THREADS ? 1 : workers_by_default();
}

static void compile_kernels(Generator *g, IrModule *module, const Processor *processor, EmitModule *code)
{
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (module->funcs.items[i]->is_kernel && module->funcs.items[i]->first)
            VEC_PUSH(module->arena, &g->kernels, (Kernel){.fn = module->funcs.items[i]});
    uint32_t count = choose_worker_count(g);
    for (uint32_t i = 1; i < count; i++)
        start_worker(&g->workers[i], g->driver, module, processor, code);
    workers_run(count, g->kernels.count, compile_kernel, g);
    for (uint32_t i = 1; i < count; i++)
        finish_worker(&g->workers[i], module->arena);
    for (uint32_t i = 0; i < g->kernels.count; i++)
        diag_release(g->driver->diags, &g->kernels.items[i].errors);
}

/* All that must happen to the IR before the back end can number its symbols. */
static bool prepare_module(Runner *runner, IrModule *module)
{
    if (!passes_on_module(runner))
        return false;
    legalize_bus_map(module);
    bool succeeded = true;
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (!module->funcs.items[i]->is_kernel)
            succeeded &= passes_on_function(runner, module->funcs.items[i]);
    return succeeded;
}

static void link_and_verify(Driver *driver, EmitModule *code)
{
    Arena scratch = {0};
    emit_link(code, &scratch);
    driver_end_stage(driver, "code object");
    if (driver->options.verify) {
        emit_verify(code, &scratch);
        driver_end_stage(driver, "verify");
    }
    internal_error_context(NULL, NULL);
    arena_free(&scratch);
}

bool generate_code(Driver *driver, Phase from, IrModule *module, const Processor *processor, EmitModule *code)
{
    const Options *options = &driver->options;
    AmdgpuOptions back_options = {.processor = processor,
                                  .flush_denormals = options->flush_denormals,
                                  .max_vgprs = options->max_vgprs,
                                  .takes_notes = driver->explainer != NULL,
                                  .run_passes = run_machine_passes,
                                  .encode = run_emit_passes};
    Generator g = {driver, from, .workers = arena_take(module->arena, MOST_WORKERS * sizeof(Worker))};
    Worker *first = g.workers;
    start_worker(first, driver, module, processor, code);
    if (from == PHASE_MACHINE || prepare_module(&first->runner, module))
        g.backend = amdgpu_begin(module, &back_options, driver->diags, code);
    if (g.backend) {
        code->keeps_only_bytes = !options->verify && !first->runner.is_watched && options->action != ACTION_ASSEMBLY;
        amdgpu_compile_callees(g.backend, &first->back);
        compile_kernels(&g, module, processor, code);
    }
    finish_worker(first, module->arena);
    if (driver->diags->error_count)
        return false;
    link_and_verify(driver, code);
    return true;
}

void generate_bytes(Driver *driver, EmitModule *code)
{
    Runner runner;
    passes_start(&runner, driver, NULL, code->object.processor);
    for (uint32_t i = 0; i < code->functions.count; i++)
        passes_on_code(&runner, code, i, code->arena);
    passes_finish(&runner);
    link_and_verify(driver, code);
}

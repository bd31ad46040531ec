/* The device half needs the host compiler's answer only for the instances of kernel templates. In a file without those
 * it works ahead, and has its machine code ready by the time that the host compiler ends. */
#include "driver/halves.h"
#include "driver/watch.h"
#include "front/sema/mangle.h"
#include "host/layouts.h"

typedef struct {
    Driver *driver;
    HostHalf *half;
    FrontEnd *front;
    const DeviceJob *job; /* NULL once it is done */
    LayoutCheck layouts;
    bool has_waited;
    Function **kernels; /* for each of the host's instances */
} Join;

/* The front end has read every declaration. */
static void prepare_layouts(void *context, Unit *unit, const ParseOptions *options)
{
    (void)unit;
    Join *join = context;
    driver_end_stage(join->driver, "parse and check");
    join->layouts = (LayoutCheck){join->half, join->front->text.tokens.items, .options = *options};
    layouts_prepare(&join->layouts);
    driver_end_stage(join->driver, "compare layouts");
}

static void wait_for_host(Join *join)
{
    half_finish(join->half);
    join->has_waited = true;
    join->kernels = ARENA_ARRAY(join->driver->arena, Function *, join->half->assembly.instances.count);
    driver_end_stage(join->driver, "host compiler");
}

static void add_host_kernels(void *context, Unit *unit, const ParseOptions *options)
{
    Join *join = context;
    if (!join->has_waited) {
        prepare_layouts(join, unit, options);
        wait_for_host(join);
    }
    const HostInstanceVec *instances = &join->half->assembly.instances;
    for (uint32_t i = 0; i < instances->count; i++)
        join->kernels[i] = identify_and_compile(unit, &instances->items[i].identity);
}

static bool has_every_kernel(Join *join)
{
    const HostInstanceVec *instances = &join->half->assembly.instances;
    for (uint32_t i = 0; i < instances->count; i++) {
        join->kernels[i] = identify_kernel(join->front->unit, &instances->items[i].identity);
        if (!join->kernels[i] || !join->kernels[i]->is_used)
            return false;
    }
    return true;
}

/* What these options print cannot be taken back. */
static bool may_work_ahead(const Join *join)
{
    const Driver *driver = join->driver;
    return join->job && !join->half->rewritten.has_kernel_templates && !watch_is_needed(driver) &&
           !driver->options.print_resources;
}

/* At any trouble this leaves no trace, and the ordinary way then finds the errors in their ordinary order. */
static bool work_ahead(Join *join)
{
    Driver *driver = join->driver;
    Diags *diags = driver->diags, before = *diags;
    Buffer messages = {.arena = driver->arena};
    diags->capture = &messages;
    bool succeeded =
        front_check(driver, join->front, &(KernelSource){prepare_layouts, join}) && join->job->run(join->job->context);
    *diags = before;
    wait_for_host(join);
    if (succeeded && has_every_kernel(join)) {
        io_show_messages(diags, buffer_text(&messages));
        join->job = NULL;
        return true;
    }
    before = *diags;
    diags->capture = &messages;
    front_preprocess(driver, join->front, join->front->file, HEADERS_OF_HOST);
    *diags = before;
    return false;
}

/* A mistake outside the bodies of functions is seen by both halves. The host compiler's messages are shown, unless they
 * are about a stub: then ours say it better. */
static bool check_device_half(Join *join)
{
    Diags *diags = join->driver->diags;
    Buffer own_messages = {.arena = join->driver->arena}, *capture = diags->capture;
    diags->capture = &own_messages;
    if (!may_work_ahead(join) || !work_ahead(join))
        front_check(join->driver, join->front, &(KernelSource){add_host_kernels, join});
    diags->capture = capture;
    if (!join->has_waited)
        half_abandon(join->half);
    bool shows_own = join->half->status <= 0 || (diags->error_count && half_blames_stub(join->half));
    if (join->half->status <= 0 || !shows_own)
        half_report(join->half);
    if (shows_own)
        io_show_messages(diags, buffer_text(&own_messages));
    return !diags->error_count;
}

static void name_instances(Join *join)
{
    Driver *driver = join->driver;
    HostInstanceVec *instances = &join->half->assembly.instances;
    Map taken = {0};
    for (uint32_t i = 0; i < instances->count; i++) {
        const Function *kernel = join->kernels[i];
        void **slot = map_slot(driver->arena, &taken, POINTER_KEY(kernel));
        /* The closures of a lambda in a pack expansion are one to the device half. */
        if (*slot && !strstr(instances->items[i].stub, EXTENDED_WRAPPER))
            diag_error(driver->diags, kernel->decl.loc,
                       "an overload of kernel '%s' is defined only when __CUDA_ARCH__ is not",
                       decl_text(driver->arena, &kernel->decl));
        *slot = join;
        instances->items[i].device_name = mangle_function(join->front->unit, kernel);
    }
}

bool halves_compile(Driver *driver, const SourceFile *file, TextVec dependency_flags, HostHalf *half, FrontEnd *front,
                    const DeviceJob *job)
{
    if (!half_begin(half, file->path, dependency_flags))
        return false;
    if (!front_preprocess(driver, front, file, HEADERS_OF_HOST)) {
        half_abandon(half);
        return false;
    }
    bool is_rewritten = half_rewrite(half);
    driver_end_stage(driver, "rewrite host code");
    Join join = {driver, half, .front = front, .job = job};
    bool is_checked = is_rewritten && check_device_half(&join);
    if (is_checked)
        name_instances(&join);
    if (is_checked && !driver->diags->error_count)
        layouts_check(&join.layouts, front->unit, join.kernels);
    arena_free(&join.layouts.arena);
    driver_end_stage(driver, "compare layouts");
    return is_checked && !driver->diags->error_count && (!join.job || job->run(job->context));
}

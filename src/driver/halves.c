#include "driver/halves.h"
#include "front/sema/mangle.h"
#include "host/layouts.h"

typedef struct {
    Driver *driver;
    HostHalf *half;
    FrontEnd *front;
    LayoutCheck layouts;
    bool has_waited;
    Function **kernels; /* for each of the host's instances */
} Join;

/* The front end has read every declaration, and can do no more without the host compiler's answer. */
static void add_host_kernels(void *context, Unit *unit, const ParseOptions *options)
{
    Join *join = context;
    Driver *driver = join->driver;
    driver_end_stage(driver, "parse and check");
    if (!join->has_waited) {
        join->layouts = (LayoutCheck){join->half, join->front->text.tokens.items, .options = *options};
        layouts_prepare(&join->layouts);
        driver_end_stage(driver, "compare layouts");
        half_finish(join->half);
        join->has_waited = true;
        driver_end_stage(driver, "host compiler");
    }
    const HostInstanceVec *instances = &join->half->assembly.instances;
    join->kernels = ARENA_ARRAY(driver->arena, Function *, instances->count);
    for (uint32_t i = 0; i < instances->count; i++)
        join->kernels[i] = identify_and_compile(unit, &instances->items[i].identity);
}

/* A mistake outside the bodies of functions is seen by both halves. The host compiler's messages are shown, unless they
 * are about a stub: then ours say it better. */
static bool check_device_half(Join *join)
{
    Diags *diags = join->driver->diags;
    Buffer own_messages = {.arena = join->driver->arena}, *capture = diags->capture;
    diags->capture = &own_messages;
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

bool halves_compile(Driver *driver, const SourceFile *file, TextVec dependency_flags, HostHalf *half, FrontEnd *front)
{
    if (!half_begin(half, file->path, dependency_flags))
        return false;
    if (!front_preprocess(driver, front, file, HEADERS_OF_HOST)) {
        half_abandon(half);
        return false;
    }
    bool is_rewritten = half_rewrite(half);
    driver_end_stage(driver, "rewrite host code");
    Join join = {driver, half, .front = front};
    bool is_checked = is_rewritten && check_device_half(&join);
    if (is_checked)
        name_instances(&join);
    if (is_checked && !driver->diags->error_count)
        layouts_check(&join.layouts, front->unit, join.kernels);
    arena_free(&join.layouts.arena);
    driver_end_stage(driver, "compare layouts");
    return is_checked && !driver->diags->error_count;
}

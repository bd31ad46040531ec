/* observer.c - counts for each instruction, and sums by source line only at the end. Each thread of a launch keeps
 * tallies of its own, and adds them to the kernel's when it is done. The timing model's estimate is added after that.
 */
#include "sim/findings.h"
#include "sim/profile/profile.h"

#include <stdlib.h>

/* What one kernel's launches did at one instruction, on behalf of one line. */
struct Site {
    Site *next_of_kernel, *next_of_role;
    const KernelProfile *kernel;
    const DebugFrame *frame; /* or NULL */
    Counts counts;
};

/* An instruction works for its own line, and with each of its addresses perhaps for another. */
enum { ROLE_INSTRUCTION, ROLE_FIRST_ADDRESS, ROLE_SECOND_ADDRESS, ROLE_COUNT };

typedef struct {
    const Image *image;
    const DebugFrame *frames[ROLE_COUNT];
    Site *sites[ROLE_COUNT]; /* one for each kernel that has come here */
    bool is_vector, is_spill;
} StepProfile;

/* What one thread has counted at one instruction, in one role. */
typedef struct Tally {
    struct Tally *same_bucket, *older;
    const Step *step;
    unsigned role;
    Counts counts;
} Tally;

enum { TALLY_BUCKETS = 2048 };

typedef struct {
    uint64_t blocks, waves;
    Tally *newest, *buckets[TALLY_BUCKETS];
} ThreadProfile;

typedef struct {
    KernelProfile *kernels;
    bool lacks_memory;
} Profile;

static Profile *profile_of(const Monitor *monitor)
{
    return monitor_state(monitor, OBSERVER_profile);
}

static KernelProfile **kernel_of(const Launch *launch)
{
    return launch_state(launch, OBSERVER_profile);
}

static ThreadProfile *thread_of(const Workgroup *group)
{
    return thread_state(group->launch, group->thread_state, OBSERVER_profile);
}

static void run_out_of_memory(Launch *launch)
{
    launch_fail(launch, SIM_OUT_OF_MEMORY, "the host has no memory for the profile");
}

/* Launches. */

static KernelProfile *new_kernel(const Launch *launch)
{
    const HsacoKernel *code = launch_kernel(launch);
    const Image *image = code ? monitor_image_at(launch->monitor, launch->dispatch.descriptor) : NULL;
    const DebugFunction *source = image ? debug_function_at(&image->debug, code->entry_address) : NULL;
    const char *symbol = code ? code->name : "a kernel without a name";
    KernelProfile *kernel = malloc(sizeof *kernel);
    char *name_copy = strdup(source ? source->name : symbol), *symbol_copy = strdup(symbol);
    if (!kernel || !name_copy || !symbol_copy) {
        free(kernel);
        free(name_copy);
        free(symbol_copy);
        return NULL;
    }
    *kernel = (KernelProfile){.name = name_copy,
                              .symbol = symbol_copy,
                              .processor = launch->processor,
                              .has_line_info = source != NULL,
                              .image = image,
                              .descriptor = launch->dispatch.descriptor};
    return kernel;
}

static LaunchShape shape_of(const Launch *launch)
{
    BlockNeeds needs = launch_needs(launch);
    return (LaunchShape){needs, processor_occupancy(launch->processor, needs)};
}

static void start_launch(Launch *launch)
{
    KernelProfile **link = &profile_of(launch->monitor)->kernels;
    while (*link && ((*link)->is_summed || (*link)->descriptor != launch->dispatch.descriptor))
        link = &(*link)->next;
    if (!*link)
        *link = new_kernel(launch);
    KernelProfile *kernel = *kernel_of(launch) = *link;
    if (!kernel) {
        run_out_of_memory(launch);
        return;
    }
    LaunchShape shape = shape_of(launch);
    if (!kernel->launches++ || shape.occupancy.waves < kernel->shape.occupancy.waves)
        kernel->shape = shape;
}

static void start_group(Workgroup *group)
{
    thread_of(group)->blocks++;
    thread_of(group)->waves += group->wave_count;
}

/* Instructions. */

static unsigned prepare(Wave *wave, const Step *step, const Image *image)
{
    (void)wave;
    StepProfile *profile = step_state(step, OBSERVER_profile);
    IsaUnit unit = isa_info(step->inst->op)->unit;
    profile->image = image;
    profile->is_vector = unit != UNIT_SALU && unit != UNIT_SMEM && !isa_has(step->inst->op, ISA_IGNORES_EXEC) &&
                         (unit == UNIT_VALU || step->inst->dst[0].kind || memory_bytes(step));
    const DebugFrame *frame = image ? debug_user_frame(debug_frame_at(&image->debug, step->pc - image->base)) : NULL;
    for (unsigned role = 0; role < ROLE_COUNT; role++)
        profile->frames[role] = frame;
    uint32_t count = 0;
    const DebugNote *notes = image ? debug_notes_at(&image->debug, step->pc - image->base, &count) : NULL;
    while (count--) {
        const DebugNote *note = &notes[count];
        profile->is_spill |= note->kind == DEBUG_SPILL || note->kind == DEBUG_RELOAD;
        if (debug_is_access(note->kind) && note->frame)
            profile->frames[ROLE_FIRST_ADDRESS + (note->offset >= memory_bytes(step))] = debug_user_frame(note->frame);
    }
    return HOOK_BEFORE | HOOK_ACCESS;
}

/* NULL, after a fault, without memory. */
static Counts *counts_at(Launch *launch, StepProfile *step, unsigned role)
{
    KernelProfile *kernel = *kernel_of(launch);
    for (Site *site = step->sites[role]; site; site = site->next_of_role)
        if (site->kernel == kernel)
            return &site->counts;
    Site *site = kernel ? malloc(sizeof *site) : NULL;
    if (!site) {
        run_out_of_memory(launch);
        return NULL;
    }
    /* A frame of another image might go away first. */
    *site = (Site){kernel->sites, step->sites[role], kernel,
                   .frame = step->image == kernel->image ? step->frames[role] : NULL};
    kernel->sites = step->sites[role] = site;
    return &site->counts;
}

/* Likewise. */
static Counts *tally_at(Wave *wave, const Step *step, unsigned role)
{
    ThreadProfile *thread = thread_of(wave->group);
    Tally **bucket = &thread->buckets[step->pc / 4 % TALLY_BUCKETS], *tally = *bucket;
    for (; tally; tally = tally->same_bucket)
        if (tally->step == step && tally->role == role)
            return &tally->counts;
    if (!(tally = malloc(sizeof *tally))) {
        run_out_of_memory(wave->launch);
        return NULL;
    }
    *tally = (Tally){*bucket, thread->newest, step, .role = role};
    *bucket = thread->newest = tally;
    return &tally->counts;
}

static void count_instruction(Wave *wave, const Step *step)
{
    StepProfile *profile = step_state(step, OBSERVER_profile);
    Counts *counts = tally_at(wave, step, ROLE_INSTRUCTION);
    if (!counts)
        return;
    counts->of[COUNT_INSTRUCTIONS]++;
    counts->of[COUNT_SPILLS] += profile->is_spill;
    if (profile->is_vector) {
        counts->of[COUNT_VECTOR_INSTRUCTIONS]++;
        counts->of[COUNT_ACTIVE_LANES] += count_ones(wave_exec(wave));
    }
}

static void count_access(Wave *wave, const Step *step, MemoryAccess *access)
{
    Counts *counts = tally_at(wave, step, ROLE_FIRST_ADDRESS + access->part);
    if (counts)
        profile_count_access(counts, access);
}

/* Summing. */

static void add_counts(Counts *sum, const Counts *counts)
{
    for (unsigned kind = 0; kind < COUNT_KINDS; kind++)
        sum->of[kind] += counts->of[kind];
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
        sum->cycles[activity] += counts->cycles[activity];
}

static void end_thread(Launch *launch, char *states)
{
    ThreadProfile *thread = thread_state(launch, states, OBSERVER_profile);
    KernelProfile *kernel = *kernel_of(launch);
    if (kernel) {
        kernel->blocks += thread->blocks;
        kernel->waves += thread->waves;
    }
    for (Tally *tally; (tally = thread->newest); free(tally)) {
        Counts *counts = counts_at(launch, step_state(tally->step, OBSERVER_profile), tally->role);
        if (counts)
            add_counts(counts, &tally->counts);
        thread->newest = tally->older;
    }
}

static void add_time(KernelTime *time, const Estimate *estimate, const Launch *launch)
{
    const TimeSums *sums = &estimate->sums;
    time->card = card_for(launch->processor);
    time->sums.cycles += sums->cycles;
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
        time->sums.busy_cycles[resource] += sums->busy_cycles[resource];
    time->sums.float_operations += sums->float_operations;
    time->sums.operations += sums->operations;
    time->sums.memory_bytes += sums->memory_bytes;
    time->sums.work += sums->work;
    time->sums.replayed_work += sums->replayed_work;
    if (sums->cycles >= time->longest) {
        time->longest = sums->cycles;
        time->spread = estimate->spread;
        time->occupancy = shape_of(launch).occupancy;
    }
}

static void end_launch(Launch *launch)
{
    const Estimate *estimate = timing_estimate(launch);
    if (!estimate)
        return;
    add_time(&(*kernel_of(launch))->time, estimate, launch);
    for (Charge *charge = estimate->charges, *next; charge; charge = next) {
        Counts *counts = counts_at(launch, step_state(charge->step, OBSERVER_profile), ROLE_INSTRUCTION);
        for (unsigned activity = 0; counts && activity < ACTIVITY_COUNT; activity++)
            counts->cycles[activity] += (uint64_t)(charge->cycles[activity] + 0.5);
        next = charge->next;
        *charge = (Charge){.step = charge->step};
    }
}

static int compare_sites(const void *left, const void *right)
{
    const DebugFrame *a = (*(const Site *const *)left)->frame, *b = (*(const Site *const *)right)->frame;
    int order = strcmp(a->path, b->path);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static bool sum_lines(KernelProfile *kernel, const Site **sites, size_t count)
{
    qsort(sites, count, sizeof(const Site *), compare_sites);
    for (size_t i = 0; i < count; i++) {
        const DebugFrame *frame = sites[i]->frame;
        if (!i || compare_sites(&sites[i - 1], &sites[i])) {
            LineProfile line = {strdup(frame->path), strdup(frame->text), .line = frame->line};
            if (!line.path || !line.text) {
                free(line.path);
                free(line.text);
                return false;
            }
            kernel->lines[kernel->line_count++] = line;
        }
        add_counts(&kernel->lines[kernel->line_count - 1].counts, &sites[i]->counts);
    }
    return true;
}

/* Returns false if there was no memory for all its lines. */
static bool sum_kernel(KernelProfile *kernel)
{
    size_t count = 0;
    kernel->is_summed = true;
    for (const Site *site = kernel->sites; site; site = site->next_of_kernel, count++)
        add_counts(&kernel->total, &site->counts);
    const Site **sites = calloc(count + 1, sizeof(const Site *));
    kernel->lines = calloc(count + 1, sizeof *kernel->lines);
    count = 0;
    for (const Site *site = kernel->sites; sites && site; site = site->next_of_kernel)
        if (site->frame)
            sites[count++] = site;
    bool is_complete = sites && kernel->lines && sum_lines(kernel, sites, count);
    free(sites);
    return is_complete;
}

/* NULL stands for every image. */
static void sum_kernels_of(Monitor *monitor, const Image *image)
{
    Profile *profile = profile_of(monitor);
    for (KernelProfile *kernel = profile->kernels; kernel; kernel = kernel->next)
        if (!kernel->is_summed && (!image || kernel->image == image))
            profile->lacks_memory |= !sum_kernel(kernel);
}

static void finish(Monitor *monitor)
{
    const Profile *profile = profile_of(monitor);
    FILE *json = monitor->profile_json;
    sum_kernels_of(monitor, NULL);
    if (json)
        profile_print_json(json, profile->kernels, monitor->wanted);
    else
        profile_print_table(monitor->out, profile->kernels, monitor->wanted);
    if (profile->lacks_memory || (json && (fflush(json) || ferror(json))))
        findings_report(monitor, &(Finding){.check = "profile", .kind = "incomplete profile"}, "%s",
                        profile->lacks_memory ? "the host had no memory for some of its lines"
                                              : "its file could not be written");
}

static void free_kernel(KernelProfile *kernel)
{
    for (Site *site = kernel->sites, *next; site; site = next) {
        next = site->next_of_kernel;
        free(site);
    }
    for (size_t i = 0; i < kernel->line_count; i++) {
        free(kernel->lines[i].path);
        free(kernel->lines[i].text);
    }
    free(kernel->lines);
    free(kernel->name);
    free(kernel->symbol);
    free(kernel);
}

static void close_profile(Monitor *monitor)
{
    for (KernelProfile *kernel = profile_of(monitor)->kernels, *next; kernel; kernel = next) {
        next = kernel->next;
        free_kernel(kernel);
    }
}

const Observer profile_observer = {.monitor_bytes = sizeof(Profile),
                                   .launch_bytes = sizeof(KernelProfile *),
                                   .thread_bytes = sizeof(ThreadProfile),
                                   .is_concurrent = true,
                                   .step_bytes = sizeof(StepProfile),
                                   .finish = finish,
                                   .close = close_profile,
                                   .remove_image = sum_kernels_of,
                                   .start_launch = start_launch,
                                   .end_launch = end_launch,
                                   .end_thread = end_thread,
                                   .start_group = start_group,
                                   .prepare = prepare,
                                   .before = count_instruction,
                                   .access = count_access};

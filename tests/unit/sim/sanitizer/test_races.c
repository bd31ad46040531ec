/* The race check keeps little of the past. These tests compare it, and its parts, with models that keep everything. */
#include "base/file.h"
#include "runtime/simulated/history.h"
#include "sim/observer.h"
#include "sim/sanitizer/bits.h"
#include "sim/sanitizer/clock.h"
#include "sim/sanitizer/host.h"
#include "tests/support/check.h"
#include "tests/unit/sim/sanitizer/script.h"

#include <stdlib.h>

enum { ALL_THREADS = BLOCKS * THREADS, SCRIPTS = 600 };

/* The memory in play lies across the edge of a page. */
static void plan_step(Act *step, uint64_t *seed, unsigned meeting_count)
{
    static const int sizes[] = {1, 4, 4, 8};
    static const int kinds[] = {READS, READS, READS, WRITES, UPDATES};
    step->meeting = (int)random_below(seed, meeting_count);
    step->kind = kinds[random_below(seed, COUNT_OF(kinds))];
    step->size = step->kind == UPDATES ? 4 : sizes[random_below(seed, COUNT_OF(sizes))];
    step->is_shared = (int)random_below(seed, 2);
    for (int thread = 0; thread < ALL_THREADS; thread++)
        step->offsets[thread] = -1;
    int first = random_below(seed, 4) ? 0 : THREADS, start = 4096 - 8 * (int)random_below(seed, 2);
    if (!random_below(seed, 6)) {
        for (int lane = 0; lane < 32; lane++)
            step->offsets[first + lane] = start + lane * step->size;
        return;
    }
    for (unsigned left = step->kind == WRITES ? 1 : 1 + random_below(seed, 5); left; left--) {
        unsigned thread = random_below(seed, 4) ? random_below(seed, 3) : random_below(seed, THREADS);
        step->offsets[(unsigned)first + thread] = start + step->size * (int)random_below(seed, 2);
    }
}

static bool meet(int meeting, int a, int b)
{
    static const int sizes[] = {[NONE_MEET] = 1, [WARP_MEETS] = 32, [BLOCK_MEETS] = THREADS, [HALF_WARPS_MEET] = 16};
    return a / THREADS == b / THREADS && a % THREADS / sizes[meeting] == b % THREADS / sizes[meeting];
}

/* The groups that meet nest, so one meeting of the two threads is all that can order them. */
static bool race(const Act *early, int a, const Act *late, int b)
{
    int x = early->offsets[a], y = late->offsets[b];
    if (a == b || y < 0 || x >= y + late->size || y >= x + early->size || early->is_shared != late->is_shared ||
        (early->is_shared && a / THREADS != b / THREADS) || (early->kind != WRITES && late->kind != WRITES))
        return false;
    for (const Act *step = early + 1; step <= late; step++)
        if (meet(step->meeting, a, b))
            return false;
    return true;
}

static bool has_race(const Act *script)
{
    for (const Act *early = script; early < script + STEPS; early++)
        for (int a = 0; a < ALL_THREADS; a++)
            for (const Act *late = early; early->offsets[a] >= 0 && late < script + STEPS; late++)
                for (int b = 0; b < ALL_THREADS; b++)
                    if (race(early, a, late, b))
                        return true;
    return false;
}

static void *mapped(Sim *sim, Monitor *monitor, size_t size)
{
    void *memory = sanitizer_allocate(monitor, ALLOCATION_DEVICE, NULL, size);
    if (!memory || !sim_map(sim, memory, size, SIM_READ | SIM_WRITE))
        out_of_memory();
    return memory;
}

/* What a run of a script has shown. */
typedef struct {
    bool has_race, was_given_up;
    char *reports; /* from malloc */
    uint8_t memory[MEMORY_BYTES];
} Outcome;

static Outcome run_script(const Hsaco *object, uint8_t *image, const Act *script, unsigned threads)
{
    Outcome outcome = {0};
    size_t size;
    FILE *out = open_memstream(&outcome.reports, &size);
    Monitor *monitor = monitor_create(MONITOR_RACE, out);
    Sim *sim = sim_create(object->processor, threads);
    if (!out || !monitor || !sim)
        out_of_memory();
    sim_attach(sim, monitor);
    CHECK(sim_map(sim, image, object->image_size, SIM_READ | SIM_EXECUTE) &&
          monitor_add_image(monitor, object, (uintptr_t)image));
    void **arguments = (void **)mapped(sim, monitor, 1024);
    arguments[0] = memcpy(mapped(sim, monitor, STEPS * sizeof *script), script, STEPS * sizeof *script);
    arguments[1] = mapped(sim, monitor, MEMORY_BYTES);
    arguments[2] = mapped(sim, monitor, ALL_THREADS * sizeof(uint64_t));
    const HsacoKernel *kernel = object->kernels;
    SimDispatch dispatch = {.descriptor = (uintptr_t)image + kernel->descriptor_address,
                            .kernarg = (uintptr_t)arguments,
                            .grid = {ALL_THREADS, 1, 1},
                            .block = {THREADS, 1, 1},
                            .lds_bytes = kernel->descriptor.lds_bytes,
                            .scratch_bytes = kernel->descriptor.scratch_bytes};
    SimFault fault;
    CHECK_MSG(sim_run(sim, &dispatch, (TaskOrder){0}, &fault) == SIM_OK, "%s", fault.text);
    outcome.has_race = monitor_errors(monitor);
    for (size_t i = 0; i < COUNT_OF(monitor->given_up); i++)
        outcome.was_given_up |= monitor->given_up[i] != 0;
    memcpy(outcome.memory, arguments[1], MEMORY_BYTES);
    sim_destroy(sim);
    monitor_destroy(monitor);
    fclose(out);
    return outcome;
}

/* When only some lanes meet, two remembered reads may both be ordered while a third is not. So a miss is allowed then.
 */
static void compare_scripts(const Hsaco *object, uint8_t *image)
{
    unsigned racy_count = 0, kept_count = 0;
    for (uint64_t number = 0; number < SCRIPTS; number++) {
        Act script[STEPS];
        uint64_t seed = number;
        bool has_halves = number % 3 == 0;
        for (int i = 0; i < STEPS; i++)
            plan_step(&script[i], &seed, has_halves ? HALF_WARPS_MEET + 1 : HALF_WARPS_MEET);
        Outcome alone = run_script(object, image, script, 1), tried = run_script(object, image, script, 2);
        bool is_racy = has_race(script), is_found = alone.has_race;
        CHECK_MSG(!strcmp(alone.reports, tried.reports) && !memcmp(alone.memory, tried.memory, MEMORY_BYTES),
                  "script %u: a trial leaves a trace", (unsigned)number);
        kept_count += !tried.was_given_up;
        free(alone.reports);
        free(tried.reports);
        CHECK_MSG(is_found == is_racy || (is_racy && has_halves), "script %u: %s", (unsigned)number,
                  is_found ? "a false alarm" : "a race is missed");
        racy_count += is_racy;
    }
    CHECK_MSG(racy_count > SCRIPTS / 5 && racy_count < SCRIPTS * 4 / 5, "%u scripts have races", racy_count);
    CHECK_MSG(kept_count > (SCRIPTS - racy_count) * 3 / 4, "only %u trials were kept", kept_count);
}

static void a_race_is_found_exactly_when_there_is_one(void)
{
    Arena arena = {0};
    Hsaco object;
    char path[1024], command[3000];
    const char *build = getenv("BUILD") ? getenv("BUILD") : "build";
    snprintf(path, sizeof path, "%s/tests/unit/sim/sanitizer/script.hsaco", build);
    snprintf(command, sizeof command,
             "'%s/bin/barracuda' --amdgpu-bin --gfx1100 -lineinfo tests/unit/sim/sanitizer/script.cu -o '%s'", build,
             path);
    size_t size = 0;
    const char *bytes = system(command) ? NULL : file_read(&arena, path, &size); /* NOLINT: runs our own compiler */
    bool is_ready = bytes && !hsaco_read(&object, bytes, size);
    CHECK(is_ready);
    if (is_ready) {
        uint8_t *room = arena_alloc(&arena, object.image_size + HSACO_ENTRY_ALIGNMENT);
        uint8_t *image = room + -(uintptr_t)room % HSACO_ENTRY_ALIGNMENT;
        hsaco_load_image(&object, image, (uintptr_t)image);
        compare_scripts(&object, image);
        hsaco_free(&object);
    }
    arena_free(&arena);
}

static void clocks_that_share_nodes_stay_apart(void)
{
    enum { CLOCKS = 6, BLOCK_COUNT = 300, WAVES = 2 };
    static uint32_t times[CLOCKS][BLOCK_COUNT][WAVES];
    Clock *clocks[CLOCKS] = {0};
    unsigned height = clock_height(BLOCK_COUNT);
    uint64_t seed = 1, work = 0;
    for (uint32_t round = 1; round < 1500; round++) {
        uint32_t a = random_below(&seed, CLOCKS), b = random_below(&seed, CLOCKS);
        uint32_t block = random_below(&seed, BLOCK_COUNT), wave = random_below(&seed, WAVES + 1),
                 time = random_below(&seed, round);
        bool joins = !random_below(&seed, 3);
        CHECK(joins ? clock_join(&clocks[a], clocks[b], &work)
                    : clock_advance(&clocks[a], height, block, wave < WAVES ? wave : CLOCK_EVERY_WAVE, time));
        bool is_same = true;
        for (uint32_t i = 0; i < BLOCK_COUNT * WAVES; i++) {
            uint32_t *modelled = &times[a][i / WAVES][i % WAVES];
            bool is_advanced = i / WAVES == block && (wave == WAVES || wave == i % WAVES);
            uint32_t offered = joins ? times[b][i / WAVES][i % WAVES] : is_advanced ? time : 0;
            *modelled = MAX(*modelled, offered);
            is_same &= clock_time(clocks[a], height, i / WAVES, i % WAVES) == *modelled &&
                       clock_time(clocks[b], height, i / WAVES, i % WAVES) == times[b][i / WAVES][i % WAVES];
        }
        CHECK_MSG(is_same, "round %u", round);
    }
    for (unsigned i = 0; i < CLOCKS; i++)
        clock_release(clocks[i]);
}

static void ranges_of_bits_end_where_they_should(void)
{
    enum { BITS = 192 };
    for (uint64_t start = 0; start < BITS; start++) {
        for (uint64_t end = start + 1; end <= BITS; end++) {
            uint64_t words[BITS / 64] = {0};
            bits_set(words, start, end);
            CHECK(count_ones(words[0]) + count_ones(words[1]) + count_ones(words[2]) == end - start);
            CHECK(bits_find(words, 0, BITS, true) == start && bits_find(words, start, BITS, false) == end);
            CHECK(bits_are_all(words, start, end, true) && !bits_are_all(words, end - 1, end, false));
            CHECK(!start || (bits_are_all(words, 0, start, false) && !bits_are_all(words, start - 1, end, true)));
            CHECK(end == BITS || (bits_are_all(words, end, BITS, false) && !bits_are_all(words, start, end + 1, true)));
        }
    }
}

static void a_history_knows_what_either_part_knew(void)
{
    History history = {10, 0x6}; /* all but the tasks 8 and 9 */
    history_join(&history, (History){8, 0x2});
    CHECK_EQ(history_unknown_at(history, 11), 0x5);
    history_join(&history, (History){100, ~(uint64_t)1});
    CHECK_EQ(history_unknown_at(history, 100), ~(uint64_t)1);
}

int main(void)
{
    RUN(a_race_is_found_exactly_when_there_is_one);
    RUN(clocks_that_share_nodes_stay_apart);
    RUN(ranges_of_bits_end_where_they_should);
    RUN(a_history_knows_what_either_part_knew);
    return check_status();
}

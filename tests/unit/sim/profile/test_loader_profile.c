/* The profile and the progress line, as a program that uses the loader gets them. */
#include "barracuda.h"
#include "base/file.h"
#include "sim/progress.h"
#include "tests/support/check.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE = 120000 }; /* milliseconds, only so that a failure ends */

static Arena arena;

static BarracudaModule *load(BarracudaDevice *device)
{
    const char *build = getenv("BUILD");
    BarracudaModule *module = NULL;
    CHECK(!barracuda_load_file(
        device, path_join(&arena, build ? build : "build", "tests/unit/sim/profile/kernels.hsaco"), &module));
    return module;
}

static BarracudaDevice *open_simulator(void)
{
    BarracudaDevice *device = NULL;
    CHECK(!barracuda_open(&(BarracudaOptions){.kind = BARRACUDA_DEVICE_SIMULATOR}, &device));
    return device;
}

static void launch(BarracudaModule *module, const char *name, BarracudaLaunch shape, void *buffer)
{
    BarracudaKernel *kernel = NULL;
    CHECK(!barracuda_find_kernel(module, name, &kernel) && !barracuda_launch(kernel, &shape, (void *[]){&buffer}));
}

/* Each must follow the one before. */
static void check_holds(const char *text, const char *const *parts)
{
    for (; text && *parts; parts++)
        CHECK_MSG((text = strstr(text, *parts)) != NULL, "no %s", *parts);
}

static void sums_launches_and_outlives_the_module(void)
{
    char path[] = "/tmp/barracuda-profile-XXXXXX";
    close(mkstemp(path));
    setenv("BARRACUDA_PROFILE", arena_printf(&arena, "json:%s", path), 1);
    BarracudaDevice *device = open_simulator();
    BarracudaModule *module = load(device);
    void *buffer = NULL;
    CHECK(!barracuda_allocate(device, 1024, &buffer));
    launch(module, "all_lanes", (BarracudaLaunch){{1, 1, 1}, {64, 1, 1}, 0}, buffer);
    launch(module, "some_lanes", (BarracudaLaunch){{1, 1, 1}, {32, 1, 1}, 0}, buffer);
    launch(module, "all_lanes", (BarracudaLaunch){{3, 1, 1}, {32, 1, 1}, 65536}, buffer);
    barracuda_unload(module);
    barracuda_close(device);
    barracuda_close(open_simulator());
    unsetenv("BARRACUDA_PROFILE");

    /* The function that both kernels call counts for each of them apart. The second device adds a line. */
    check_holds(file_read(&arena, path, NULL),
                (const char *[]){"\"name\":\"all_lanes\"", "\"launches\":2,\"blocks\":4,\"waves\":5,",
                                 "{\"limit\":\"shared memory\",\"waves\":2,", "*place", "\"global_bytes\":640,",
                                 "\"name\":\"some_lanes\"", "*place", "\"global_bytes\":32,", "\n{\"version\":1,",
                                 "\"kernels\":[]}\n", NULL});
    unlink(path);
}

typedef struct {
    int screen, line;
} Terminal;

static Terminal open_terminal(void)
{
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    const char *name = screen < 0 || grantpt(screen) || unlockpt(screen) ? NULL : ptsname(screen);
    Terminal terminal = {screen, name ? open(name, O_RDWR | O_NOCTTY) : -1};
    CHECK(terminal.line >= 0);
    return terminal;
}

/* Up to the next carriage return, without the spaces before it. */
static const char *read_line(int descriptor)
{
    char *text = ARENA_ARRAY(&arena, char, 200), *end = text;
    struct pollfd ready = {descriptor, POLLIN, 0};
    while (end < text + 199 && poll(&ready, 1, PATIENCE) > 0 && read(descriptor, end, 1) == 1 && *end != '\r')
        end++;
    while (end > text && end[-1] == ' ')
        end--;
    *end = '\0';
    return text;
}

/* With a clock of our own. */
static void report_to(int descriptor)
{
    Progress quick = progress_start(descriptor, 9, 0), slow = progress_start(descriptor, 3, 0);
    progress_update(&quick, PROGRESS_DELAY - 1);
    progress_end(&quick);
    progress_count_blocks(&slow, 1);
    progress_update(&slow, 5000);
    progress_update(&slow, 5000 + PROGRESS_INTERVAL - 1);
    progress_end(&slow);
    CHECK(write(descriptor, "end\r", 4) == 4);
}

static void progress_goes_only_to_a_terminal(void)
{
    Terminal terminal = open_terminal();
    int ends[2];
    report_to(terminal.line);
    CHECK_TEXT(read_line(terminal.screen), "barracuda: simulating, 1 of 3 blocks done after 5 s");
    CHECK_TEXT(read_line(terminal.screen), "");
    CHECK_TEXT(read_line(terminal.screen), "end");
    CHECK(!pipe(ends));
    report_to(ends[1]);
    CHECK_TEXT(read_line(ends[0]), "end");
    for (int i = 0; i < 2; i++) {
        close(ends[i]);
        close(i ? terminal.line : terminal.screen);
    }
}

/* The kernel runs until we have seen the line. */
static void a_long_launch_shows_progress(void)
{
    Terminal terminal = open_terminal();
    BarracudaDevice *device = open_simulator();
    BarracudaModule *module = load(device);
    int saved = dup(STDERR_FILENO);
    dup2(terminal.line, STDERR_FILENO);
    void *flag = NULL;
    if (CHECK(!barracuda_allocate_host(device, sizeof(int), &flag)) && flag) {
        *(int *)flag = 0;
        launch(module, "wait_for", (BarracudaLaunch){{1, 1, 1}, {1, 1, 1}, 0}, flag);
        CHECK(strstr(read_line(terminal.screen), "simulating, 0 of 1 blocks done") != NULL);
        __atomic_store_n((int *)flag, 1, __ATOMIC_RELEASE);
        CHECK(!barracuda_wait(device));
    }
    barracuda_close(device);
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(terminal.line);
    close(terminal.screen);
}

int main(void)
{
    RUN(sums_launches_and_outlives_the_module);
    RUN(progress_goes_only_to_a_terminal);
    RUN(a_long_launch_shows_progress);
    arena_free(&arena);
    return check_status();
}

#include "tests/unit/runtime/fixture.h"

#include "base/file.h"

#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120 };

static Arena arena;

void fixture_open(void)
{
    alarm(PATIENCE_SECONDS); /* so that a hang is a failure */
    setenv("BARRACUDA_DEVICE", "sim", 0);
    unsetenv("CUDA_VISIBLE_DEVICES");
}

int fixture_close(void)
{
    arena_free(&arena);
    return check_status();
}

bool is_through_hsa(void)
{
    const char *device = getenv("BARRACUDA_DEVICE");
    return device && !strcmp(device, "hsa");
}

const char *kernels_path(const char *processor)
{
    const char *build = getenv("BUILD");
    return arena_printf(&arena, "%s/tests/unit/runtime/kernels-%s.hsaco", build ? build : "build", processor);
}

BundleMember kernels_for(const char *processor)
{
    BundleMember code;
    code.bytes = file_read(&arena, kernels_path(processor), &code.size);
    ASSERT(code.bytes);
    return code;
}

Arena *fixture_arena(void)
{
    return &arena;
}

Capture capture_begin(FILE *stream)
{
    fflush(stream);
    Capture capture = {stream, tmpfile(), dup(fileno(stream))};
    ASSERT(capture.file && capture.saved >= 0);
    dup2(fileno(capture.file), fileno(stream));
    return capture;
}

const char *capture_end(Capture capture)
{
    fflush(capture.stream);
    dup2(capture.saved, fileno(capture.stream));
    close(capture.saved);
    off_t size = lseek(fileno(capture.file), 0, SEEK_END);
    ASSERT(size >= 0);
    char *text = arena_alloc(&arena, (size_t)size + 1);
    CHECK_EQ(pread(fileno(capture.file), text, (size_t)size, 0), size);
    fclose(capture.file);
    return text;
}

void raise_flag(int *flag)
{
    __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
}

#include "base/file.h"
#include "driver/machine.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void finds_the_first_supported_gpu(void)
{
    static const char *const nodes[] = {"cpu_cores_count 16\ngfx_target_version 0\n", "gfx_target_version 100306\n",
                                        "simd_count 80\ngfx_target_version 110501\n", "gfx_target_version 120001\n"};
    Arena arena = {0};
    char topology[] = "/tmp/barracuda-test-XXXXXX";
    CHECK(mkdtemp(topology) && !machine_processor(&arena, topology));
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        mkdir(arena_printf(&arena, "%s/%zu", topology, i), 0700);
        CHECK(file_write(&arena, arena_printf(&arena, "%s/%zu/properties", topology, i), nodes[i], strlen(nodes[i])));
    }
    CHECK(machine_processor(&arena, topology) == processor_named("gfx1151"));
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        unlink(arena_printf(&arena, "%s/%zu/properties", topology, i));
        rmdir(arena_printf(&arena, "%s/%zu", topology, i));
    }
    CHECK(!rmdir(topology));
    arena_free(&arena);
}

int main(void)
{
    RUN(finds_the_first_supported_gpu);
    return check_status();
}

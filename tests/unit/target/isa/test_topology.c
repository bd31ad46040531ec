/* Which GPUs the compiler and the runtime find in the list of the kernel's driver. */
#include "base/file.h"
#include "target/isa/topology.h"
#include "tests/support/check.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void finds_supported_gpus_largest_first(void)
{
    static const char *const nodes[] = {"cpu_cores_count 16\ngfx_target_version 0\n", "gfx_target_version 100306\n",
                                        "simd_count 80\ngfx_target_version 110501\n",
                                        "simd_count 128\ngfx_target_version 120001\n"};
    Arena arena = {0};
    char topology[] = "/tmp/barracuda-test-XXXXXX";
    CHECK(mkdtemp(topology) && !topology_read(topology).count);
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        mkdir(arena_printf(&arena, "%s/%zu", topology, i), 0700);
        CHECK(file_write(&arena, arena_printf(&arena, "%s/%zu/properties", topology, i), nodes[i], strlen(nodes[i])));
    }
    Topology found = topology_read(topology);
    CHECK(found.count == 2 && found.gpus[0].processor == processor_named("gfx1201"));
    CHECK(found.gpus[1].processor == processor_named("gfx1151"));
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        unlink(arena_printf(&arena, "%s/%zu/properties", topology, i));
        rmdir(arena_printf(&arena, "%s/%zu", topology, i));
    }
    CHECK(!rmdir(topology));
    arena_free(&arena);
}

int main(void)
{
    RUN(finds_supported_gpus_largest_first);
    return check_status();
}

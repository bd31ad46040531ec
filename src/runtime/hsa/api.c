/* api.c - finding and starting ROCr. A machine may have several, of which the first can be too old for its GPU. */
#include "runtime/hsa/api.h"

#include "runtime/loader/device.h"
#include "target/isa/topology.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#define ROCR_LIBRARY "libhsa-runtime64.so.1"
#define SCRATCH_LIMIT "HSA_SCRATCH_SINGLE_LIMIT"

enum { PATH_BYTES = 4096, SCRATCH_WAVES_PER_CU = 32, USUAL_FRAME_BYTES = 1024, ROCR_SCRATCH_LIMIT = 140 << 20 };

static const struct {
    const char *name;
    size_t offset;
    bool is_needed;
} functions[] = {
#define HSA_FUNCTION(Result, name, ...) {"hsa_" #name, offsetof(HsaApi, name), true},
#define HSA_RECENT_FUNCTION(Result, name, ...) {"hsa_" #name, offsetof(HsaApi, name), false},
#include "runtime/hsa/functions.def"
};

/* ROCr takes a queue's scratch back after each kernel if that is more than a limit, which our default stack would pass
 * on most GPUs. It reads the limit from the environment as it starts, and has no other way to be told. */
static HsaStatus init_with_room_for_stacks(const HsaApi *api, const Topology *topology)
{
    uint64_t lanes = (uint64_t)topology->gpus[0].compute_units * SCRATCH_WAVES_PER_CU * WAVE_LANES;
    unsigned long long limit = lanes * (DEFAULT_STACK_BYTES + USUAL_FRAME_BYTES);
    char text[32];
    snprintf(text, sizeof text, "%llu", limit);
    bool is_ours = limit > ROCR_SCRATCH_LIMIT && !getenv(SCRATCH_LIMIT) && !setenv(SCRATCH_LIMIT, text, 0);
    HsaStatus status = api->init();
    if (is_ours)
        unsetenv(SCRATCH_LIMIT);
    return status;
}

static HsaStatus stop_at_known_gpu(HsaHandle agent, void *api)
{
    char name[ROCR_NAME_BYTES + 1] = "";
    HsaStatus status = ((const HsaApi *)api)->agent_get_info(agent, ROCR_AGENT_INFO_NAME, name);
    return !status && processor_named(name) ? ROCR_STATUS_INFO_BREAK : status;
}

static BarracudaStatus start(HsaApi *api, void *library, const char *path, const Topology *topology)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function && functions[i].is_needed)
            return FAIL(BARRACUDA_NO_DEVICE, "%s is too old: it lacks %s", path, functions[i].name);
        memcpy((char *)api + functions[i].offset, (const void *)&function, sizeof function);
    }
    HsaStatus status = init_with_room_for_stacks(api, topology);
    if (status == ROCR_STATUS_ERROR_OUT_OF_RESOURCES && !topology->count)
        return FAIL(BARRACUDA_NO_DEVICE, "there is no AMD GPU or driver, or no permission to use /dev/kfd");
    if (hsa_api_check(api, status, "hsa_init"))
        return BARRACUDA_NO_DEVICE;
    if (!topology->count || api->iterate_agents(stop_at_known_gpu, api) == ROCR_STATUS_INFO_BREAK)
        return BARRACUDA_OK;
    api->shut_down();
    return FAIL(BARRACUDA_NO_DEVICE, "%s does not offer it: it is too old, or ROCR_VISIBLE_DEVICES hides the GPU",
                path);
}

/* `has_loaded` keeps the reason of a library that is there from being replaced by that of one that is not. A library
 * stays loaded, since ROCr does not clean up well enough to be unloaded. */
static bool try_library(HsaApi *api, const char *path, const Topology *topology, bool *has_loaded)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library && !*has_loaded && (!strcmp(path, ROCR_LIBRARY) || !access(path, F_OK)))
        status_explain("ROCr, the HSA runtime, cannot be loaded: %s", dlerror());
    *has_loaded |= library != NULL;
    return library && !start(api, library, path, topology);
}

static bool try_libraries(HsaApi *api, const Topology *topology)
{
    const char *root = getenv("ROCM_PATH");
    char path[PATH_BYTES];
    bool has_loaded = false;
    snprintf(path, sizeof path, "%s/lib/" ROCR_LIBRARY, root ? root : "");
    if ((root && *root && try_library(api, path, topology, &has_loaded)) ||
        try_library(api, ROCR_LIBRARY, topology, &has_loaded) ||
        try_library(api, "/opt/rocm/lib/" ROCR_LIBRARY, topology, &has_loaded))
        return true;
    glob_t found;
    bool has_started = false;
    if (!topology->count || glob("/opt/rocm-*/lib/" ROCR_LIBRARY, 0, NULL, &found))
        return false;
    for (size_t i = found.gl_pathc; i-- && !has_started;) /* the newest first */
        has_started = try_library(api, found.gl_pathv[i], topology, &has_loaded);
    globfree(&found);
    return has_started;
}

/* ROCr's own errors do not tell these causes from the others. */
static void explain_closed_files(const ListedGpu *gpu)
{
    char render[64];
    snprintf(render, sizeof render, "/dev/dri/renderD%u", gpu->render_minor);
    const char *files[] = {render, "/dev/kfd"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (access(files[i], R_OK | W_OK))
            status_explain("%s: %s", files[i], strerror(errno));
}

BarracudaStatus hsa_api_start(HsaApi *api, bool *has_gpu)
{
    Topology topology = topology_read(TOPOLOGY_FOLDER);
    *has_gpu = topology.count > 0;
    if (try_libraries(api, &topology))
        return BARRACUDA_OK;
    if (!*has_gpu)
        return BARRACUDA_NO_DEVICE;
    char reason[STATUS_TEXT_BYTES];
    explain_closed_files(&topology.gpus[0]);
    snprintf(reason, sizeof reason, "%s", barracuda_last_error());
    return FAIL(BARRACUDA_NO_DEVICE, "this machine's %s cannot be used (BARRACUDA_DEVICE=sim simulates it): %s",
                topology.gpus[0].processor->name, reason);
}

BarracudaStatus hsa_api_check(const HsaApi *api, HsaStatus status, const char *call)
{
    const char *text = NULL;
    if (!status || status == ROCR_STATUS_INFO_BREAK)
        return BARRACUDA_OK;
    if (api->status_string(status, &text) || !text)
        text = "unknown status";
    status_explain("%s failed with %#x: %s", call, status, text);
    switch (status) {
    case ROCR_STATUS_ERROR_OUT_OF_RESOURCES: return BARRACUDA_OUT_OF_MEMORY;
    case ROCR_STATUS_ERROR_INVALID_CODE_OBJECT: return BARRACUDA_INVALID_CODE_OBJECT;
    case ROCR_STATUS_ERROR_INVALID_ISA_NAME: return BARRACUDA_WRONG_PROCESSOR;
    default: return BARRACUDA_DRIVER_ERROR;
    }
}

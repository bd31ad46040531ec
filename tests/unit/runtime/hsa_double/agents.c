/* Starting, stopping and the agents, and the comparison of the loader's declarations with the real ones. */
#include "tests/unit/runtime/hsa_double/double.h"

#include "runtime/hsa/api.h"

#include <stdio.h>
#include <stdlib.h>

#define SAME_FIELD(Ours, our_field, Theirs, their_field) \
    REQUIRE(offsetof(Ours, our_field) == offsetof(Theirs, their_field))

Double state = {.lock = PTHREAD_MUTEX_INITIALIZER, .signal_changed = PTHREAD_COND_INITIALIZER};

void violation(const char *function, const char *condition)
{
    printf("FAIL the HSA double: %s requires %s\n", function, condition);
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

void enter(void)
{
    pthread_mutex_lock(&state.lock);
    REQUIRE(state.init_count);
}

bool enter_fallible(void)
{
    enter();
    if (--state.calls_before_failure)
        return true;
    leave(HSA_STATUS_SUCCESS);
    return false;
}

hsa_status_t leave(hsa_status_t status)
{
    pthread_mutex_unlock(&state.lock);
    return status;
}

const char *gpu_name(void)
{
    const char *name = getenv("HSA_DOUBLE_GPU");
    return name ? name : "gfx1100";
}

void *object_create(size_t size)
{
    void *object = calloc(1, size);
    REQUIRE(object);
    state.object_count++;
    return object;
}

void object_destroy(void *object)
{
    state.object_count--;
    free(object);
}

static void check_declarations(void)
{
    static const int differences[] = {
#define HSA_CONSTANT(name, value) HSA_##name - (value),
#include "runtime/hsa/constants.def"
#undef HSA_CONSTANT
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        REQUIRE(differences[i] == 0);
    REQUIRE(sizeof(HsaStatus) == sizeof(hsa_status_t) &&
            sizeof(DispatchPacket) == sizeof(hsa_kernel_dispatch_packet_t));
    SAME_FIELD(HsaQueue, ring, hsa_queue_t, base_address);
    SAME_FIELD(HsaQueue, doorbell, hsa_queue_t, doorbell_signal);
    SAME_FIELD(HsaQueue, size, hsa_queue_t, size);
    SAME_FIELD(HsaEvent, agent, hsa_amd_event_t, memory_fault.agent);
    SAME_FIELD(HsaEvent, address, hsa_amd_event_t, memory_fault.virtual_address);
}

hsa_status_t hsa_init(void)
{
    check_declarations();
    pthread_mutex_lock(&state.lock);
    const Processor *processor = processor_named(gpu_name());
    const char *failing_call = getenv("HSA_DOUBLE_FAIL");
    if (!state.init_count++) {
        state.sim = sim_create(processor ? processor : processor_at(0), 0);
        state.calls_before_failure = failing_call ? strtol(failing_call, NULL, 10) : 0;
        state.is_stalled = getenv("HSA_DOUBLE_STALL") != NULL;
    }
    REQUIRE(state.sim);
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_shut_down(void)
{
    enter();
    if (!--state.init_count) {
        REQUIRE(state.object_count == 0);
        sim_destroy(state.sim);
        state.event_handler = NULL;
    }
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_status_string(hsa_status_t status, const char **status_string)
{
    *status_string = status ? "an error in the test double" : "success";
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_system_get_info(hsa_system_info_t attribute, void *value)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(attribute == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY);
    *(uint64_t *)value = 1000000000;
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_amd_register_system_event_handler(hsa_amd_system_event_callback_t callback, void *data)
{
    enter();
    if (state.event_handler)
        return leave(HSA_STATUS_ERROR);
    state.event_handler = callback;
    state.event_data = data;
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t agent, void *data), void *data)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    hsa_status_t status = leave(HSA_STATUS_SUCCESS);
    for (uint64_t agent = AGENT_CPU; agent <= AGENT_GPU && !status; agent++)
        status = callback((hsa_agent_t){agent}, data);
    return status;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value)
{
    const char *names[] = {[AGENT_CPU] = "a CPU", [AGENT_OLD_GPU] = "gfx90c", [AGENT_GPU] = gpu_name()};
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(agent.handle >= AGENT_CPU && agent.handle <= AGENT_GPU);
    switch ((int)attribute) {
    case HSA_AGENT_INFO_NAME: strncpy(value, names[agent.handle], 64); break;
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME: strncpy(value, "Test Double", 64); break;
    case HSA_AGENT_INFO_PROFILE: *(hsa_profile_t *)value = HSA_PROFILE_BASE; break;
    case HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT: *(uint32_t *)value = 12; break;
    case HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY: *(uint32_t *)value = 2000; break;
    default:
        REQUIRE(attribute == HSA_AGENT_INFO_DEVICE);
        *(hsa_device_type_t *)value = agent.handle == AGENT_CPU ? HSA_DEVICE_TYPE_CPU : HSA_DEVICE_TYPE_GPU;
    }
    return leave(HSA_STATUS_SUCCESS);
}

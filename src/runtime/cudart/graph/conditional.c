/* conditional.c - a conditional node becomes a steered command, so it is the host that reads the condition.
 *
 * A condition is two words of device memory: its value, and its default. Its handle is their address, plus one if each
 * launch assigns the default. Kernels may hold a handle for any time, so conditions last until a reset. */
#include "runtime/cudart/graph/conditional.h"

#include "runtime/cudart/transfer.h"

#include <stdlib.h>

enum { CONDITION_BYTES = 2 * sizeof(unsigned), SLAB_BYTES = 64 << 10, MAX_BODIES = 1 << 16 };

typedef struct {
    Context *context;
    char *value;
    enum cudaGraphConditionalNodeType type;
    size_t body_count;
} Test;

struct Conditional {
    Test test;
    Command *reset; /* NULL without a default */
    cudaGraph_t bodies[];
};

/* It follows the bodies' commands in a command's data. */
typedef struct {
    Test test;
    size_t starts[]; /* of each body among those commands, and then their count */
} Script;

static pthread_mutex_t slabs_lock = PTHREAD_MUTEX_INITIALIZER;

static cudaError_t take_condition(Context *context, char **address)
{
    Block slab = {.kind = MEMORY_DEVICE, .owner = OWNER_RUNTIME, .size = SLAB_BYTES};
    cudaError_t error = cudaSuccess;
    pthread_mutex_lock(&slabs_lock);
    if (!context->condition_bytes_left &&
        !(error = context_allocate(context, &slab, (Label){.flags = REGION_OF_CONDITIONS}))) {
        context->conditions = slab.device_address;
        context->condition_bytes_left = SLAB_BYTES;
    }
    if (!error)
        *address = context->conditions + (context->condition_bytes_left -= CONDITION_BYTES);
    pthread_mutex_unlock(&slabs_lock);
    return error;
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned defaultLaunchValue, unsigned flags)
{
    Context *context;
    char *address = NULL;
    unsigned words[] = {defaultLaunchValue, defaultLaunchValue};
    bool is_valid = handle && graph_find(graph) && flags <= cudaGraphCondAssignDefault;
    cudaError_t error = is_valid ? context_enter(&context) : cudaErrorInvalidValue;
    if (error || (error = take_condition(context, &address)))
        return error;
    *handle = (uintptr_t)address + flags;
    return error_from(memory_copy(context->memory, address, words, sizeof words));
}

Graph *conditional_body(const Conditional *conditional, size_t index)
{
    return index < conditional->test.body_count ? graph_find(conditional->bodies[index]) : NULL;
}

void conditional_destroy(Conditional *conditional)
{
    for (size_t i = 0; i < conditional->test.body_count; i++)
        graph_destroy(conditional_body(conditional, i));
    command_release(conditional->reset);
    free(conditional);
}

/* Without an original, the bodies are empty. NULL without memory. */
static Conditional *create(Test test, Command *reset, const Conditional *original)
{
    Conditional *created = calloc(1, sizeof *created + test.body_count * sizeof(cudaGraph_t));
    if (!created)
        return NULL;
    created->test = test;
    created->reset = command_retain(reset);
    for (size_t i = 0; i < test.body_count; i++) {
        const Graph *body = original ? graph_copy(conditional_body(original, i)) : graph_create();
        if (!body) {
            conditional_destroy(created);
            return NULL;
        }
        created->bodies[i] = body->handle;
    }
    return created;
}

Conditional *conditional_copy(const Conditional *conditional)
{
    return create(conditional->test, conditional->reset, conditional);
}

static bool is_valid_test(Test test)
{
    static const size_t most_bodies[] = {
        [cudaGraphCondTypeIf] = 2, [cudaGraphCondTypeWhile] = 1, [cudaGraphCondTypeSwitch] = MAX_BODIES};
    Region region;
    return (unsigned)test.type < COUNT_OF(most_bodies) && test.body_count &&
           test.body_count <= most_bodies[test.type] && (uintptr_t)test.value % CONDITION_BYTES == 0 &&
           memory_find(test.context->memory, test.value, 1, &region) && region.label.flags == REGION_OF_CONDITIONS &&
           (int)region.block.device == test.context->ordinal;
}

cudaError_t conditional_work(struct cudaConditionalNodeParams *params, Work *work)
{
    bool has_default = params->handle & cudaGraphCondAssignDefault;
    Test test = {NULL, pointer_to(params->handle - has_default), params->type, params->size};
    Work reset = {.command = NULL};
    cudaError_t error = context_enter(&test.context);
    if (error || !is_valid_test(test))
        return error ? error : cudaErrorInvalidValue;
    Transfer to_default = linear_transfer(test.value, test.value + sizeof(unsigned), sizeof(unsigned));
    if (has_default && (error = transfer_copy(to_default, cudaMemcpyDeviceToDevice, INTO(&reset))))
        return error;
    *work = (Work){.type = cudaGraphNodeTypeConditional,
                   .ordinal = test.context->ordinal,
                   .as.conditional = create(test, reset.command, NULL)};
    command_release(reset.command);
    if (!work->as.conditional)
        return cudaErrorMemoryAllocation;
    params->phGraph_out = work->as.conditional->bodies;
    return cudaSuccess;
}

static bool may_be_in_body(const Work *work, int ordinal)
{
    if (work->type == cudaGraphNodeTypeKernel || work->type == cudaGraphNodeTypeConditional)
        return work->ordinal == ordinal;
    return work->type == cudaGraphNodeTypeMemcpy || work->type == cudaGraphNodeTypeMemset ||
           work->type == cudaGraphNodeTypeEmpty;
}

static cudaError_t list_bodies(const Node *node, List *inner)
{
    size_t first = inner->count;
    cudaError_t error = cudaSuccess;
    if (node->work.type != cudaGraphNodeTypeConditional)
        return error;
    for (size_t i = 0; i < node->work.as.conditional->test.body_count && !error; i++)
        error = graph_flatten(conditional_body(node->work.as.conditional, i), inner);
    for (size_t i = first, end = inner->count; i < end && !error; i++)
        error = may_be_in_body(&node_at(inner, i)->work, node->work.ordinal) ? list_bodies(node_at(inner, i), inner)
                                                                             : cudaErrorInvalidValue;
    return error;
}

cudaError_t conditional_list_inner(const List *order, List *inner)
{
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; i < order->count && !error; i++)
        error = list_bodies(node_at(order, i), inner);
    return error;
}

cudaError_t conditional_list_resets(const List *nodes, List *batch)
{
    for (size_t i = 0; i < nodes->count; i++) {
        const Work *work = &node_at(nodes, i)->work;
        if (work->type == cudaGraphNodeTypeConditional && work->as.conditional->reset &&
            !list_add(batch, work->as.conditional->reset))
            return cudaErrorMemoryAllocation;
    }
    return cudaSuccess;
}

static BarracudaStatus steer(const Command *command, Runner *runner)
{
    const Script *script = command->steering.subject;
    const Test *test = &script->test;
    Command *const *commands = (Command *const *)command->data;
    BarracudaStatus status;
    do {
        unsigned value = 0;
        status = memory_copy(test->context->memory, &value, test->value, sizeof value);
        size_t body = test->type == cudaGraphCondTypeSwitch ? value : !value;
        if (status || body >= test->body_count)
            break;
        status = runner->run(runner, commands + script->starts[body], script->starts[body + 1] - script->starts[body]);
    } while (!status && test->type == cudaGraphCondTypeWhile);
    return status;
}

/* Adds a reference to each command of the body. */
static cudaError_t list_commands(const Graph *body, List *commands)
{
    List order = {NULL, 0, 0};
    cudaError_t error = graph_flatten(body, &order);
    for (size_t i = 0; i < order.count && !error; i++) {
        const Node *node = node_at(&order, i);
        Command *command = node->is_disabled ? NULL : command_retain(node->work.command);
        if (node->work.type == cudaGraphNodeTypeConditional)
            error = conditional_command(node->work.as.conditional, &command);
        if (command && !list_add(commands, command)) {
            command_release(command);
            error = cudaErrorMemoryAllocation;
        }
    }
    list_free(&order);
    return error;
}

/* Takes over the references. If any of the commands is cooperative, the whole takes its turn as one. */
static Command *command_for(const Script *script, size_t script_bytes, const List *commands)
{
    size_t held_bytes = commands->count * sizeof(Command *);
    Command *whole = command_create(COMMAND_LAUNCH, held_bytes + script_bytes);
    if (!whole)
        return NULL;
    whole->steering =
        (Steering){steer, memcpy((char *)whole->data + held_bytes, script, script_bytes), commands->count};
    whole->as.dispatch = (Dispatch){.block = {1, 1, 1}};
    for (size_t i = 0; i < commands->count; i++) {
        const Command *part = ((Command **)whole->data)[i] = commands->items[i];
        whole->as.dispatch.is_cooperative |= part->kind == COMMAND_LAUNCH && part->as.dispatch.is_cooperative;
    }
    return whole;
}

cudaError_t conditional_command(const Conditional *conditional, Command **command)
{
    size_t script_bytes = sizeof(Script) + (conditional->test.body_count + 1) * sizeof(size_t);
    Script *script = calloc(1, script_bytes);
    List commands = {NULL, 0, 0};
    cudaError_t error = cudaSuccess;
    if (!script)
        return cudaErrorMemoryAllocation;
    script->test = conditional->test;
    for (size_t i = 0; i < script->test.body_count && !error; i++) {
        error = list_commands(conditional_body(conditional, i), &commands);
        script->starts[i + 1] = commands.count;
    }
    if (!error && !(*command = command_for(script, script_bytes, &commands)))
        error = cudaErrorMemoryAllocation;
    for (size_t i = 0; error && i < commands.count; i++)
        command_release(commands.items[i]);
    list_free(&commands);
    free(script);
    return error;
}

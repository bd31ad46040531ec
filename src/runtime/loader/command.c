/* command.c - making and sharing commands, and the parts of running them that are the same for every device. */
#include "runtime/loader/command.h"

#include <stdlib.h>

static THREAD_LOCAL bool is_calling;

Command *command_create(CommandKind kind, size_t data_bytes)
{
    Command *command = malloc(sizeof *command + data_bytes);
    if (!command)
        return NULL;
    *command = (Command){.references = 1, .kind = kind, .data_bytes = data_bytes};
    memset(command->data, 0, data_bytes);
    return command;
}

Command *command_to_call(HostFunction *function, const void *data, size_t data_bytes)
{
    Command *command = command_create(COMMAND_CALL, data_bytes);
    if (!command)
        return NULL;
    command->as.function = function;
    memcpy(command->data, data, data_bytes);
    return command;
}

Command *command_to_transfer(const Transfer *transfer, bool carries_source)
{
    Command *command = command_create(COMMAND_TRANSFER, carries_source ? transfer->width : 0);
    if (!command)
        return NULL;
    command->as.transfer = *transfer;
    TransferSide *from = &command->as.transfer.from;
    if (carries_source)
        from->address = from->host = memcpy(command->data, transfer->from.host, transfer->width);
    return command;
}

Command *command_copy(const Command *launch)
{
    Command *copy = command_create(launch->kind, launch->data_bytes);
    if (!copy)
        return NULL;
    copy->steering = launch->steering;
    copy->as = launch->as;
    memcpy(copy->data, launch->data, launch->data_bytes);
    return copy;
}

Command *command_retain(Command *command)
{
    if (command)
        __atomic_add_fetch(&command->references, 1, __ATOMIC_RELAXED);
    return command;
}

void command_release(Command *command)
{
    if (!command || __atomic_sub_fetch(&command->references, 1, __ATOMIC_ACQ_REL))
        return;
    for (size_t i = 0; i < command->steering.held_count; i++)
        command_release(((Command **)command->data)[i]);
    free(command);
}

void command_call(const Command *command, BarracudaStatus status)
{
    is_calling = true;
    command->as.function(command->data, status);
    is_calling = false;
}

bool command_is_calling(void)
{
    return is_calling;
}

uint32_t transfer_word(const Transfer *transfer)
{
    uint64_t mask = low_mask(8 * MAX(transfer->pattern_bytes, 1));
    return (uint32_t)((transfer->pattern & mask) * (UINT32_MAX / mask));
}

char *transfer_row(const TransferSide *side, size_t y, size_t z)
{
    return (side->host ? side->host : side->address) + y * side->row_pitch + z * side->slice_pitch;
}

/* Each step copies what is filled already, and so doubles it. */
static void fill_row(char *row, size_t size, uint32_t word)
{
    size_t filled = MIN(size, sizeof word);
    memcpy(row, &word, filled);
    for (; filled < size; filled *= 2)
        memcpy(row + filled, row, MIN(filled, size - filled));
}

void transfer_on_host(const Transfer *transfer)
{
    for (size_t z = 0; z < transfer->depth; z++) {
        for (size_t y = 0; y < transfer->height; y++) {
            char *to = transfer_row(&transfer->to, y, z);
            if (transfer->pattern_bytes == 1)
                memset(to, (uint8_t)transfer->pattern, transfer->width);
            else if (transfer->pattern_bytes)
                fill_row(to, transfer->width, transfer_word(transfer));
            else
                memmove(to, transfer_row(&transfer->from, y, z), transfer->width);
        }
    }
}

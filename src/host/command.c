/* command.c - starting programs, judging how they end, and naming temporary files. */
#include "host/command.h"
#include "base/file.h"
#include "host/leftovers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

const char *command_find_compiler(Arena *arena, const char *named)
{
    const char *choices[] = {named, getenv("BARRACUDA_CCBIN"), getenv("NVCC_CCBIN")};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        struct stat status;
        if (choices[i] && *choices[i])
            return !stat(choices[i], &status) && S_ISDIR(status.st_mode) ? path_join(arena, choices[i], "g++")
                                                                         : choices[i];
    }
    return "c++";
}

Command command_start(Host *host, const char *program)
{
    Command command = {.arena = host->arena};
    command_add(&command, program, NULL);
    return command;
}

void command_add(Command *command, ...)
{
    va_list words;
    va_start(words, command);
    for (const char *word; (word = va_arg(words, const char *));)
        VEC_PUSH(command->arena, &command->words, word);
    va_end(words);
}

void command_add_all(Command *command, TextVec words)
{
    for (uint32_t i = 0; i < words.count; i++)
        VEC_PUSH(command->arena, &command->words, words.items[i]);
}

void command_print(const Command *command)
{
    Buffer line = {.arena = command->arena};
    for (uint32_t i = 0; i < command->words.count; i++)
        buffer_printf(&line, strpbrk(command->words.items[i], " \t") ? " \"%s\"" : " %s", command->words.items[i]);
    fprintf(stderr, "#$%s\n", buffer_text(&line));
}

void command_launch(Host *host, Command *command)
{
    ASSERT(command->words.items);
    if (host->shows_commands)
        command_print(command);
    char **words = ARENA_ARRAY(host->arena, char *, command->words.count + 1);
    memcpy(words, command->words.items, command->words.count * sizeof *words);
    command->failure = leftovers_start(words, command->log, &command->process);
}

void command_abandon(Command *command)
{
    if (command->process)
        leftovers_wait(command->process, NULL);
    command->process = 0;
}

int command_wait(Host *host, Command *command)
{
    const char *program = command->words.items[0];
    int status = 0, failure = command->failure ? command->failure : leftovers_wait(command->process, &status);
    command->process = 0;
    if (failure)
        diag_error(host->diags, 0, "cannot run '%s': %s", program, strerror(failure));
    else if (WIFSIGNALED(status))
        diag_error(host->diags, 0, "'%s' was ended by signal %d (%s)", program, WTERMSIG(status),
                   strsignal(WTERMSIG(status)));
    else
        return WEXITSTATUS(status);
    if (failure && !strcmp(program, host->compiler))
        diag_note(host->diags, 0, "host code needs a C++ compiler: install g++, or name one with -ccbin");
    return -1;
}

int command_status(Host *host, Command *command)
{
    command_launch(host, command);
    return command_wait(host, command);
}

const char *command_messages(const Command *command)
{
    const char *text = command->log ? file_read(command->arena, command->log, NULL) : NULL;
    if (command->log)
        remove(command->log);
    return text ? text : "";
}

bool command_judge(Host *host, const Command *command, int status)
{
    /* It has usually said why, but nothing tells us whether it has. */
    if (status > 0)
        diag_error(host->diags, 0, "'%s' failed with status %d", command->words.items[0], status);
    return !status;
}

bool command_run(Host *host, Command *command)
{
    return command_judge(host, command, command_status(host, command));
}

static bool make_folder(Host *host)
{
    const char *parent = getenv("TMPDIR") && *getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    host->temporary_folder = leftovers_make_folder(arena_printf(host->arena, "%s/barracuda-XXXXXX", parent));
    if (!host->temporary_folder)
        diag_error(host->diags, 0, "cannot make a folder in '%s': %s", parent, strerror(errno));
    return host->temporary_folder != NULL;
}

const char *command_temporary(Host *host, const char *input, const char *suffix)
{
    if (!host->temporary_folder && !make_folder(host))
        return NULL;
    const char *stem = arena_printf(host->arena, "%s/%s", host->temporary_folder, path_stem(host->arena, input));
    const char *path = arena_printf(host->arena, "%s%s", stem, suffix);
    /* Inputs from different folders may share a name. */
    for (uint32_t i = 0; i < host->temporaries.count; i++)
        if (!strcmp(host->temporaries.items[i], path))
            path = arena_printf(host->arena, "%s.%u%s", stem, host->temporaries.count, suffix);
    VEC_PUSH(host->arena, &host->temporaries, path);
    return path;
}

bool command_publish(Host *host, const char *temporary, const char *output)
{
    Buffer contents = {0};
    struct stat made, written;
    contents.data = file_read(host->arena, temporary, &contents.size);
    if (!contents.data || stat(temporary, &made)) {
        diag_error(host->diags, 0, "cannot read '%s': %s", temporary, strerror(errno));
        return false;
    }
    if (!io_write(host->diags, output, &contents))
        return false;
    if (made.st_mode & S_IXUSR && !stat(output, &written) && S_ISREG(written.st_mode))
        chmod(output, made.st_mode & 0777);
    return true;
}

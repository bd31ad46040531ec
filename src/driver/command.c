#include "driver/command.h"
#include "base/file.h"
#include "driver/leftovers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>

const char *command_host_compiler(const Driver *driver)
{
    const char *choices[] = {driver->options.host_compiler, getenv("BARRACUDA_CCBIN"), getenv("NVCC_CCBIN")};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        struct stat status;
        if (choices[i] && *choices[i])
            return !stat(choices[i], &status) && S_ISDIR(status.st_mode) ? path_join(driver->arena, choices[i], "g++")
                                                                         : choices[i];
    }
    return "c++";
}

Command command_start(Driver *driver, const char *program)
{
    Command command = {.arena = driver->arena};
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

static void print_command(const Command *command)
{
    Buffer line = {.arena = command->arena};
    for (uint32_t i = 0; i < command->words.count; i++)
        buffer_printf(&line, strpbrk(command->words.items[i], " \t") ? " \"%s\"" : " %s", command->words.items[i]);
    fprintf(stderr, "#$%s\n", buffer_text(&line));
}

int command_status(Driver *driver, Command *command)
{
    ASSERT(command->words.items);
    if (driver->options.verbose)
        print_command(command);
    const char *program = command->words.items[0];
    char **words = ARENA_ARRAY(driver->arena, char *, command->words.count + 1);
    memcpy(words, command->words.items, command->words.count * sizeof *words);
    int status = 0, failure = leftovers_run(words, &status);
    if (failure)
        diag_error(driver->diags, 0, "cannot run '%s': %s", program, strerror(failure));
    else if (WIFSIGNALED(status))
        diag_error(driver->diags, 0, "'%s' was ended by signal %d (%s)", program, WTERMSIG(status),
                   strsignal(WTERMSIG(status)));
    else
        return WEXITSTATUS(status);
    if (failure && !strcmp(program, command_host_compiler(driver)))
        diag_note(driver->diags, 0, "host code needs a C++ compiler: install g++, or name one with -ccbin");
    return -1;
}

bool command_judge(Driver *driver, const Command *command, int status)
{
    /* It has usually said why, but nothing tells us whether it has. */
    if (status > 0)
        diag_error(driver->diags, 0, "'%s' failed with status %d", command->words.items[0], status);
    driver_end_stage(driver, "host compiler");
    return !status;
}

bool command_run(Driver *driver, Command *command)
{
    return command_judge(driver, command, command_status(driver, command));
}

static bool make_folder(Driver *driver)
{
    const Options *options = &driver->options;
    if (options->keep) {
        driver->temporary_folder = options->keep_folder ? options->keep_folder : ".";
        return true;
    }
    const char *parent = getenv("TMPDIR") && *getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    driver->temporary_folder = leftovers_make_folder(arena_printf(driver->arena, "%s/barracuda-XXXXXX", parent));
    if (!driver->temporary_folder)
        diag_error(driver->diags, 0, "cannot make a folder in '%s': %s", parent, strerror(errno));
    return driver->temporary_folder != NULL;
}

const char *command_temporary(Driver *driver, const char *input, const char *suffix)
{
    if (!driver->temporary_folder && !make_folder(driver))
        return NULL;
    const char *stem = arena_printf(driver->arena, "%s/%s", driver->temporary_folder, path_stem(driver->arena, input));
    const char *path = arena_printf(driver->arena, "%s%s", stem, suffix);
    /* Inputs from different folders may share a name. */
    for (uint32_t i = 0; i < driver->temporaries.count; i++)
        if (!strcmp(driver->temporaries.items[i], path))
            path = arena_printf(driver->arena, "%s.%u%s", stem, driver->temporaries.count, suffix);
    VEC_PUSH(driver->arena, &driver->temporaries, path);
    return path;
}

bool command_publish(Driver *driver, const char *temporary, const char *output)
{
    Buffer contents = {0};
    struct stat made, written;
    contents.data = file_read(driver->arena, temporary, &contents.size);
    if (!contents.data || stat(temporary, &made)) {
        diag_error(driver->diags, 0, "cannot read '%s': %s", temporary, strerror(errno));
        return false;
    }
    if (!driver_write(driver, output, &contents))
        return false;
    if (made.st_mode & S_IXUSR && !stat(output, &written) && S_ISREG(written.st_mode))
        chmod(output, made.st_mode & 0777);
    return true;
}

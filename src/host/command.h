/* command.h - running other programs, and the files that pass between the steps of a build. */
#ifndef BARRACUDA_HOST_COMMAND_H
#define BARRACUDA_HOST_COMMAND_H
#include "host/host.h"

#include <sys/types.h>

typedef struct {
    Arena *arena;
    TextVec words;
    const char *log; /* if set, the file that takes its messages */
    pid_t process;
    int failure; /* why it could not start, or 0 */
} Command;

/* The host compiler: `named` by -ccbin, else $BARRACUDA_CCBIN or $NVCC_CCBIN, else c++. */
const char *command_find_compiler(Arena *arena, const char *named);
Command command_start(Host *host, const char *program);
/* The words end with NULL. */
void command_add(Command *command, ...);
void command_add_all(Command *command, TextVec words);
void command_print(const Command *command);

/* Lets it run beside us. It must be waited for. */
void command_launch(Host *host, Command *command);
/* Returns the exit status. Failing to start, or ending by a signal, is reported here and gives -1. */
int command_wait(Host *host, Command *command);
/* Waits, with no interest in the outcome. */
void command_abandon(Command *command);
/* Launches and waits. */
int command_status(Host *host, Command *command);
/* What it wrote to its log, which then goes; "" if it has none. */
const char *command_messages(const Command *command);
/* Returns whether that status is success. A failure counts as an error, which the command itself has explained. */
bool command_judge(Host *host, const Command *command, int status);
/* Launches, waits and judges. */
bool command_run(Host *host, Command *command);

/* A new path, named after `input`, that is removed at the end unless --keep is given. NULL after an error. */
const char *command_temporary(Host *host, const char *input, const char *suffix);
/* Puts a finished temporary file in its place, all at once. */
bool command_publish(Host *host, const char *temporary, const char *output);
#endif

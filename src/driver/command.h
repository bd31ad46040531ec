/* command.h - running the host compiler, and the files that pass between the steps of a build. */
#ifndef BARRACUDA_DRIVER_COMMAND_H
#define BARRACUDA_DRIVER_COMMAND_H
#include "driver/driver.h"

typedef struct {
    Arena *arena;
    TextVec words;
} Command;

/* The host compiler: -ccbin, else $BARRACUDA_CCBIN or $NVCC_CCBIN, else c++. */
const char *command_host_compiler(const Driver *driver);
Command command_start(Driver *driver, const char *program);
/* The words end with NULL. */
void command_add(Command *command, ...);
void command_add_all(Command *command, TextVec words);
/* Returns the exit status. Failing to start, or ending by a signal, is reported here and gives -1. */
int command_status(Driver *driver, Command *command);
/* Returns whether it succeeded. A failure counts as an error, which the command itself has explained. */
bool command_run(Driver *driver, Command *command);
/* The second half of command_run, for a caller that needs the status too. */
bool command_judge(Driver *driver, const Command *command, int status);

/* A new path, named after `input`, that is removed at the end unless --keep is given. NULL after an error. */
const char *command_temporary(Driver *driver, const char *input, const char *suffix);
/* Puts a finished temporary file in its place, all at once. */
bool command_publish(Driver *driver, const char *temporary, const char *output);
#endif

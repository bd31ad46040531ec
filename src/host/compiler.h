/* compiler.h - the host compiler's command lines. */
#ifndef BARRACUDA_HOST_COMPILER_H
#define BARRACUDA_HOST_COMPILER_H
#include "host/command.h"

/* The compiler, with the flags that say what code to make of preprocessed text. */
Command host_compile_command(Host *host, Language language);
/* The same, with the macros and the folders of headers too. It names no input, and forces no header. */
Command host_preprocessor_command(Host *host, Language language);
/* Sends the messages to a log, in colour if ours are, so that they can be looked at before they are shown. */
void host_keep_messages(Host *host, Command *command, const char *input);

typedef enum { PHASE_TO_TEXT, PHASE_TO_RULE, PHASE_TO_OBJECT } HostPhase;

/* One run of the compiler on a source file. Start one with the first four fields. */
typedef struct {
    const char *input;
    Language language;
    HostPhase phase;
    TextVec dependency_flags; /* -MD and its kin; for PHASE_TO_RULE, with -M or -MM */
    const char *output;
    bool is_quiet;
    bool wraps_lambdas; /* even without --extended-lambda */
    Command command;
} Translation;

/* After it succeeds, either host_finish or command_abandon must follow. */
bool host_begin(Host *host, Translation *translation);
/* Returns the path of the output. */
const char *host_finish(Host *host, Translation *translation);
const char *host_translate(Host *host, Translation translation);

/* Returns the path of a temporary object. */
const char *host_assemble(Host *host, const char *input, const Buffer *assembly);
#endif

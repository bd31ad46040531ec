#include "tests/generated/random/steps.h"
#include "base/file.h"
#include "base/vec.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMPILE_SECONDS = 20, RUN_SECONDS = 5, NOT_STARTED = 127 };

typedef VEC(char *) Words;

const char *variable_or(const char *name, const char *fallback)
{
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

const char *files_path(Files files, const char *extension)
{
    return arena_printf(files.arena, "%s.%s", files.stem, extension);
}

static void add_word(Files files, Words *words, const char *word)
{
    VEC_PUSH(files.arena, words, arena_text(files.arena, word, strlen(word)));
}

static void add_words(Files files, Words *words, const char *text)
{
    while (*(text += strspn(text, " "))) {
        VEC_PUSH(files.arena, words, arena_text(files.arena, text, strcspn(text, " ")));
        text += strcspn(text, " ");
    }
}

static const char *built(Files files, const char *path)
{
    return arena_printf(files.arena, "%s/%s", variable_or("BUILD", "build"), path);
}

static void redirect(int stream, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0 || dup2(file, stream) < 0)
        _exit(NOT_STARTED);
}

/* The limit is on processor time, so that a busy machine does not look like an endless loop. A signal gives -1. */
static int run(Files files, Words words, rlim_t seconds, const char *output)
{
    const char *log = files_path(files, "log");
    VEC_PUSH(files.arena, &words, NULL);
    pid_t child = fork();
    if (child == 0) {
        redirect(STDERR_FILENO, log);
        redirect(STDOUT_FILENO, output ? output : "/dev/null");
        setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        execvp(words.items[0], words.items);
        _exit(NOT_STARTED);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || (WIFEXITED(status) && WEXITSTATUS(status) == NOT_STARTED)) {
        fprintf(stderr, "cannot run %s\n", words.items[0]);
        exit(2);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void step_write_source(Files files, const char *text)
{
    if (!file_write(files.arena, files_path(files, "cu"), text, strlen(text))) {
        perror(files_path(files, "cu"));
        exit(2);
    }
}

Outcome step_reference(Files files, const char *compiler)
{
    Words build = {0}, program = {0};
    add_words(files, &build, compiler);
    add_words(files, &build,
              "-w -ffp-contract=off -fno-strict-aliasing -fno-builtin -include tests/generated/random/host/cuda.h");
    add_words(files, &build, "-x c");
    add_word(files, &build, files_path(files, "cu"));
    add_words(files, &build, "-x none");
    add_word(files, &build, built(files, "obj/tests/generated/random/host/main.o"));
    add_words(files, &build, "-lm -o");
    add_word(files, &build, files_path(files, "host"));
    add_word(files, &program, files_path(files, "host"));
    add_word(files, &program, files_path(files, "cu"));
    if (run(files, build, COMPILE_SECONDS, NULL) || run(files, program, RUN_SECONDS, files_path(files, "expected")))
        return NO_REFERENCE;
    return PASSED;
}

Outcome step_compile(Files files, const char *flags)
{
    Words command = {0};
    if (getenv("COMPILER")) {
        add_words(files, &command, variable_or("COMPILER", ""));
    } else {
        add_word(files, &command, built(files, "bin/barracuda"));
        add_words(files, &command, "--amdgpu-bin --verify");
    }
    add_words(files, &command, flags);
    add_word(files, &command, files_path(files, "cu"));
    add_word(files, &command, "-o");
    add_word(files, &command, files_path(files, "hsaco"));
    int status = run(files, command, COMPILE_SECONDS, NULL);
    return status == 0 ? PASSED : status == 1 ? REFUSED : CRASHED;
}

Outcome step_compare(Files files)
{
    Words command = {0};
    add_word(files, &command, built(files, "tests/programs/cases/run_case"));
    add_word(files, &command, files_path(files, "cu"));
    add_word(files, &command, files_path(files, "hsaco"));
    return run(files, command, RUN_SECONDS, NULL) ? WRONG : PASSED;
}

void step_clean(Files files, bool keeps_case)
{
    static const char *const extensions[] = {"cu", "expected", "host", "hsaco", "log"};
    for (size_t index = keeps_case ? 2 : 0; index < COUNT_OF(extensions); index++)
        remove(files_path(files, extensions[index]));
}

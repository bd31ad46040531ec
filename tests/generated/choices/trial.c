/* Writes choices into a program, and reads what it prints or what its compiler says. */
#include "tests/generated/choices/trial.h"
#include "base/buffer.h"
#include "base/file.h"
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SECONDS = 120 };

/* Those that begin a choice go outside its namespace. */
static const char *after_includes(const char *text)
{
    while (strncmp(text, "#include", strlen("#include")) == 0)
        text += strcspn(text, "\n") + 1;
    return text;
}

const char *trial_source(Arena *arena, const Choice *choices, uint32_t count)
{
    Buffer source = {.arena = arena};
    buffer_puts(&source, "#include \"prelude.cuh\"\n#define EACH_CHOICE(X)");
    for (uint32_t i = 0; i < count; i++)
        buffer_printf(&source, " X(%s)", choices[i].name);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = choices[i].name, *text = choices[i].text, *rest = after_includes(text);
        buffer_printf(&source, "\n%.*s#line 1 \"%s\"\n", (int)(rest - text), text, name);
        buffer_printf(&source, "namespace %s { struct Here {}; %s }", name, rest);
    }
    buffer_puts(&source, "\n#include \"main.cuh\"\n");
    return buffer_text(&source);
}

/* Returns whether it built and ran. The limit is on processor time, so a busy machine does not look like a hang. */
static bool build_and_run(Trial trial, const char *source, char **output)
{
    const char *path = path_join(trial.arena, trial.folder, "batch.cu");
    const char *log = path_join(trial.arena, trial.folder, "batch.log");
    if (!file_write(trial.arena, path, source, strlen(source))) {
        perror(path);
        exit(2);
    }
    setenv("source", path, 1);
    setenv("program", path_join(trial.arena, trial.folder, "batch"), 1);
    setenv("log", log, 1);
    const char *command =
        arena_printf(trial.arena, "ulimit -t %d; { %s; } >\"$log\" 2>&1", MOST_SECONDS, trial.command);
    bool has_run = system(command) == 0; /* NOLINT(cert-env33-c): the command is the user's, and needs a shell */
    *output = file_read(trial.arena, log, NULL);
    return has_run;
}

/* Each line is "host INDEX ANSWER" or "device INDEX ANSWER". */
static void read_answers(char *output, Answer *answers, uint32_t count)
{
    for (char *line = strtok(output, "\n"); line; line = strtok(NULL, "\n")) {
        char *rest = line + strcspn(line, " ");
        unsigned long index = strtoul(rest, &rest, 10);
        if (index < count && *rest == ' ')
            *(line[0] == 'h' ? &answers[index].host : &answers[index].device) = rest + 1;
    }
}

/* Blames each choice at which there is an error; failing that, the first that a message mentions. */
static bool read_refusals(Arena *arena, const char *output, const Choice *choices, Answer *answers, uint32_t count)
{
    const char *first_error = strstr(output, "error"), *first_mention = NULL;
    Answer *mentioned = NULL;
    bool has_blamed = false;
    for (uint32_t i = 0; first_error && i < count; i++) {
        const char *place = arena_printf(arena, "%s:", choices[i].name);
        for (const char *at = strstr(output, place); at && !answers[i].refusal; at = strstr(at + 1, place)) {
            const char *line = arena_text(arena, at, strcspn(at, "\n")), *error = strstr(line, " error: ");
            answers[i].refusal = error ? error + 1 : NULL;
            has_blamed |= error != NULL;
            if (!first_mention || at < first_mention)
                first_mention = at, mentioned = &answers[i];
        }
    }
    if (!has_blamed && mentioned)
        mentioned->refusal = arena_text(arena, first_error, strcspn(first_error, "\n"));
    return mentioned != NULL;
}

static void run_into(Trial trial, const Choice *choices, Answer *answers, uint32_t count);

static void run_unrefused(Trial trial, const Choice *choices, Answer *answers, uint32_t count)
{
    Choice *rest = ARENA_ARRAY(trial.arena, Choice, count);
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!answers[i].refusal)
            rest[left++] = choices[i];
    const Answer *next = trial_run(trial, rest, left);
    for (uint32_t i = 0; i < count; i++)
        if (!answers[i].refusal)
            answers[i] = *next++;
}

static void run_into(Trial trial, const Choice *choices, Answer *answers, uint32_t count)
{
    char *output;
    if (build_and_run(trial, trial_source(trial.arena, choices, count), &output)) {
        read_answers(output, answers, count);
    } else if (read_refusals(trial.arena, output, choices, answers, count)) {
        run_unrefused(trial, choices, answers, count);
    } else if (count == 1) {
        answers[0].refusal = arena_printf(trial.arena, "it failed: %.*s", (int)strcspn(output, "\n"), output);
    } else {
        /* A crash names no choice, so halves are tried. */
        run_into(trial, choices, answers, count / 2);
        run_into(trial, choices + count / 2, answers + count / 2, count - count / 2);
    }
}

Answer *trial_run(Trial trial, const Choice *choices, uint32_t count)
{
    Answer *answers = ARENA_ARRAY(trial.arena, Answer, count + 1);
    if (count)
        run_into(trial, choices, answers, count);
    return answers;
}

/* survey.c - asking the host compiler's preprocessor about itself. */
#include "host/survey.h"

#include "base/file.h"
#include "host/compiler.h"

#include <ctype.h>
#include <stdlib.h>

#define KNOWS "__barracuda_knows"

static const char *const question_operators[] = {
    "__has_builtin",   "__has_attribute",         "__has_cpp_attribute", "__has_c_attribute",
    "__has_feature",   "__has_extension",         "__has_warning",       "__has_declspec_attribute",
    "__is_identifier", "__has_constexpr_builtin", "__building_module"};

typedef struct {
    const char *output, *messages; /* NULL if it failed */
} Reply;

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static Reply preprocess_probe(Host *host, const Buffer *probe, const char *flag)
{
    const char *input = command_temporary(host, "barracuda-survey", ".cpp"),
               *output = command_temporary(host, "barracuda-survey", ".i");
    const char *messages = command_temporary(host, "barracuda-survey", ".log");
    if (!input || !io_write(host->diags, input, probe))
        return (Reply){0};
    /* The messages must be in English to be understood. */
    Command command = command_start(host, "/bin/sh");
    command_add(&command, "-c", "LC_ALL=C exec \"$@\" 2>\"$0\"", messages, NULL);
    command_add_all(&command, host_preprocessor_command(host, LANGUAGE_CUDA).words);
    command_add(&command, "-w", "-v", "-E", flag, input, "-o", output, NULL);
    HeldDiags unshown = {0}, *before = diag_hold(host->diags, &unshown);
    int status = command_status(host, &command);
    diag_hold(host->diags, before);
    if (status)
        return (Reply){0};
    return (Reply){file_read_text(host->arena, output, NULL), file_read_text(host->arena, messages, NULL)};
}

/* Reads the indented lines after `heading`. */
static TextVec listed_folders(Arena *arena, const char *messages, const char *heading)
{
    TextVec folders = {0};
    const char *list = strstr(messages, heading);
    for (const char *line = list ? next_line(list) : ""; *line == ' '; line = next_line(line))
        VEC_PUSH(arena, &folders, arena_text(arena, line + 1, strcspn(line + 1, "\n")));
    return folders;
}

/* The compiler lists a folder once, by the first of its names, and builds name ours through the toolkit's link. */
static bool is_own_folder(Host *host, const char *folder)
{
    uint64_t header = file_identity(path_join(host->arena, folder, "cuda_runtime.h"));
    return header && header == file_identity(path_join(host->arena, host->headers, "cuda_runtime.h"));
}

static void read_folders(Host *host, HostSurvey *survey, const char *messages)
{
    Arena *arena = host->arena;
    const char *own = host->headers;
    TextVec all = listed_folders(arena, messages, "#include <...> search"), *part = &survey->include_folders;
    for (uint32_t i = 0; i < all.count; i++) {
        if (is_own_folder(host, all.items[i]))
            part = &survey->system_folders;
        else if (strcmp(all.items[i], path_join(arena, own, CCCL_SMALL_FOLDER)) != 0)
            VEC_PUSH(arena, part, all.items[i]);
    }
    survey->quote_folders = listed_folders(arena, messages, "#include \"...\" search");
}

static long number_after(const char *text, const char *start)
{
    const char *found = strstr(text, start);
    return found ? strtol(found + strlen(start), NULL, 10) : 0;
}

HostSurvey *survey_host(Host *host)
{
    Arena *arena = host->arena;
    Buffer probe = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(question_operators); i++)
        buffer_printf(&probe, "#ifdef %s\n#define " KNOWS "%s 1\n#endif\n", question_operators[i],
                      question_operators[i]);
    Reply reply = preprocess_probe(host, &probe, "-dM");
    if (!reply.output || !reply.messages)
        return NULL;
    HostSurvey *survey = ARENA_NEW(arena, HostSurvey);
    survey->macros = reply.output;
    survey->standard_date = number_after(reply.output, "#define __cplusplus ");
    survey->gnu_version = number_after(reply.output, "#define __GNUC__ ");
    for (size_t i = 0; i < COUNT_OF(question_operators); i++)
        if (strstr(reply.output, arena_printf(arena, KNOWS "%s ", question_operators[i])))
            VEC_PUSH(arena, &survey->question_operators, question_operators[i]);
    read_folders(host, survey, reply.messages);
    return survey;
}

/* A header that asks one question often asks a hundred, and each run costs milliseconds. So all the words that look
 * like operands there, as `x` does in `#if MY_HAS_BUILTIN(x)`, are asked about together, and so are
 * the same with `__` before them, which such macros often paste on. */
static void add_likely_operands(Arena *arena, TextVec *operands, const SourceFile *file)
{
    static const char letters[] = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    for (const char *open = file->text; (open = strchr(open, '(')); open++) {
        size_t length = strspn(open + 1, letters);
        if (open[length + 1] != ')' || !length || isdigit((unsigned char)open[1]))
            continue;
        VEC_PUSH(arena, operands, arena_printf(arena, "__%.*s", (int)length, open + 1));
        /* Shorter words may be operators, which cannot be asked about. */
        if (length > strlen("xor_eq"))
            VEC_PUSH(arena, operands, arena_text(arena, open + 1, length));
    }
}

static void **answer_slot(Arena *arena, HostSurvey *survey, const char *asker, const char *operand)
{
    return map_slot(arena, &survey->answers, hash_text(hash_text(0, asker), operand));
}

static void ask(Host *host, HostSurvey *survey, const char *asker, TextVec operands)
{
    Arena *arena = host->arena;
    Buffer probe = {.arena = arena};
    buffer_printf(&probe, "0 %s(%s)\n", asker, operands.items[0]);
    for (uint32_t i = 1; i < operands.count; i++)
        buffer_printf(&probe, "#ifndef %s\n%u %s(%s)\n#endif\n", operands.items[i], i, asker, operands.items[i]);
    const char *line = preprocess_probe(host, &probe, "-P").output;
    for (; line && *line; line = next_line(line)) {
        char *value;
        unsigned long index = strtoul(line, &value, 10);
        if (isdigit((unsigned char)*line) && index < operands.count)
            *answer_slot(arena, survey, asker, operands.items[index]) = value;
    }
}

bool survey_answer(Host *host, HostSurvey *survey, const PpQuestion *question, uint32_t *answer)
{
    Arena *arena = host->arena;
    if (!*answer_slot(arena, survey, question->asker, question->operand)) {
        TextVec operands = {0};
        VEC_PUSH(arena, &operands, question->operand);
        if (question->operand[0] != '"')
            add_likely_operands(arena, &operands, question->file);
        ask(host, survey, question->asker, operands);
    }
    const char *text = *answer_slot(arena, survey, question->asker, question->operand);
    if (text)
        *answer = (uint32_t)strtoul(text, NULL, 10);
    return text != NULL;
}

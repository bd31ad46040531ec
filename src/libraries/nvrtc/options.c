/* options.c - reads NVRTC's options by the table in options.def. Most are respelt and left to the command's reader. */
#include "libraries/nvrtc/options.h"

#include <stdlib.h>

const int rtc_architectures[RTC_ARCHITECTURE_COUNT] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

typedef struct {
    Arena *arena;
    Diags *diags;
    const char *word;
    TextVec passed; /* for the command's reader */
    Options own;    /* what that cannot be told */
} Reader;

typedef struct Option Option;
struct Option {
    const char *name, *long_name;
    enum { NO_VALUE, VALUE } takes;
    void (*handle)(Reader *reader, const Option *option, const char *value);
};

static void pass_on(Reader *reader, const Option *option, const char *value)
{
    VEC_PUSH(reader->arena, &reader->passed,
             arena_printf(reader->arena, "-%s%s%s", option->name, value ? "=" : "", value ? value : ""));
}

static void pass_architecture(Reader *reader, const Option *option, const char *value)
{
    const char *underscore = strchr(value, '_');
    if (strncmp(value, "gfx", 3) != 0 && (!underscore || strtol(underscore + 1, NULL, 10) < rtc_architectures[0]))
        diag_error(reader->diags, 0, "-arch takes sm_50, compute_50 or a later one, or an AMD processor, not '%s'",
                   value);
    else
        pass_on(reader, option, value);
}

/* The command would hand an unknown kind to the host compiler. */
static void pass_warning_kind(Reader *reader, const Option *option, const char *value)
{
    if (strstr(value, "all-warnings"))
        pass_on(reader, option, "all-warnings");
    else if (strstr(value, "reorder") || strstr(value, "deprecated-declarations"))
        diag_note(reader->diags, 0, "%s has no effect here", reader->word);
    else
        diag_error(reader->diags, 0, "--warning-as-error takes all-warnings, not '%s'", value);
}

static void add_macro(Reader *reader, const Option *option, const char *value)
{
    VEC_PUSH(reader->arena, &reader->own.macros, arena_printf(reader->arena, "-%s%s", option->name, value));
}

static void add_folder(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    VEC_PUSH(reader->arena, &reader->own.include_folders, value);
}

static void add_forced_include(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    VEC_PUSH(reader->arena, &reader->own.forced_includes, value);
}

static void default_to_device(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    reader->own.defaults_to_device = true;
}

static void ignore_source_folder(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    reader->own.ignores_source_folder = true;
}

static void check_only(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    reader->own.action = ACTION_SEMA;
}

static void announce_int128(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    VEC_PUSH(reader->arena, &reader->own.macros, "-D__CUDACC_RTC_INT128__");
}

static void note_no_effect(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    diag_note(reader->diags, 0, "%s has no effect here", reader->word);
}

/* What these ask for when true is always so. */
static void check_truth(Reader *reader, const Option *option, const char *value)
{
    if (!strcmp(value, "false"))
        note_no_effect(reader, option, value);
    else if (strcmp(value, "true") != 0)
        diag_error(reader->diags, 0, "--%s takes true or false, not '%s'", option->name, value);
}

static void refuse(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    diag_error(reader->diags, 0, "barracuda does not provide NVRTC's %s", reader->word);
}

static const Option table[] = {
#define OPTION(name, long_name, takes, handle) {(name), (long_name), (takes), (handle)},
#include "libraries/nvrtc/options.def"
};

static bool is_spelt(const char *name, const char *text, size_t length)
{
    return name && strlen(name) == length && !strncmp(name, text, length);
}

/* Sets `*value` to what follows the name, or to NULL. */
static const Option *find_option(const char *word, const char **value)
{
    if (word[0] != '-')
        return NULL;
    const char *text = word + (word[1] == '-' ? 2 : 1);
    size_t length = strcspn(text, "= ");
    *value = text[length] ? text + length + 1 + strspn(text + length + 1, " ") : NULL;
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (is_spelt(option->name, text, length) || is_spelt(option->long_name, text, length))
            return option;
    *value = word + 2;
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (option->takes == VALUE && is_spelt(option->name, word + 1, 1))
            return option;
    return NULL;
}

/* Returns whether `next`, which may be NULL, was taken as its value. */
static bool read_option(Reader *reader, const char *word, const char *next)
{
    const char *value;
    reader->word = word + strspn(word, " ");
    if (!*reader->word)
        return false;
    const Option *option = find_option(reader->word, &value);
    if (!option) {
        diag_error(reader->diags, 0, "unknown option '%s'", word);
        return false;
    }
    bool takes_next = option->takes == VALUE && !value && next;
    if (takes_next)
        value = next;
    if (option->takes == VALUE && !(value && *value))
        diag_error(reader->diags, 0, "%s needs a value", word);
    else if (option->takes == NO_VALUE && value && *value)
        diag_error(reader->diags, 0, "-%s takes no value", option->name);
    else
        option->handle(reader, option, option->takes == VALUE ? value : NULL);
    return takes_next;
}

/* NVRTC stands beside no host compiler, and headers such as CCCL's tell it from nvcc by the lack of these. */
static void hide_host_macros(Reader *reader)
{
    static const char *const flags[] = {"-U__NVCC__", "-U__GNUC__", "-U__GNUG__",   "-U__linux__",  "-U__unix__",
                                        "-Ulinux",    "-Uunix",     "-U__x86_64__", "-U__aarch64__"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        VEC_PUSH(reader->arena, &reader->own.macros, flags[i]);
}

bool rtc_read_options(Driver *driver, const char *const *words, int count)
{
    Reader reader = {driver->arena, driver->diags, .own.action = ACTION_CODE_OBJECT};
    hide_host_macros(&reader);
    for (int i = 0; i < count; i++)
        i += read_option(&reader, words[i], i + 1 < count ? words[i + 1] : NULL);
    Options *options = &driver->options;
    if (!options_parse_embedded(options, driver->arena, driver->diags, reader.passed))
        return false;
    options->action = reader.own.action;
    options->macros = driver->host->macros = reader.own.macros;
    options->include_folders = reader.own.include_folders;
    options->forced_includes = reader.own.forced_includes;
    options->defaults_to_device = reader.own.defaults_to_device;
    options->ignores_source_folder = reader.own.ignores_source_folder;
    driver->diags->warnings = options->warnings;
    return true;
}

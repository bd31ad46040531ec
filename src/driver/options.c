/* options.c - reads the command line by the table in options.def. Each row names one of the handlers here. */
#include "driver/options.h"
#include "back/amdgpu.h"
#include "base/file.h"
#include "driver/workers.h"
#include "target/isa/topology.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { DEEPEST_OPTIONS_FILE = 16 };

typedef struct {
    Options *options;
    Arena *arena;
    Diags *diags;
    const char *spelling; /* of the option being read */
    uint32_t file_depth;
    TextVec unknown;
} Reader;

typedef struct Option Option;
struct Option {
    const char *name, *long_name, *value;
    void (*handle)(Reader *reader, const Option *option, const char *value);
    size_t detail;
    const char *help;
};

#define FIELD(name) offsetof(Options, name)
#define FIELD_OF(Type, reader, option) ((Type *)(void *)((char *)(reader)->options + (option)->detail))

static void read_arguments(Reader *reader, TextVec arguments);

static void reject(Reader *reader, const char *value, const char *expected)
{
    diag_error(reader->diags, 0, "%s takes %s, not '%s'", reader->spelling, expected, value);
}

/* Splits at any of `separators` outside quotes and parentheses. A backslash protects the next character. */
static TextVec split(Arena *arena, const char *text, const char *separators, bool keeps_quotes)
{
    TextVec words = {0};
    while (*(text += strspn(text, separators))) {
        Buffer word = {.arena = arena};
        int depth = 0;
        for (char quote = 0; *text && (quote || depth > 0 || !strchr(separators, *text)); text++) {
            bool is_quote = quote ? *text == quote : *text == '"' || *text == '\'';
            if (is_quote)
                quote = (char)(quote ? 0 : *text);
            else if (*text == '\\' && text[1] && (!keeps_quotes || strchr(",\"", text[1])))
                text++;
            else if (!quote)
                depth += (*text == '(') - (*text == ')');
            if (!is_quote || keeps_quotes)
                buffer_putc(&word, *text);
        }
        VEC_PUSH(arena, &words, buffer_text(&word));
    }
    return words;
}

static void ignore(Reader *reader, const Option *option, const char *value)
{
    (void)reader, (void)option, (void)value;
}

static void enable(Reader *reader, const Option *option, const char *value)
{
    (void)value;
    *FIELD_OF(bool, reader, option) = true;
}

static void set_truth(Reader *reader, const Option *option, const char *value)
{
    if (strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
        reject(reader, value, "true or false");
    *FIELD_OF(bool, reader, option) = value[0] == 't';
}

static void set_text(Reader *reader, const Option *option, const char *value)
{
    *FIELD_OF(const char *, reader, option) = value;
}

static void add_text(Reader *reader, const Option *option, const char *value)
{
    VEC_PUSH(reader->arena, FIELD_OF(TextVec, reader, option), value);
}

static void add_list(Reader *reader, const Option *option, const char *value)
{
    TextVec items = split(reader->arena, value, ",", true);
    for (uint32_t i = 0; i < items.count; i++)
        add_text(reader, option, items.items[i]);
}

static void choose_action(Reader *reader, Action action)
{
    Action *chosen = &reader->options->action;
    bool stops_compile = action == ACTION_PREPROCESS || action == ACTION_DEPENDENCIES;
    bool is_stopped =
        *chosen == ACTION_PREPROCESS || *chosen == ACTION_DEPENDENCIES || reader->options->module_extension;
    if (*chosen == ACTION_LINK || action == ACTION_HELP || action == ACTION_VERSION ||
        (stops_compile && *chosen == ACTION_OBJECT))
        *chosen = action;
    else if (*chosen != action && *chosen > ACTION_VERSION && !(is_stopped && action == ACTION_OBJECT))
        diag_error(reader->diags, 0, "%s asks for another kind of output than an earlier option", reader->spelling);
}

static void set_action(Reader *reader, const Option *option, const char *value)
{
    (void)value;
    choose_action(reader, (Action)option->detail);
}

/* nvcc allows -c and -dc beside these. */
static void ask_for_module(Reader *reader, const Option *option, const char *value)
{
    (void)value;
    if (reader->options->action == ACTION_OBJECT)
        reader->options->action = ACTION_LINK;
    choose_action(reader, ACTION_CODE_OBJECT);
    reader->options->module_extension = option->name;
}

static void add_lone_passes(Reader *reader, const Option *option, const char *value)
{
    choose_action(reader, ACTION_IR);
    add_list(reader, option, value);
    if (!reader->options->lone_passes.count)
        reject(reader, value, "the name of a pass");
}

static void compile_relocatable(Reader *reader, const Option *option, const char *value)
{
    (void)value;
    choose_action(reader, ACTION_OBJECT);
    reader->options->is_relocatable = option->detail;
}

static void add_dependency_flag(Reader *reader, const Option *option, const char *value)
{
    VEC_PUSH(reader->arena, &reader->options->dependency_flags, arena_printf(reader->arena, "-%s", option->name));
    if (value)
        VEC_PUSH(reader->arena, &reader->options->dependency_flags, value);
}

static void list_dependencies(Reader *reader, const Option *option, const char *value)
{
    choose_action(reader, ACTION_DEPENDENCIES);
    add_dependency_flag(reader, option, value);
}

/* The place of a value among choices such as "a|b|c", or -1. */
static int place_among(const char *value, const char *choices)
{
    size_t length = strlen(value);
    int place = 0;
    for (const char *c = choices; *c; c += strcspn(c, "|"), c += *c == '|', place++)
        if (strcspn(c, "|") == length && !strncmp(c, value, length))
            return place;
    return -1;
}

static bool is_one_of(const char *value, const char *choices)
{
    return place_among(value, choices) >= 0;
}

/* For an option whose row lists its values. */
static const char *checked_choice(Reader *reader, const Option *option, const char *value)
{
    if (!is_one_of(value, option->value))
        reject(reader, value, option->value);
    return value;
}

static int choice_index(Reader *reader, const Option *option, const char *value)
{
    int place = place_among(checked_choice(reader, option, value), option->value);
    return MAX(place, 0);
}

static void set_language(Reader *reader, const Option *option, const char *value)
{
    static const Language languages[] = {LANGUAGE_CUDA, LANGUAGE_CXX, LANGUAGE_C, LANGUAGE_IR};
    reader->options->language = languages[choice_index(reader, option, value)];
}

static void set_runtime(Reader *reader, const Option *option, const char *value)
{
    static const RuntimeLinkage linkages[] = {RUNTIME_STATIC, RUNTIME_SHARED, RUNTIME_NONE};
    reader->options->link.runtime = linkages[choice_index(reader, option, value)];
}

static void set_default_stream(Reader *reader, const Option *option, const char *value)
{
    reader->options->per_thread_stream = strcmp(value, "null") != 0 && checked_choice(reader, option, value)[0] == 'p';
}

static void check_machine(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    if (strcmp(value, "64") != 0)
        reject(reader, value, "64");
}

static void set_standard(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    if (is_one_of(value, "c++11|c++14|c++17|c++20"))
        reader->options->standard = (uint32_t)strtoul(value + 3, NULL, 10);
    else
        reject(reader, value, "c++11, c++14, c++17 or c++20");
}

static void set_optimisation(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    if (!is_one_of(value, "0|1|2|3|4|5|s|g|fast"))
        reject(reader, value, "a level from 0 to 3");
    reader->options->optimise = value[0] != '0';
    reader->options->host_optimisation = arena_printf(reader->arena, "-O%s", value);
}

static void use_fast_math(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    reader->options->fast_math = reader->options->flush_denormals = reader->options->contract = true;
}

static void set_max_vgprs(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    char *end;
    unsigned long count = strtoul(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end || (count && count < AMDGPU_LEAST_VGPRS) || count > MAX_VGPRS)
        reject(reader, value, arena_printf(reader->arena, "a number from %d to %d", AMDGPU_LEAST_VGPRS, MAX_VGPRS));
    reader->options->max_vgprs = (uint32_t)count;
}

static void set_threads(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    char *end;
    unsigned long count = strtoul(value, &end, 10);
    if (!isdigit((unsigned char)*value) || *end)
        reject(reader, value, "a number");
    reader->options->threads = (uint32_t)MIN(count, MOST_WORKERS);
}

static void add_processor(Reader *reader, const char *name)
{
    const Processor *processor = processor_named(name);
    if (!processor) {
        Buffer known = {.arena = reader->arena};
        for (size_t i = 0; processor_at(i); i++)
            buffer_printf(&known, "%s%s", i ? ", " : "", processor_at(i)->name);
        diag_error(reader->diags, 0, "unknown processor '%s'; the choices are %s", name, buffer_text(&known));
        return;
    }
    for (uint32_t i = 0; i < reader->options->processors.count; i++)
        if (reader->options->processors.items[i] == processor)
            return;
    VEC_PUSH(reader->arena, &reader->options->processors, processor);
}

static void add_installed_processors(Reader *reader)
{
    Topology topology = topology_read(TOPOLOGY_FOLDER);
    for (unsigned i = 0; i < topology.count; i++)
        add_processor(reader, topology.gpus[i].processor->name);
    if (!topology.count)
        add_processor(reader, "gfx1100");
}

static void add_processors(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    TextVec names = split(reader->arena, value, ",; ", false);
    for (uint32_t i = 0; i < names.count; i++)
        add_processor(reader, names.items[i]);
}

/* Of several, the highest that is not above the default wins, or else the lowest. */
static void add_architecture(Reader *reader, const Option *option, const char *value)
{
    if (is_one_of(value, "native|all|all-major"))
        return;
    if (!strncmp(value, "gfx", 3)) {
        add_processors(reader, option, value);
        return;
    }
    const char *name = strstr(value, "arch=") ? strstr(value, "arch=") + 5 : value, *digits = name + strcspn(name, "_");
    unsigned long number = *digits ? strtoul(digits + 1, NULL, 10) : 0;
    name += *name == '"';
    if ((strncmp(name, "sm_", 3) != 0 && strncmp(name, "compute_", 8) != 0) || number < 10 || number > 999) {
        reject(reader, value, "an architecture such as sm_80 or compute_80");
        return;
    }
    uint32_t *chosen = &reader->options->compute_capability;
    if (!*chosen || (*chosen > DEFAULT_COMPUTE_CAPABILITY ? number < *chosen
                                                          : number > *chosen && number <= DEFAULT_COMPUTE_CAPABILITY))
        *chosen = (uint32_t)number;
}

static void add_macros(Reader *reader, const Option *option, const char *value)
{
    TextVec macros = split(reader->arena, value, ",", true);
    for (uint32_t i = 0; i < macros.count; i++)
        VEC_PUSH(reader->arena, &reader->options->macros,
                 arena_printf(reader->arena, "-%c%s", (char)option->detail, macros.items[i]));
}

static void hide_warnings(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    reader->options->warnings = WARNINGS_HIDDEN;
}

/* nvcc's -Werror names the kinds of warning; a bare one means all, as for gcc. */
static bool is_warning_kind(const char *value)
{
    static const char kinds[] = "all-warnings|cross-execution-space-call|reorder|default-stream-launch|"
                                "missing-launch-bounds|ext-lambda-captures-this|deprecated-declarations";
    char first[32] = "";
    strncat(first, value, MIN(strcspn(value, ","), sizeof first - 1));
    return is_one_of(first, kinds);
}

static void promote_warnings(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    Options *options = reader->options;
    if (value && !is_warning_kind(value))
        VEC_PUSH(reader->arena, &reader->unknown, arena_printf(reader->arena, "-Werror=%s", value));
    if (value && strstr(value, "reorder"))
        VEC_PUSH(reader->arena, &options->host_flags, "-Werror=reorder");
    if (value && strstr(value, "deprecated-declarations"))
        VEC_PUSH(reader->arena, &options->host_flags, "-Werror=deprecated-declarations");
    if (!value)
        VEC_PUSH(reader->arena, &options->host_flags, "-Werror");
    if ((!value || strstr(value, "all-warnings")) && options->warnings != WARNINGS_HIDDEN)
        options->warnings = WARNINGS_ARE_ERRORS;
}

static void forward(Reader *reader, const Option *option, const char *value)
{
    VEC_PUSH(reader->arena, &reader->options->host_flags,
             arena_printf(reader->arena, "-%s%s%s", option->name, value ? "=" : "", value ? value : ""));
}

static void forbid_exceptions(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    VEC_PUSH(reader->arena, &reader->options->host_flags, "-fno-exceptions");
}

static void optimise_debug_code(Reader *reader, const Option *option, const char *value)
{
    checked_choice(reader, option, value);
    reader->options->optimises_debug_code = true;
}

static void add_run_arguments(Reader *reader, const Option *option, const char *value)
{
    TextVec words = split(reader->arena, value, ", \t", false);
    for (uint32_t i = 0; i < words.count; i++)
        add_text(reader, option, words.items[i]);
}

static void ask_for_debugging(Reader *reader, const Option *option, const char *value)
{
    reader->options->line_info = true;
    forward(reader, option, value);
}

static void add_host_flags(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    TextVec flags = split(reader->arena, value, ", \t", false);
    for (uint32_t i = 0; i < flags.count; i++) {
        TextVec words = split(reader->arena, flags.items[i], " \t", true);
        for (uint32_t j = 0; j < words.count; j++)
            VEC_PUSH(reader->arena, &reader->options->host_flags, words.items[j]);
    }
}

static void add_linker_flags(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    TextVec flags = split(reader->arena, value, ", \t", false);
    for (uint32_t i = 0; i < flags.count; i++)
        VEC_PUSH(reader->arena, &reader->options->link.flags, arena_printf(reader->arena, "-Wl,%s", flags.items[i]));
}

/* The flags that tune NVIDIA's assembler, or its messages, have no counterpart and change no result. */
static void read_assembler_flags(Reader *reader, const Option *option, const char *value)
{
    static const char idle_settings[] =
        "O|opt-level|Ofc|Ofast-compile|allow-expensive-optimizations|dlcm|dscm|flcm|fscm|def-load-cache|"
        "def-store-cache|force-load-cache|force-store-cache|regUsageLevel|register-usage-level|minnctapersm|"
        "split-compile|pic|position-independent-code";
    static const char idle_switches[] =
        "O0|O1|O2|O3|w|disable-warnings|Werror|warning-as-error|warn-spills|warn-on-spills|warn-lmem-usage|"
        "warn-on-local-memory-usage|warn-double-usage|warn-on-double-precision-use|no-bb-merge|"
        "dont-merge-basicblocks|disable-optimizer-consts|disable-optimizer-constants|preserve-relocs";
    TextVec flags = split(reader->arena, value, ", \t=", false);
    for (uint32_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i] + strspn(flags.items[i], "-");
        bool has_value = i + 1 < flags.count;
        if (is_one_of(flag, "v|verbose"))
            reader->options->print_resources = true;
        else if (is_one_of(flag, "maxrregcount") && has_value)
            set_max_vgprs(reader, option, flags.items[++i]);
        else if (is_one_of(flag, "fmad") && has_value)
            reader->options->contract = flags.items[++i][0] == 't';
        else if (is_one_of(flag, "lineinfo|generate-line-info"))
            reader->options->line_info = true;
        else if (is_one_of(flag, idle_settings))
            i++;
        else if (!is_one_of(flag, idle_switches) && strncmp(flag, "suppress-", 9) != 0)
            diag_error(reader->diags, 0, "%s %s has no counterpart here", reader->spelling, flags.items[i]);
    }
}

static void read_option_files(Reader *reader, const Option *option, const char *value)
{
    (void)option;
    TextVec paths = split(reader->arena, value, ",", true);
    for (uint32_t i = 0; i < paths.count && !reader->diags->error_count; i++) {
        const char *text = file_read_text(reader->arena, paths.items[i], NULL);
        if (!text) {
            diag_error(reader->diags, 0, "cannot read '%s': %s", paths.items[i], strerror(errno));
        } else if (reader->file_depth == DEEPEST_OPTIONS_FILE) {
            diag_error(reader->diags, 0, "options files are nested too deeply in '%s'", paths.items[i]);
        } else {
            reader->file_depth++;
            read_arguments(reader, split(reader->arena, text, " \t\n", false));
            reader->file_depth--;
        }
    }
}

static void refuse(Reader *reader, const Option *option, const char *value)
{
    (void)option, (void)value;
    diag_error(reader->diags, 0, "barracuda does not provide nvcc's %s", reader->spelling);
}

static const Option table[] = {
#define SECTION(title) {.help = (title)},
#define OPTION(name, long_name, value, handle, detail, help) {(name), (long_name), (value), (handle), (detail), (help)},
#include "driver/options.def"
};

static bool matches(const char *name, const char *text, size_t length)
{
    return name && strlen(name) == length && !strncmp(name, text, length);
}

/* Sets `*value` if the argument holds one. */
static const Option *find_option(const char *argument, const char **value)
{
    const char *text = argument + (argument[1] == '-' ? 2 : 1);
    size_t length = strcspn(text, "=");
    *value = text[length] ? text + length + 1 : NULL;
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if (matches(option->name, text, length) || matches(option->long_name, text, length))
            return option;
    for (const Option *option = table; option < table + COUNT_OF(table) && argument[1] != '-'; option++) {
        bool may_join = option->value && option->name && (!option->name[1] || !strcmp(option->name, "isystem"));
        if (!may_join || strncmp(option->name, text, strlen(option->name)) != 0)
            continue;
        *value = text + strlen(option->name);
        /* -march=native and -time are not -m and -t. */
        if (*option->value || isdigit((unsigned char)**value))
            return option;
    }
    return NULL;
}

/* Returns whether `next`, which may be NULL, was taken as its value. */
static bool read_option(Reader *reader, const char *argument, const char *next)
{
    const char *value;
    const Option *option = find_option(argument, &value);
    reader->spelling = arena_text(reader->arena, argument,
                                  option && value ? (size_t)(value - argument) - (value[-1] == '=') : strlen(argument));
    if (!option) {
        VEC_PUSH(reader->arena, &reader->unknown, argument);
        return false;
    }
    bool is_werror = option->handle == promote_warnings;
    bool takes_next = !value && next && (option->value || (is_werror && is_warning_kind(next)));
    if (takes_next)
        value = next;
    if (option->value && !value)
        diag_error(reader->diags, 0, "%s needs a value", reader->spelling);
    else if (!option->value && value && !is_werror)
        diag_error(reader->diags, 0, "%s takes no value", reader->spelling);
    else
        option->handle(reader, option, value);
    return takes_next;
}

static void read_arguments(Reader *reader, TextVec arguments)
{
    for (uint32_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i];
        if (argument[0] == '@')
            read_option_files(reader, NULL, argument + 1);
        else if (argument[0] != '-' || !argument[1])
            VEC_PUSH(reader->arena, &reader->options->inputs, argument);
        else if (!strncmp(argument, "--gfx", 5))
            add_processor(reader, argument + 2);
        else
            i += read_option(reader, argument, i + 1 < arguments.count ? arguments.items[i + 1] : NULL);
    }
}

/* With barracuda as make's CC, the flags that only a C compiler has can mean nothing else. */
static bool is_host_flag(const char *argument)
{
    return strchr("fWm", argument[1]) || !strcmp(argument, "-pthread") || !strncmp(argument, "-pedantic", 9);
}

/* A header that the host compiler is told to read first is for device code too. */
static void share_forced_includes(Arena *arena, Options *options)
{
    TextVec flags = options->host_flags;
    options->host_flags = (TextVec){0};
    for (uint32_t i = 0; i < flags.count; i++) {
        if (!strcmp(flags.items[i], "-include") && i + 1 < flags.count)
            VEC_PUSH(arena, &options->forced_includes, flags.items[++i]);
        else
            VEC_PUSH(arena, &options->host_flags, flags.items[i]);
    }
}

static void choose_defaults(Reader *reader)
{
    Options *options = reader->options;
    for (uint32_t i = 0; i < reader->unknown.count; i++) {
        const char *argument = reader->unknown.items[i];
        if (!strncmp(argument, "-Wl,", 4))
            VEC_PUSH(reader->arena, &options->link.flags, argument);
        else if (options->forwards_unknown || is_host_flag(argument))
            VEC_PUSH(reader->arena, &options->host_flags, argument);
        else
            diag_error(reader->diags, 0, "unknown option '%s'; --help lists them", argument);
    }
    share_forced_includes(reader->arena, options);
    const char *preferred = getenv("BARRACUDA_ARCH");
    options->has_unseen_processors |= !options->processors.count;
    if (!options->processors.count && preferred)
        add_processors(reader, NULL, preferred);
    if (!options->processors.count)
        add_installed_processors(reader);
    if (!options->compute_capability)
        options->compute_capability = DEFAULT_COMPUTE_CAPABILITY;
    if (options->fast_math && options->demands_precise_root)
        diag_error(reader->diags, 0,
                   "-prec-sqrt=true cannot go with --use_fast_math; call __fsqrt_rn where it matters");
    options->optimise &= !options->device_debug || options->optimises_debug_code;
    options->line_info |= options->device_debug;
}

static void read_variable(Reader *reader, const char *name)
{
    const char *text = getenv(name);
    if (!text)
        return;
    uint32_t before = reader->options->processors.count;
    read_arguments(reader, split(reader->arena, text, " \t\n", false));
    reader->options->has_unseen_processors |= reader->options->processors.count > before;
}

bool options_parse(Options *options, Arena *arena, Diags *diags, char *const *arguments)
{
    *options = (Options){.optimise = true, .contract = true};
    Reader reader = {.options = options, .arena = arena, .diags = diags};
    TextVec list = {0};
    for (; *arguments; arguments++)
        VEC_PUSH(arena, &list, *arguments);
    read_variable(&reader, "NVCC_PREPEND_FLAGS");
    read_arguments(&reader, list);
    read_variable(&reader, "NVCC_APPEND_FLAGS");
    choose_defaults(&reader);
    return !diags->error_count;
}

bool options_parse_embedded(Options *options, Arena *arena, Diags *diags, TextVec arguments)
{
    *options = (Options){.optimise = true, .contract = true, .is_embedded = true, .threads = 1};
    Reader reader = {.options = options, .arena = arena, .diags = diags};
    read_arguments(&reader, arguments);
    if (!options->processors.count)
        add_processors(&reader, NULL, "gfx11-generic,gfx12-generic");
    choose_defaults(&reader);
    return !diags->error_count;
}

void options_print_help(Buffer *out)
{
    buffer_puts(out, "usage: barracuda [OPTION]... FILE...\nCompiles CUDA for AMD GFX11 and GFX12 GPUs.\n");
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!option->handle) {
            buffer_printf(out, "\n%s:\n", option->help);
        } else if (option->help) {
            const char *form =
                arena_printf(out->arena, "%s%s %s", option->name ? "-" : "--",
                             option->name ? option->name : option->long_name, option->value ? option->value : "");
            buffer_printf(out, "  %-28s %s\n", form, option->help);
        }
    }
    buffer_puts(out, "\nnvcc's long spellings work too. docs/usage.md has the rest.\n");
}

const char *options_default_path(const Options *options, Arena *arena, const char *name)
{
    return options->output_folder ? path_join(arena, options->output_folder, name) : name;
}

bool options_lists(const TextVec *list, const char *name)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], name))
            return true;
    return false;
}

/* options.h - the command line: our own flags, and nvcc's in their short, long and `=` spellings. */
#ifndef BARRACUDA_DRIVER_OPTIONS_H
#define BARRACUDA_DRIVER_OPTIONS_H
#include "host/link.h"
#include "target/isa/processor.h"

#define BARRACUDA_VERSION "0.2.0"
enum { CUDA_VERSION_MAJOR = 12, CUDA_VERSION_MINOR = 4, DEFAULT_COMPUTE_CAPABILITY = 80 };

typedef enum {
    ACTION_LINK,
    ACTION_HELP,
    ACTION_VERSION,
    ACTION_PRINT_TOOLKIT,
    ACTION_LIST_ARCHITECTURES,
    ACTION_LIST_CODES,
    ACTION_DOCTOR,
    ACTION_LIST_PASSES,
    /* These stop after a stage of the device compiler, and need no host compiler. */
    ACTION_LEX,
    ACTION_PP,
    ACTION_PARSE,
    ACTION_SEMA,
    ACTION_IR,
    ACTION_ASSEMBLY,
    ACTION_EXPLAIN,
    ACTION_CODE_OBJECT,
    /* These are nvcc's phases. */
    ACTION_PREPROCESS,
    ACTION_DEPENDENCIES,
    ACTION_OBJECT,
    ACTION_DEVICE_LINK,
    ACTION_ARCHIVE
} Action;

/* Whether it makes one output of all the inputs. */
static inline bool action_combines_inputs(Action action)
{
    return action == ACTION_LINK || action == ACTION_DEVICE_LINK || action == ACTION_ARCHIVE;
}

/* Whether it stops at the text of a stage of the front end. */
static inline bool action_shows_source(Action action)
{
    return action == ACTION_LEX || action == ACTION_PP || action == ACTION_PARSE || action == ACTION_SEMA;
}

static inline bool action_makes_only_device_code(Action action)
{
    return action_shows_source(action) || action == ACTION_IR || action == ACTION_ASSEMBLY ||
           action == ACTION_EXPLAIN || action == ACTION_CODE_OBJECT;
}

typedef struct {
    Action action;
    const char *output;           /* NULL unless given */
    const char *output_folder;    /* for outputs that -o does not name; NULL unless given */
    const char *module_extension; /* "ptx", "cubin" or "fatbin" if the code object stands for one of those */
    Language language;            /* LANGUAGE_NONE unless given */
    TextVec inputs;

    VEC(const Processor *) processors; /* never empty */
    bool has_unseen_processors;        /* the command line alone does not tell which they are */
    uint32_t compute_capability;       /* 80 for sm_80 */
    uint32_t standard;                 /* 17 for C++17; 0 unless given */
    uint32_t max_vgprs;                /* 0 for no cap */
    uint32_t threads;                  /* 0 to choose */
    bool optimise, contract, flush_denormals, is_relocatable, device_debug, line_info, optimises_debug_code;
    bool demands_precise_division, demands_precise_root;
    bool fast_math, extended_lambda, relaxed_constexpr, per_thread_stream;
    TextVec instances;

    /* Only NVRTC sets these. */
    bool is_embedded; /* in another program, so it starts no host compiler */
    bool defaults_to_device, ignores_source_folder;
    MemoryHeaderVec memory_headers;

    TextVec include_folders, system_folders, forced_includes;
    TextVec macros; /* as -DNAME=VALUE and -UNAME, in order */

    WarningPolicy warnings;
    bool verify, dump_machine_ir, time_passes, print_resources, list_set_aside;
    TextVec disabled_passes, dumped_passes;
    TextVec lone_passes; /* to run in place of the whole table */

    const char *host_compiler, *host_optimisation;
    TextVec host_flags;       /* for every run of the host compiler */
    TextVec dependency_flags; /* -MD and its kin */
    LinkOptions link;
    TextVec run_arguments;
    bool shared, run, verbose, is_dry_run, keep, forwards_unknown, skips_device_link;
    const char *keep_folder;
} Options;

/* Reports what is wrong, if anything, and then returns false. */
bool options_parse(Options *options, Arena *arena, Diags *diags, char *const *arguments);
/* The same for a compiler inside another program, whose environment is not meant for it. */
bool options_parse_embedded(Options *options, Arena *arena, Diags *diags, TextVec arguments);
void options_print_help(Buffer *out);
/* Where an output goes that -o does not name. */
const char *options_default_path(const Options *options, Arena *arena, const char *name);
bool options_lists(const TextVec *list, const char *name);
#endif

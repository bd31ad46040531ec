/* parse.h - the front end's entry point: from tokens to a checked translation unit. */
#ifndef BARRACUDA_PARSE_PARSE_H
#define BARRACUDA_PARSE_PARSE_H
#include "front/pp/pp.h"
#include "front/sema/unit.h"

/* A kernel, often a template's instance, or a device variable that is asked for by name. */
typedef struct {
    const Token *tokens; /* such as `ns::k<float, 256>`, or a cast that picks among overloads; ends with TOKEN_END */
    Function *kernel;    /* the answer is one of these two, unless there was an error */
    Variable *variable;
} InstanceRequest;

typedef struct ParseOptions ParseOptions;

/* Something that knows which kernels host code uses. It is called once every declaration has been read. */
typedef struct {
    void (*add_kernels)(void *context, Unit *unit, const ParseOptions *options);
    void *context;
} KernelSource;

struct ParseOptions {
    const KernelSource *kernel_source; /* if NULL, launch.c finds what it can */
    bool char_is_unsigned, is_cxx20;
    bool has_float_n_types;  /* _Float32, __bf16 and their kin are built in, as from g++ 13; else glibc declares some */
    bool is_relocatable;     /* another file may define what this one only declares */
    bool defaults_to_device; /* the program's functions and variables are __device__ unless they say otherwise */
    InstanceRequest *requests;
    uint32_t request_count;
};

/* Never NULL; errors go to `diags`. Everything is kept in the arena of `names`, and the tokens must last as long.
 * Uses of kernel templates that could not be resolved are not errors here: they are left in Unit.unresolved. */
Unit *parse_unit(Names *names, Diags *diags, TokenVec tokens, const ParseOptions *options);
/* The first step of that alone: no body is checked, and no error is shown. */
Unit *parse_declarations(Names *names, Diags *diags, TokenVec tokens, const ParseOptions *options);

/* For C++20, where nothing else would notice an import. */
void parse_refuse_modules(Diags *diags, const Token *tokens);

/* Whether this front end has a builtin or an attribute; for a standard attribute, the date of its definition. */
uint32_t parse_answer(const PpQuestion *question);
#endif

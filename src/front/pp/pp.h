/* pp.h - the preprocessor: from a source file to the tokens of token.h. */
#ifndef BARRACUDA_PP_PP_H
#define BARRACUDA_PP_PP_H
#include "base/diag.h"
#include "front/pp/library.h"
#include "front/pp/token.h"

typedef VEC(const char *) TextVec;

/* A question such as `__has_builtin(__builtin_expect)`. */
typedef struct {
    const char *asker, *operand;
    const SourceFile *file; /* where the operand is written */
    bool is_in_standard;    /* it is the host's C or C++ library that asks */
} PpQuestion;

/* A header that is in no file. */
typedef struct {
    const char *name, *text;
} MemoryHeader;

typedef VEC(MemoryHeader) MemoryHeaderVec;

/* A zeroed one gives a bare preprocessor, with no headers and only __FILE__, __LINE__ and their like. */
typedef struct {
    const Library *library;             /* searched between the two lists of folders */
    TextVec include_folders;            /* -I */
    TextVec system_folders;             /* -isystem, and then the platform's */
    const char *definitions;            /* directives that come before the file: -D and -U */
    TextVec forced_includes;            /* -include */
    MemoryHeaderVec memory_headers;     /* searched before all else */
    bool ignores_source_folder;         /* a quoted name is not looked for beside the main file */
    TextVec expressions;                /* read after the file, with its macros and the library's declarations */
    const char *expression_origin;      /* what messages call the place of those */
    bool keeps_every_pragma;            /* as TOKEN_PRAGMA_OTHER */
    bool (*may_read)(const char *path); /* if set, the headers that it refuses do not exist */
    bool lists_inclusions;              /* and passes over the headers that it cannot find */

    /* With these the host's own headers are read, and the library's stand-ins only where the host has no such header.
     */
    const char *host_macros; /* directives that take the place of the library's platform header */
    TextVec quote_folders;   /* -iquote */

    TextVec question_operators; /* __has_builtin and its kin */
    uint32_t (*answer)(void *context, const PpQuestion *question);
    /* Asked on a search for Thrust, CUB or libcu++. If so, the library's small ones are hidden, and without the host's
     * macros the run ends in doubt. */
    bool (*has_real_cccl)(void *context);
    void *context;
} PpOptions;

/* An #include, and the file that it stands for. */
typedef struct {
    SourceLoc loc; /* of the word `include` */
    const char *path;
} Inclusion;

typedef VEC(Inclusion) InclusionVec;

typedef struct {
    TokenVec tokens;
    const Token **expressions; /* one for each that was given; each ends with TOKEN_END */
    uint32_t first_user_token; /* those before it are what every program gets */
    TextVec dependencies;      /* the files read, without the compiler's own and the standard ones */
    InclusionVec inclusions;   /* on request */
    bool is_in_doubt;          /* the host's own headers might have given other tokens */
} Preprocessed;

/* Errors go to `diags`; the result always ends with TOKEN_END. Everything is kept in the arena of `names`. */
Preprocessed preprocess(Names *names, Diags *diags, const PpOptions *options, const SourceFile *file);

/* Adds the directive that a -D or -U flag stands for. */
void pp_spell_flag(Buffer *text, const char *flag);

/* The tokens of `file`, with no directive obeyed and no macro expanded. `>>` stays one token. */
TokenVec pp_tokenize(Names *names, Diags *diags, const SourceFile *file);
/* The same, in the form that token.h promises. */
TokenVec pp_tokenize_for_parser(Names *names, Diags *diags, const SourceFile *file);

/* As source text that reads back as the same tokens. */
void pp_print_source(Buffer *out, const Token *tokens);
/* Adds one token, after a space if it had one or needs one. `previous` may be NULL. */
void pp_print_spaced(Buffer *out, const Token *previous, const Token *token);
/* One token on each line, with its position and kind. */
void pp_print_tokens(Buffer *out, Sources *sources, const Token *tokens);
#endif

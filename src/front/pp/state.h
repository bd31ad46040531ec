/* state.h - what the files of the preprocessor share. */
#ifndef BARRACUDA_PP_STATE_H
#define BARRACUDA_PP_STATE_H
#include "base/bitset.h"
#include "base/map.h"
#include "front/pp/lexer.h"
#include "front/pp/pp.h"

typedef enum {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_UNREAD, /* a library macro whose definition has not been needed yet */
    MACRO_FILE,
    MACRO_BASE_FILE,
    MACRO_LINE,
    MACRO_COUNTER,
    MACRO_INCLUDE_LEVEL,
    MACRO_DATE,
    MACRO_TIME,
    MACRO_PRAGMA,
    MACRO_HAS_INCLUDE,
    MACRO_HAS_INCLUDE_NEXT,
    MACRO_QUESTION
} MacroKind;

enum { NOT_A_PARAMETER = -1 };

typedef struct {
    Token token;
    int32_t parameter;
    uint32_t optional_end; /* for __VA_OPT__, the index of its closing parenthesis */
} BodyToken;

typedef struct {
    MacroKind kind;
    SourceLoc loc; /* of its name */
    uint32_t parameter_count, body_count;
    bool is_variadic, is_expanding;
    const BodyToken *body;
} Macro;

/* Tokens that are read before the file goes on. */
typedef struct {
    const Token *next, *end;
    Macro *macro;   /* not expanded again until these are read; may be NULL */
    bool is_sealed; /* its end reads as TOKEN_END */
} Expansion;

/* A file, however often and by whatever path it is included. */
typedef struct {
    const char *text;
    uint32_t size;
    bool is_once;
    const Name *guard; /* including it does nothing while this is defined */
    uint32_t place;    /* of a library header: how many of the program's tokens come before its declarations */
} Header;

typedef struct {
    Lexer lexer;
    Header *header;
    uint16_t token_flags;
    uint32_t next_folder;      /* where #include_next starts to search */
    uint32_t outer_conditions; /* how many were open when it was entered */
    const Name *guard;         /* what the #ifndef at its very start tests */
} OpenFile;

typedef struct {
    SourceLoc loc;
    bool was_taken, saw_else;
} Condition;

typedef struct {
    Name *name;
    Macro *macro;
} SavedMacro;

typedef struct {
    Arena *arena;
    Arena scratch; /* emptied between one outermost macro use and the next */
    Names *names;
    Diags *diags;
    const PpOptions *options;
    Vocabulary vocabulary;
    const SourceFile *main_file;

    VEC(OpenFile) files;
    VEC(Condition) conditions;
    Map headers;            /* by file identity */
    Map found;              /* the outcome of earlier searches */
    Header *library;        /* one for each header of the library; `text` is set once it is included */
    VEC(Header *) unplaced; /* those of them that the program's latest #include brought in */
    TextVec dependencies;
    InclusionVec inclusions;
    VEC(const Name *) doubtful_macros;
    bool is_in_doubt;

    VEC(Expansion) expansions;
    VEC(SavedMacro) saved_macros;
    VEC(Name *) parameters; /* of the definition being read */
    VEC(BodyToken) body;
    uint16_t pending_flags; /* the spacing of the macro name that the next token replaces */
    uint32_t argument_depth, counter;
    uint64_t expanded_tokens;
    bool gave_up; /* after an error from which nothing useful can follow */
} Preprocessor;

static inline Lexer *pp_lexer(Preprocessor *pp)
{
    return &VEC_LAST(&pp->files).lexer;
}

/* expand.c */
Token pp_next(Preprocessor *pp);
Token pp_next_unexpanded(Preprocessor *pp);
/* Makes `tokens` the next ones to be read. A sealed list stays until pp_pop_sealed. */
void pp_push_tokens(Preprocessor *pp, TokenVec tokens, bool is_sealed);
void pp_pop_sealed(Preprocessor *pp);
TokenVec pp_expand_all(Preprocessor *pp, TokenVec tokens);

/* macro.c */
void pp_define(Preprocessor *pp, const Token *name);
/* Reads the definition first if the macro is MACRO_UNREAD. */
Macro *pp_macro(Preprocessor *pp, const Name *name);

/* special.c */
void pp_define_specials(Preprocessor *pp);
/* Replaces `token`, the name of a special macro, by its value. Returns false if there is none to give. */
bool pp_expand_special(Preprocessor *pp, MacroKind kind, Token *token);
Token pp_string_token(Preprocessor *pp, const char *contents, SourceLoc loc);

/* directive.c */
/* The next token of the open file, with directives obeyed. */
Token pp_read_file(Preprocessor *pp);
TokenVec pp_read_line(Preprocessor *pp, Lexer *lexer);
void pp_pragma(Preprocessor *pp, SourceLoc loc, TokenVec tokens);

/* condition.c */
bool pp_evaluate(Preprocessor *pp, SourceLoc loc, TokenVec tokens);

/* include.c */
void pp_enter(Preprocessor *pp, const SourceFile *file, Header *header, uint16_t token_flags);
/* These take the name with its delimiters. */
void pp_include(Preprocessor *pp, SourceLoc loc, const char *name, bool is_next);
bool pp_has_include(Preprocessor *pp, const char *name, bool is_next);
/* The name, with delimiters, that the tokens spell after expansion; NULL after an error. */
const char *pp_header_name(Preprocessor *pp, SourceLoc loc, TokenVec tokens);

/* library.c */
/* The program's tokens with the declarations that they need. `*first_user_token` moves with its token. */
TokenVec pp_add_library(Preprocessor *pp, const TokenVec *program, uint32_t *first_user_token);

/* doubt.c */
/* Whether a condition finds this macro defined. */
bool pp_test_macro(Preprocessor *pp, const Name *name);
/* At the end: whether the host's compiler or headers might define a macro that was tested in vain. */
bool pp_has_doubtful_macro(const Preprocessor *pp);

/* pp.c */
/* Adds a token in the form that token.h promises. */
void pp_emit(Names *names, TokenVec *out, Token token);

/* Reports a curly quote, a no-break space or the like in a word, and returns whether there was one. */
bool pp_reject_lookalike(Preprocessor *pp, const Token *token);
#endif

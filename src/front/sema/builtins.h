/* builtins.h - the `__builtin_` functions, which builtins.def lists and explains. */
#ifndef BARRACUDA_SEMA_BUILTINS_H
#define BARRACUDA_SEMA_BUILTINS_H
#include "base/names.h"

#define BUILTIN_PREFIX "__builtin_"

typedef enum {
    BUILTIN_NONE,
#define BUILTIN(name, ...) BUILTIN_##name,
#include "front/sema/builtins.def"
#undef BUILTIN
    BUILTIN_COUNT
} Builtin;

/* How a call becomes IR. */
typedef enum {
    FORM_OP,      /* one instruction, with the call's arguments */
    FORM_FUSABLE, /* likewise, and it may become part of an fma unless the options forbid that */
    FORM_BY_SIGN, /* likewise, but its unsigned twin for an unsigned type */
    FORM_AXIS,    /* a launch id */
    FORM_FENCE,
    FORM_LANES,  /* a move between lanes, a word at a time */
    FORM_REDUCE, /* the detail is an IrAtomic */
    FORM_ATOMIC,
    FORM_MEMCPY,
    FORM_MEMSET,
    FORM_INVARIANT,
    FORM_COUNT_WIDE, /* a count of bits in two words */
    FORM_CLASSIFY,   /* the detail is a set of float classes */
    FORM_CONSTANT,   /* the detail is the result's bits */
    FORM_FLUSHING,   /* a constant that the options decide */
    FORM_LOCK_FREE,  /* a promise about the calling function */
    FORM_STOP,       /* a terminator */
    FORM_FIRST,      /* the first argument */
    FORM_VARIADIC    /* the address of the arguments that matched `...` */
} BuiltinForm;

typedef struct {
    const char *name, *signature;
    BuiltinForm form;
    uint64_t bits; /* of the result, for FORM_CONSTANT */
} BuiltinInfo;
extern const BuiltinInfo builtins[BUILTIN_COUNT];

/* For __has_builtin: whether a name that starts with BUILTIN_PREFIX can be called, by any of the rules of builtin.c. */
bool builtin_exists(const char *name);
/* Sets `builtin` in the Name of each, so that a lookup is one load. */
void builtins_register(Names *names);
#endif

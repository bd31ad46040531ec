/* builtins.h - the `__builtin_` functions, which builtins.def lists and explains. */
#ifndef BARRACUDA_SEMA_BUILTINS_H
#define BARRACUDA_SEMA_BUILTINS_H
#include "base/names.h"

typedef enum {
    BUILTIN_NONE,
#define BUILTIN(name, ...) BUILTIN_##name,
#include "sema/builtins.def"
#undef BUILTIN
    BUILTIN_COUNT
} Builtin;

typedef struct {
    const char *name, *signature;
} BuiltinInfo;
extern const BuiltinInfo builtins[BUILTIN_COUNT];

/* Sets `builtin` in the Name of each, so that a lookup is one load. */
void builtins_register(Names *names);
#endif

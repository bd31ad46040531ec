#include "front/sema/builtins.h"

#include "middle/ir/ir.h"

const BuiltinInfo builtins[BUILTIN_COUNT] = {
#define BUILTIN(name, signature, form, detail) [BUILTIN_##name] = {"__builtin_" #name, signature, FORM_##form, detail},
#include "front/sema/builtins.def"
#undef BUILTIN
};

void builtins_register(Names *names)
{
    for (unsigned id = BUILTIN_NONE + 1; id < BUILTIN_COUNT; id++)
        names_get(names, builtins[id].name)->builtin = (uint16_t)id;
}

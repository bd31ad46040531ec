/* The table of builtins, as far as checking and evaluating a call needs it. */
#include "front/sema/builtins.h"

/* The details that name parts of the IR are lowering's business, and are dropped here unread. Only a CONSTANT
 * has a BITS_OF_ macro, which puts its detail second in a list; for any other form the second is 0. */
#define BITS_OF_CONSTANT(detail) unused, (detail)
#define SECOND(first, second, ...) second
#define SECOND_OF(...) SECOND(__VA_ARGS__)

const BuiltinInfo builtins[BUILTIN_COUNT] = {
#define BUILTIN(name, signature, form, detail) \
    [BUILTIN_##name] = {"__builtin_" #name, signature, FORM_##form, SECOND_OF(BITS_OF_##form(detail), 0, 0)},
#include "front/sema/builtins.def"
#undef BUILTIN
};

void builtins_register(Names *names)
{
    for (unsigned id = BUILTIN_NONE + 1; id < BUILTIN_COUNT; id++)
        names_get(names, builtins[id].name)->builtin = (uint16_t)id;
}

/* abilities.c - what this front end says of itself when `__has_builtin` and its kin are not put to the host compiler.
 */
#include "front/parse/parse.h"

#include "front/sema/builtins.h"
#include "front/sema/expr.h"

static uint32_t attribute_version(const char *name)
{
    static const struct {
        const char *name;
        uint32_t version;
    } known[] = {{"deprecated", 201309},
                 {"fallthrough", 201603},
                 {"likely", 201803},
                 {"maybe_unused", 201603},
                 {"nodiscard", 201907},
                 {"noreturn", 200809},
                 {"unlikely", 201803},
                 {"no_unique_address", 201803},
                 {"abi_tag", 1},
                 {"aligned", 1},
                 {"always_inline", 1},
                 {"cold", 1},
                 {"const", 1},
                 {"format", 1},
                 {"hot", 1},
                 {"malloc", 1},
                 {"may_alias", 1},
                 {"noinline", 1},
                 {"nonnull", 1},
                 {"nothrow", 1},
                 {"packed", 1},
                 {"pure", 1},
                 {"unused", 1},
                 {"used", 1},
                 {"visibility", 1},
                 {"warn_unused_result", 1}};
    name = strchr(name, ':') ? strrchr(name, ':') + 1 : name;
    size_t underscores = strlen(name) > 4 && !strncmp(name, "__", 2) ? 2 : 0, length = strlen(name) - 2 * underscores;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strlen(known[i].name) == length && !strncmp(known[i].name, name + underscores, length))
            return known[i].version;
    return 0;
}

static bool has_builtin(const char *name)
{
    return is_type_trait(&(Name){.text = name}) || find_type_transform(&(Name){.text = name}) || builtin_exists(name);
}

uint32_t parse_answer(const PpQuestion *question)
{
    if (!strcmp(question->asker, "__has_builtin"))
        return has_builtin(question->operand);
    if (!strcmp(question->asker, "__is_identifier"))
        return !has_builtin(question->operand);
    bool is_about_attribute =
        !strcmp(question->asker, "__has_attribute") || !strcmp(question->asker, "__has_cpp_attribute");
    return is_about_attribute ? attribute_version(question->operand) : 0;
}

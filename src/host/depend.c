#include "host/depend.h"
#include "base/file.h"

/* What follows the last use of `flag`: "" at the end, and NULL if it is absent. */
static const char *after(TextVec flags, const char *flag)
{
    for (uint32_t i = flags.count; i-- > 0;)
        if (!strcmp(flags.items[i], flag))
            return i + 1 < flags.count ? flags.items[i + 1] : "";
    return NULL;
}

static const char *escaped(Arena *arena, const char *path)
{
    Buffer text = {.arena = arena};
    for (const char *c = path; *c; c++) {
        if (strchr(" #$", *c))
            buffer_putc(&text, *c == '$' ? '$' : '\\');
        buffer_putc(&text, *c);
    }
    return buffer_text(&text);
}

TextVec depend_flags(Arena *arena, TextVec given, const char *target)
{
    TextVec flags = {0};
    if (!after(given, "-MD") && !after(given, "-MMD"))
        return flags;
    for (uint32_t i = 0; i < given.count; i++)
        VEC_PUSH(arena, &flags, given.items[i]);
    if (!after(given, "-MF")) {
        VEC_PUSH(arena, &flags, "-MF");
        VEC_PUSH(arena, &flags, arena_printf(arena, "%.*s.d", (int)(path_extension(target) - target), target));
    }
    if (!after(given, "-MT")) {
        VEC_PUSH(arena, &flags, "-MT");
        VEC_PUSH(arena, &flags, escaped(arena, target));
    }
    return flags;
}

static bool mentions(const char *rule, const char *path)
{
    for (const char *c = rule; (c = strstr(c, path)); c++)
        if (c > rule && c[-1] == ' ' && strchr(" \n", c[strlen(path)]))
            return true;
    return false;
}

void depend_write(Diags *diags, TextVec flags, const char *input, TextVec headers)
{
    Arena *arena = diags->sources->arena;
    const char *path = after(flags, "-MF"), *target = after(flags, "-MT");
    const char *earlier = path && !input ? file_read(arena, path, NULL) : "";
    if (!path || !earlier)
        return;
    Buffer rule = {.arena = arena}, list = {.arena = arena}, empty_rules = {.arena = arena};
    if (input)
        buffer_printf(&list, " %s", escaped(arena, input));
    for (uint32_t i = 0; i < headers.count; i++) {
        const char *header = escaped(arena, headers.items[i]);
        if (mentions(earlier, header) || (after(flags, "-MMD") && !strncmp(header, "/usr/", 5)))
            continue;
        buffer_printf(&list, " \\\n %s", header);
        if (after(flags, "-MP"))
            buffer_printf(&empty_rules, "%s:\n", header);
    }
    buffer_printf(&rule, "%s%s:%s\n%s", earlier, target, buffer_text(&list), buffer_text(&empty_rules));
    if (list.size)
        io_write(diags, path, &rule);
}

const char *depend_path(TextVec flags)
{
    return after(flags, "-MF");
}

const char *depend_rename(Arena *arena, const char *rule, const char *from, const char *to)
{
    /* Compilers leave out a leading "./". */
    const char *old = escaped(arena, strncmp(from, "./", 2) ? from : from + 2);
    Buffer renamed = {.arena = arena};
    for (const char *found; (found = strstr(rule, old)); rule = found + strlen(old)) {
        bool is_whole = strchr(" \n", found > rule ? found[-1] : ' ') && strchr(" :\n", found[strlen(old)]);
        buffer_printf(&renamed, "%.*s%s", (int)(found - rule), rule, is_whole ? escaped(arena, to) : old);
    }
    buffer_puts(&renamed, rule);
    return buffer_text(&renamed);
}

#include "host/assembly.h"
#include "base/names.h"

#include <stdlib.h>

#define DESCRIPTION "__barracuda_description<"
#define HOLDER "__barracuda_arguments_"
#define MARK ", __barracuda_mark"

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* What follows the directive, or NULL if the line has another. */
static const char *operand_of(const char *line, const char *directive)
{
    line += strspn(line, " \t");
    size_t length = strlen(directive);
    if (strncmp(line, directive, length) != 0 || (line[length] != ' ' && line[length] != '\t'))
        return NULL;
    return line + length + strspn(line + length, " \t");
}

static void read_quoted(Buffer *out, const char *c)
{
    for (c += *c == '"'; *c && *c != '"' && *c != '\n'; c++) {
        unsigned value = (unsigned char)*c;
        if (*c == '\\' && c[1] >= '0' && c[1] <= '7') {
            value = 0;
            for (int digits = 0; digits < 3 && c[1] >= '0' && c[1] <= '7'; digits++)
                value = value * 8 + (unsigned)(*++c - '0');
        } else if (*c == '\\' && c[1]) {
            value = (unsigned char)*++c;
        }
        buffer_putc(out, (char)value);
    }
}

static void write_quoted(Buffer *out, const char *directive, const char *text)
{
    buffer_printf(out, "\t%s \"", directive);
    for (const char *c = text; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            buffer_printf(out, "\\%03o", (unsigned char)*c);
        else
            buffer_putc(out, *c);
    buffer_puts(out, "\"\n");
}

/* Lookup sees into unnamed namespaces, so the compilers' names for them can go. */
static const char *without_unnamed_namespaces(Arena *arena, const char *start, const char *end)
{
    static const char *const spellings[] = {"{anonymous}::", "(anonymous namespace)::", "<unnamed>::"};
    char *text = arena_text(arena, start, (size_t)(end - start));
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (char *c = text; (c = strstr(c, spellings[i]));)
            memmove(c, c + strlen(spellings[i]), strlen(c + strlen(spellings[i])) + 1);
    return text;
}

static bool check_nameable(Diags *diags, const HostKernel *kernel, const char *arguments)
{
    const char *what = NULL;
    if (strstr(arguments, "<lambda") || strstr(arguments, "(lambda "))
        what = "a lambda that host code defines; use a class with a __device__ operator() instead";
    else if (strstr(arguments, ")::") || strstr(arguments, "<unnamed ") || strstr(arguments, "(unnamed "))
        what = "a type that is unnamed or local to a host function; define it at namespace scope";
    if (what)
        diag_error(diags, kernel->loc, "cannot compile '%s%s': it is given %s", kernel->name + 2, arguments, what);
    return !what;
}

/* The text is "... __barracuda_description<KERNEL, HOLDER<ARGUMENTS>, MARK, TYPE, MARK, SIZES>]". */
static bool read_description(Arena *arena, Diags *diags, HostKernelVec kernels, HostInstance *instance)
{
    const char *start = strstr(instance->description, "= " DESCRIPTION);
    const char *first_mark = start ? strstr(start, MARK ", ") : NULL;
    const char *second_mark = first_mark ? strstr(first_mark + strlen(MARK ", "), MARK) : NULL;
    unsigned long number = second_mark ? strtoul(start + strlen("= " DESCRIPTION), NULL, 10) : kernels.count;
    if (number >= kernels.count || !strstr(instance->description, "__barracuda_describe() ["))
        return false;
    const HostKernel *kernel = instance->kernel = &kernels.items[number];
    for (const char *c = second_mark + 1; (c = strchr(c, ',')); c++)
        VEC_PUSH(arena, &instance->parameter_sizes, (uint32_t)strtoul(c + 1, NULL, 10));

    const char *holder = strstr(start, HOLDER), *list = holder ? strchr(holder, '<') : NULL;
    const char *arguments =
        list && list < first_mark ? without_unnamed_namespaces(arena, list, first_mark) : kernel->arguments;
    if (!kernel->is_known_by_name && check_nameable(diags, kernel, arguments))
        instance->expression = arena_printf(
            arena, "static_cast<%s>(%s%s)",
            without_unnamed_namespaces(arena, first_mark + strlen(MARK ", "), second_mark), kernel->name, arguments);
    return true;
}

static int compare_instances(const void *a, const void *b)
{
    return strcmp(((const HostInstance *)a)->description, ((const HostInstance *)b)->description);
}

HostInstanceVec assembly_find_instances(Arena *arena, Diags *diags, const char *text, HostKernelVec kernels)
{
    HostInstanceVec instances = {0};
    Names seen = {.arena = arena};
    Buffer string = {.arena = arena};
    for (const char *line = text; *line; line = next_line(line)) {
        const char *part = operand_of(line, ".ascii"), *last = operand_of(line, ".string");
        last = last ? last : operand_of(line, ".asciz");
        if (part || last)
            read_quoted(&string, part ? part : last);
        if (part)
            continue;
        if (string.size && strstr(buffer_text(&string), DESCRIPTION) &&
            !names_find(&seen, string.data, strlen(string.data))) {
            HostInstance instance = {.description = names_get(&seen, string.data)->text};
            if (read_description(arena, diags, kernels, &instance))
                VEC_PUSH(arena, &instances, instance);
        }
        string.size = 0;
    }
    if (instances.count)
        qsort(instances.items, instances.count, sizeof(HostInstance), compare_instances);
    return instances;
}

/* What the text says about a variable's symbol, kept in Name.builtin. */
enum { SYMBOL_IS_LOCAL = 1, SYMBOL_IS_DEFINED = 2 };

static Name *find_symbol(const Names *symbols, const char *text)
{
    return text ? names_find(symbols, text, strcspn(text, ":, \t\n")) : NULL;
}

static void copy_text(Buffer *out, const char *text, const Names *symbols)
{
    for (const char *line = text, *end; *line; line = end) {
        end = next_line(line);
        const Name *exported = find_symbol(symbols, operand_of(line, ".globl"));
        const char *common = operand_of(line, ".comm"), *equated = operand_of(line, ".set");
        Name *defined = find_symbol(symbols, common ? common : equated ? equated : line);
        if (defined)
            defined->builtin |= SYMBOL_IS_DEFINED;
        if (!exported || !(exported->builtin & SYMBOL_IS_LOCAL))
            buffer_append(out, line, (size_t)(end - line));
    }
}

static void add_string_address(Buffer *rows, Buffer *strings, const char *text)
{
    buffer_printf(rows, "\t.quad .Lbarracuda_text_%zu\n", strings->size);
    buffer_printf(strings, ".Lbarracuda_text_%zu:\n", strings->size);
    write_quoted(strings, ".string", text);
}

void assembly_add_with_table(Buffer *out, const char *text, const HostTable *table)
{
    Names symbols = {.arena = out->arena};
    for (uint32_t i = 0; i < table->variables.count; i++)
        names_get(&symbols, table->variables.items[i].host_symbol)->builtin =
            table->variables.items[i].is_local ? SYMBOL_IS_LOCAL : 0;
    copy_text(out, text, &symbols);

    Buffer strings = {.arena = out->arena};
    buffer_puts(out, "\n\t.section .data.rel.ro,\"aw\"\n\t.balign 8\n.Lbarracuda_kernels:\n");
    for (uint32_t i = 0; i < table->instances.count; i++) {
        add_string_address(out, &strings, table->instances.items[i].description);
        add_string_address(out, &strings, table->instances.items[i].device_name);
    }
    buffer_puts(out, ".Lbarracuda_variables:\n");
    uint32_t variable_count = 0;
    for (uint32_t i = 0; i < table->variables.count; i++) {
        const HostVariable *variable = &table->variables.items[i];
        if (!(names_get(&symbols, variable->host_symbol)->builtin & SYMBOL_IS_DEFINED))
            continue;
        buffer_printf(out, "\t.quad %s\n", variable->host_symbol);
        add_string_address(out, &strings, variable->device_name);
        buffer_printf(out, "\t.quad %llu\n", (unsigned long long)variable->managed_size);
        variable_count++;
    }
    buffer_printf(out, "__barracuda_module:\n\t.quad %s, .Lbarracuda_kernels, %u, .Lbarracuda_variables, %u\n",
                  table->image_symbol ? table->image_symbol : "0", table->instances.count, variable_count);
    buffer_printf(out, "\t.section .rodata\n%s", buffer_text(&strings));
}

void assembly_add_label(Buffer *out, const char *symbol, bool is_shared)
{
    buffer_puts(out, "\t.section .rodata\n\t.balign 16\n");
    if (is_shared)
        buffer_printf(out, "\t.weak %s\n", symbol);
    buffer_printf(out, "%s:\n", symbol);
}

void assembly_add_file(Buffer *out, const char *path)
{
    write_quoted(out, ".incbin", path);
}

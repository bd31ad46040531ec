#include "host/assembly.h"
#include "host/stub.h"

#include <stdlib.h>

/* These are barracuda/host/prelude.h's. */
#define RULES_RECORD "__barracuda_rules"
#define THREAD_INDEX "__barracuda_index"
#define IN_UNNAMED_NAMESPACE "_ZN12" MANGLED_UNNAMED_NAMESPACE
enum { USUAL_WIDEST_ALIGNMENT = 16 };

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

/* The start of what may be a symbol. The copies that g++ makes of a function add a suffix to its name, after a dot. */
static size_t symbol_length(const char *text)
{
    return strcspn(text, "\".:,@+() \t\n");
}

/* clang++ quotes a symbol that has a letter beyond ASCII. */
static const char *past_quote(const char *symbol)
{
    return symbol + (*symbol == '"');
}

static void add_symbol_address(Buffer *out, const char *symbol)
{
    const char *c = symbol;
    while (*c && (unsigned char)*c <= '~')
        c++;
    buffer_printf(out, *c ? "\t.quad \"%s\"\n" : "\t.quad %s\n", symbol);
}

typedef struct {
    const Name *caller, *callee;
    bool is_indirect;
} Call;

typedef struct {
    Arena *arena;
    Diags *diags;
    Rewritten rewritten;
    HostAssembly result;
    Names symbols;
    const Name *label; /* the last, which is the function that an instruction belongs to */
    VEC(Call) calls;
    Map stubs, device_functions; /* by Name.id */
} Reader;

static Name *read_symbol(Reader *r, const char *text)
{
    return names_intern(&r->symbols, past_quote(text), symbol_length(past_quote(text)));
}

static uint32_t number_at(const Mangled *record, uint32_t index)
{
    return (uint32_t)record->items.items[index]->number;
}

/* The record is __barracuda_instance<NUMBER, TYPE, SIZES..., ALIGNMENTS...>, and its next line holds the stub. */
static bool read_instance(Reader *r, const Mangled *record, const char *line)
{
    const char *stub = operand_of(line, ".quad");
    stub = stub ? stub : operand_of(line, ".xword");
    if (!stub || record->items.count != 3 || number_at(record, 0) >= r->rewritten.kernels.count)
        return false;
    const Name *symbol = read_symbol(r, stub);
    HostInstance instance = {symbol->text,
                             .identity = {demangle_name(r->arena, symbol->text), record->items.items[1],
                                          r->rewritten.kernels.items[number_at(record, 0)], r->rewritten.lambdas}};
    const Mangled *figures = record->items.items[2];
    for (uint32_t i = 0; i < figures->items.count; i++)
        VEC_PUSH(r->arena, i < figures->items.count / 2 ? &instance.sizes : &instance.alignments,
                 number_at(figures, i));
    if (!instance.identity.name)
        return false;
    void **is_known = map_slot(r->arena, &r->stubs, symbol->id);
    if (*is_known)
        diag_error(r->diags, instance.identity.loc,
                   "two kernels named '%s' have the same type and template arguments; give one a name of its own",
                   mangled_name_text(r->arena, instance.identity.name));
    *is_known = r;
    VEC_PUSH(r->arena, &r->result.instances, instance);
    return true;
}

static bool read_rules(Reader *r, const Mangled *record)
{
    const Mangled *figures = record->items.count ? record->items.items[0] : record;
    if (figures->items.count != 4)
        return false;
    uint32_t widest = number_at(figures, 0);
    r->result.rules = (HostLayoutRules){widest < USUAL_WIDEST_ALIGNMENT ? widest : 0, number_at(figures, 1),
                                        number_at(figures, 2), number_at(figures, 3)};
    return true;
}

static bool names_record(const char *symbol, const char *record)
{
    if (strncmp(symbol, IN_UNNAMED_NAMESPACE, strlen(IN_UNNAMED_NAMESPACE)) != 0)
        return false;
    char *name;
    return strtoul(symbol + strlen(IN_UNNAMED_NAMESPACE), &name, 10) == strlen(record) &&
           !strncmp(name, record, strlen(record));
}

static void read_label(Reader *r, const char *line)
{
    r->label = read_symbol(r, line);
    bool is_instance = names_record(r->label->text, STUB_RECORD);
    if (!is_instance && !names_record(r->label->text, RULES_RECORD))
        return;
    const Mangled *record = demangle_name(r->arena, r->label->text);
    if (!record || !(is_instance ? read_instance(r, record, next_line(line)) : read_rules(r, record)))
        diag_error(r->diags, 0, "cannot read which kernel the host compiler means by '%s'", r->label->text);
}

/* Calls and jumps, on x86-64 and AArch64. With -fno-plt, a `*` comes first. */
static const char *callee_of(const char *line)
{
    static const char *const mnemonics[] = {"call", "callq", "jmp", "jmpq", "bl", "b", "blr", "br"};
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++) {
        const char *operand = operand_of(line, mnemonics[i]);
        if (operand)
            return operand + (*operand == '*');
    }
    return NULL;
}

static void read_line(Reader *r, const char *line)
{
    const char *text = line + strspn(line, " \t");
    if (text == line && *line != '.' && line[strcspn(line, ": \t\n")] == ':') {
        read_label(r, line);
        return;
    }
    /* g++ makes one of a constructor's two symbols an alias of the other. */
    const char *alias = *text == '.' ? operand_of(text, ".set") : NULL;
    if (alias && alias[symbol_length(alias)] == ',') {
        const char *target = alias + symbol_length(alias) + 1;
        if (map_get(&r->device_functions, read_symbol(r, target + (*target == ' '))->id))
            *map_slot(r->arena, &r->device_functions, read_symbol(r, alias)->id) = r;
    }
    const char *callee = *text == 'c' || *text == 'j' || *text == 'b' ? callee_of(text) : NULL;
    if (!callee || !r->label)
        return;
    bool is_indirect = callee[-1] == '*' ? !strstr(arena_text(r->arena, callee, strcspn(callee, "\n")), "@GOT")
                                         : operand_of(text, "blr") || operand_of(text, "br");
    Call call = {r->label, read_symbol(r, callee), is_indirect};
    if (name_is(call.callee, REWRITE_TRAP))
        *map_slot(r->arena, &r->device_functions, call.caller->id) = r;
    else
        VEC_PUSH(r->arena, &r->calls, call);
}

/* What one function calls. A stub is never inlined. */
typedef struct {
    uint32_t configurations, launches, indirect_calls;
} Tally;

static void weigh_calls(Reader *r)
{
    HostEvidence *evidence = &r->result.evidence;
    Tally *tallies = ARENA_ARRAY(r->arena, Tally, r->symbols.count);
    for (uint32_t i = 0; i < r->calls.count; i++) {
        const Name *caller = r->calls.items[i].caller, *callee = r->calls.items[i].callee;
        bool is_thunk = !strncmp(caller->text, "_ZT", 3);
        evidence->calls_device_function |=
            map_get(&r->device_functions, callee->id) && !map_get(&r->device_functions, caller->id) && !is_thunk;
        Tally *tally = &tallies[caller->id];
        tally->configurations +=
            name_is(callee, "__barracudaPushLaunch") || name_is(callee, "__barracudaPushLaunch_per_thread");
        tally->launches += map_get(&r->stubs, callee->id) != NULL;
        tally->indirect_calls += r->calls.items[i].is_indirect;
    }
    for (const Tally *tally = tallies; tally < tallies + r->symbols.count; tally++)
        evidence->has_unpaired_launch |=
            tally->launches > tally->configurations || tally->configurations > tally->launches + tally->indirect_calls;
}

static int compare_instances(const void *a, const void *b)
{
    return strcmp(((const HostInstance *)a)->stub, ((const HostInstance *)b)->stub);
}

HostAssembly assembly_read(Arena *arena, Diags *diags, const char *text, Rewritten rewritten)
{
    Reader r = {arena, diags, rewritten, .result = {.text = text}, .symbols = {.arena = arena}};
    for (const char *line = text; *line; line = next_line(line))
        read_line(&r, line);
    weigh_calls(&r);
    r.result.evidence.reads_thread_index = strstr(text, THREAD_INDEX) != NULL;
    if (r.result.instances.count)
        qsort(r.result.instances.items, r.result.instances.count, sizeof(HostInstance), compare_instances);
    return r.result;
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

/* What the text says about the symbols of the table's variables. */
typedef struct {
    Names names;
    Map local, defined; /* by Name.id */
} Shadows;

static const Name *find_shadow(const Shadows *shadows, const char *text)
{
    return text ? names_find(&shadows->names, past_quote(text), strcspn(past_quote(text), "\":, \t\n")) : NULL;
}

static void copy_text(Buffer *out, const char *text, Shadows *shadows)
{
    for (const char *line = text, *end; *line; line = end) {
        end = next_line(line);
        const char *definition = operand_of(line, ".comm");
        definition = definition ? definition : operand_of(line, ".set");
        const Name *defined = find_shadow(shadows, definition ? definition : line);
        if (defined)
            *map_slot(out->arena, &shadows->defined, defined->id) = shadows;
        const Name *exported = find_shadow(shadows, operand_of(line, ".globl"));
        if (!exported || !map_get(&shadows->local, exported->id))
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
    Shadows shadows = {.names = {.arena = out->arena}};
    for (uint32_t i = 0; i < table->variables.count; i++) {
        const Name *symbol = names_get(&shadows.names, table->variables.items[i].host_symbol);
        *map_slot(out->arena, &shadows.local, symbol->id) = table->variables.items[i].is_local ? &shadows : NULL;
    }
    if (table->variables.count)
        copy_text(out, text, &shadows);
    else
        buffer_puts(out, text);

    Buffer strings = {.arena = out->arena};
    buffer_puts(out, "\n\t.section .data.rel.ro,\"aw\"\n\t.balign 8\n.Lbarracuda_kernels:\n");
    for (uint32_t i = 0; i < table->instances.count; i++) {
        add_symbol_address(out, table->instances.items[i].stub);
        add_string_address(out, &strings, table->instances.items[i].device_name);
    }
    buffer_puts(out, ".Lbarracuda_variables:\n");
    uint32_t variable_count = 0;
    for (uint32_t i = 0; i < table->variables.count; i++) {
        const HostVariable *variable = &table->variables.items[i];
        if (!map_get(&shadows.defined, names_get(&shadows.names, variable->host_symbol)->id))
            continue;
        add_symbol_address(out, variable->host_symbol);
        add_string_address(out, &strings, variable->device_name);
        buffer_printf(out, "\t.quad %llu\n", (unsigned long long)variable->managed_size);
        variable_count++;
    }
    buffer_printf(out, "__barracuda_module:\n\t.quad %s, .Lbarracuda_kernels, %u, .Lbarracuda_variables, %u\n",
                  table->image_symbol ? table->image_symbol : "0", table->instances.count, variable_count);
    /* To a __host__ __device__ function that reads them, the host is the only thread of the only block. */
    buffer_puts(out,
                "\t.section .rodata\n\t.balign 4\n" THREAD_INDEX ":\n" THREAD_INDEX "_of_block:\n\t.long 0, 0, 0\n");
    buffer_puts(out, THREAD_INDEX "_count:\n" THREAD_INDEX "_count_of_blocks:\n\t.long 1, 1, 1\n");
    buffer_puts(out, buffer_text(&strings));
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

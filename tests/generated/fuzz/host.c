/* The targets that read what the host compiler writes, and the names that it mangles. */
#include "front/parse/parse.h"
#include "host/prune.h"
#include "host/rewrite.h"
#include "host/rules.h"
#include "runtime/loader/device.h"
#include "tests/generated/fuzz/target.h"

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

bool fuzz_rewriter(Trial *trial)
{
    Diags *diags = &trial->diags;
    HostText text = host_text_read(&trial->arena, diags, trial_add_file(trial, "input.ii", trial->text));
    names_get(text.names, "__barracuda_extend"); /* as with --extended-lambda */
    Outline outline = outline_read(diags, &text);
    Editor editor = editor_open(diags, &text);
    host_rewrite(&editor, NULL);
    prune_library(&editor);
    Buffer plain = editor_finish(&editor);
    if (diags->error_count)
        return false;
    EXPECT(count_lines(buffer_text(&plain)) == count_lines(trial->text), "lines have moved:\n%s", plain.data);
    Suspicions suspicions = rules_suspect(diags, &outline, (HostEvidence){true, true, true});
    rules_write_probe(diags, &suspicions);
    rules_judge(diags, &suspicions, trial->text);
    return true;
}

static bool read_assembly(Trial *trial)
{
    static uint32_t places[3];
    static const HostVariable variables[] = {{"counter", "counter", 0, true}, {"_ZL5table", "table", 64, false}};
    HostAssembly assembly =
        assembly_read(&trial->arena, &trial->diags, trial->text, (Rewritten){.kernels = {places, COUNT_OF(places), 0}});
    HostTable table = {.instances = assembly.instances};
    for (uint32_t i = 0; i < table.instances.count; i++)
        table.instances.items[i].device_name = table.instances.items[i].stub;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        VEC_PUSH(&trial->arena, &table.variables, variables[i]);
    Buffer out = {.arena = &trial->arena};
    assembly_add_with_table(&out, trial->text, &table);
    return table.instances.count && !trial->diags.error_count;
}

static Unit *read_program(Trial *trial)
{
    static const char program[] =
        "struct S { int a; int f() const; int f(); template <class> struct M; }; enum E { X };"
        "namespace n { namespace { struct H; } template <class T, auto V> struct P { struct I; }; }"
        "__device__ int v, array[2]; template <class T> __device__ T w; __device__ int f(int), f(float);"
        "template <class T> __device__ T g(T); template <class T> __device__ T g(T *);"
        "template <class... T> __global__ void k(T...) {} template <auto... V> __global__ void k() {}"
        "template <template <class> class, int &> __global__ void k() {} __global__ void k(S) {}";
    TokenVec tokens = pp_tokenize_for_parser(&trial->names, &trial->diags, trial_add_file(trial, "k.cu", program));
    return parse_declarations(&trial->names, &trial->diags, tokens, &(ParseOptions){0});
}

/* Each word that is mangled is looked for in a small program, with a type that tells no overload from another. */
static bool demangle_words(Trial *trial)
{
    Unit *unit = NULL;
    bool has_read = false;
    for (const char *word = trial->text; (word = strstr(word, "_Z"));) {
        size_t length = strcspn(word, ": \t\n");
        const Mangled *name = demangle_name(&trial->arena, arena_text(&trial->arena, word, length));
        word += length;
        if (!name)
            continue;
        EXPECT(name->parts < MAX_MANGLED_PARTS && name->height <= MAX_MANGLED_DEPTH, "a name passes the limits");
        unit = unit ? unit : read_program(trial);
        const Function *kernel = identify_kernel(unit, &(KernelIdentity){name, .type = name});
        EXPECT(!kernel || !strcmp(mangled_name_text(&trial->arena, name), "k"), "another name gave the kernel");
        identify_variable(unit, name);
        has_read = true;
    }
    return has_read;
}

/* Each word is a kernel's symbol, and the first few are also names to look for. */
static bool find_kernels(Trial *trial)
{
    enum { SEARCHES = 4 };
    VEC(HsacoKernel) kernels = {0};
    for (const char *word = trial->text; *(word += strspn(word, " \t\n"));) {
        size_t length = strcspn(word, " \t\n");
        VEC_PUSH(&trial->arena, &kernels, (HsacoKernel){.name = arena_text(&trial->arena, word, length)});
        word += length;
    }
    BarracudaModule module = {.object = {.kernels = kernels.items, .kernel_count = kernels.count},
                              .kernels = ARENA_ARRAY(&trial->arena, BarracudaKernel, kernels.count)};
    bool has_found = false;
    for (uint32_t i = 0; i < MIN(kernels.count, SEARCHES); i++) {
        char *name = kernels.items[i].name;
        BarracudaKernel *kernel;
        kernels.items[i].name = arena_text(&trial->arena, "", 0);
        has_found |= barracuda_find_kernel(&module, name, &kernel) == BARRACUDA_OK;
    }
    return has_found;
}

bool fuzz_demangler(Trial *trial)
{
    bool has_instances = read_assembly(trial), has_names = demangle_words(trial);
    return find_kernels(trial) || has_instances || has_names;
}

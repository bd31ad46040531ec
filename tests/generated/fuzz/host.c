/* The targets that read what the host compiler writes, and the names that it mangles. */
#include "host/assembly.h"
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
    HostHalf half =
        host_rewrite(&trial->arena, &trial->diags, &device_library, trial_add_file(trial, "input.ii", trial->text));
    if (trial->diags.error_count)
        return false;
    EXPECT(count_lines(buffer_text(&half.text)) == count_lines(trial->text), "lines have moved:\n%s", half.text.data);
    return true;
}

static bool read_assembly(Trial *trial)
{
    static HostKernel kernels[] = {
        {"::plain", "", 0, true}, {"::generic", "", 0, false}, {"::a::special", "<1>", 0, false}};
    static const HostVariable variables[] = {{"counter", "counter", 0, true}, {"_ZL5table", "table", 64, false}};
    HostKernelVec known = {kernels, COUNT_OF(kernels), 0};
    HostTable table = {.instances = assembly_find_instances(&trial->arena, &trial->diags, trial->text, known)};
    for (uint32_t i = 0; i < table.instances.count; i++)
        table.instances.items[i].device_name = table.instances.items[i].kernel->name;
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        VEC_PUSH(&trial->arena, &table.variables, variables[i]);
    Buffer out = {.arena = &trial->arena};
    assembly_add_with_table(&out, trial->text, &table);
    return table.instances.count && !trial->diags.error_count;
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
    bool has_instances = read_assembly(trial);
    return find_kernels(trial) || has_instances;
}

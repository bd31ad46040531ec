/* The writer against the reader, and the reader against damaged files. */
#include "target/hsaco/elf.h"
#include "target/hsaco/read.h"
#include "target/hsaco/write.h"
#include "tests/support/check.h"

#include <stdlib.h>

enum { KERNEL_COUNT = 20, HELPER = KERNEL_COUNT, ARGUMENT_COUNT = 40 };

static const uint8_t table_bytes[24] = {1, 2, 3};
static const HsacoPointer table_pointers[] = {{8, {HSACO_FUNCTION, HELPER}, 0}, {16, {HSACO_DATA, 1}, 12}};

static void add_kernel(Arena *arena, HsacoInput *input, uint32_t index, const HsacoArgument *arguments)
{
    HsacoFunction function = {arena_printf(arena, "kernel_%0*u", (int)(15 * index), index), index * 256, 200};
    HsacoKernelInput kernel = {.function = index,
                               .arguments = arguments,
                               .argument_count = 2 * index,
                               .has_hidden_block = index % 2,
                               .lds_bytes = index * 3000,
                               .scratch_bytes = index * 8000,
                               .vgprs = 1 + index * 13,
                               .max_block_threads = 1024,
                               .user_sgprs = 2,
                               .workgroup_ids = index ? 7 : 1,
                               .workitem_dimensions = index ? 3 : 1};
    VEC_PUSH(arena, &input->functions, function);
    VEC_PUSH(arena, &input->kernels, kernel);
}

static Buffer sample(Arena *arena, const Processor *processor, uint32_t kernel_count)
{
    HsacoInput input = {.processor = processor, .text.arena = arena};
    HsacoArgument *arguments = ARENA_ARRAY(arena, HsacoArgument, ARGUMENT_COUNT);
    for (uint32_t i = 0; i < ARGUMENT_COUNT; i++)
        arguments[i] = (HsacoArgument){8 * i, i % 2 ? 2 : 8, i % 2 ? ARGUMENT_BY_VALUE : ARGUMENT_GLOBAL_BUFFER};
    buffer_extend(&input.text, (size_t)kernel_count * 256 + 16);
    for (uint32_t i = 0; i < kernel_count; i++)
        add_kernel(arena, &input, i, arguments);
    HsacoPointer *pointers = arena_copy(arena, table_pointers, sizeof table_pointers);
    pointers[0].target.index = kernel_count;
    VEC_PUSH(arena, &input.functions, ((HsacoFunction){"helper", kernel_count * 256, 16}));
    VEC_PUSH(arena, &input.data, ((HsacoData){"table", table_bytes, sizeof table_bytes, 8, false, true, pointers, 2}));
    VEC_PUSH(arena, &input.data, ((HsacoData){"zeros", NULL, 100000, 128, true, true, NULL, 0}));
    VEC_PUSH(arena, &input.data, ((HsacoData){"text", table_bytes, 3, 1, false, false, NULL, 0}));
    for (uint32_t half = 0; half < 2; half++)
        VEC_PUSH(arena, &input.fixups, ((HsacoFixup){8 + 4 * half, 4, half, {HSACO_DATA, 2}, 2}));
    return hsaco_write(arena, &input);
}

static uint64_t word_at(const uint8_t *image, uint64_t address)
{
    uint64_t word;
    memcpy(&word, image + address, sizeof word);
    return word;
}

static void check_kernels(const Hsaco *object)
{
    CHECK_EQ(object->kernel_count, KERNEL_COUNT);
    for (uint32_t i = 0; i < object->kernel_count; i++) {
        const HsacoKernel *kernel = &object->kernels[i];
        CHECK_EQ(strtoul(kernel->name + strlen("kernel_"), NULL, 10), i);
        CHECK_EQ(kernel->entry_address - object->kernels[0].entry_address, i * 256);
        CHECK(kernel->explicit_count == 2 * i && kernel->vgprs == 1 + i * 13);
        CHECK(kernel->descriptor.lds_bytes == i * 3000 && kernel->descriptor.scratch_bytes == i * 8000);
        CHECK_EQ(kernel->descriptor.kernarg_bytes, i % 2 ? 16 * i + 256 : i ? 16 * i - 4 : 0);
        CHECK_EQ(kernel->descriptor.rsrc1,
                 (object->processor->generation == GFX11 ? 0xe02f0000 : 0xe00f0000) + i * 13 / 8);
        CHECK(kernel->descriptor.rsrc2 == (i ? 0x1385 : 0x84) && kernel->descriptor.properties == 0x408);
        if (i % 2) {
            const HsacoArgument *last = &kernel->arguments[kernel->argument_count - 1];
            CHECK(last->kind == ARGUMENT_DYNAMIC_LDS_SIZE && last->offset == 16 * i + 120);
        }
    }
}

static void check_image(Arena *arena, const Hsaco *object)
{
    const uint64_t base = 0x7f0000000000, code = object->kernels[0].entry_address;
    const HsacoDefinition *table = hsaco_find_object(object, "table"), *zeros = hsaco_find_object(object, "zeros");
    uint8_t *image = arena_alloc(arena, object->image_size);
    ASSERT(table && zeros);
    hsaco_load_image(object, image, base);
    CHECK(!hsaco_find_object(object, "text") && !hsaco_find_object(object, "helper") && zeros->address % 128 == 0);
    CHECK_EQ(word_at(image, table->address), 0x030201);
    CHECK_EQ(word_at(image, table->address + 8), base + code + (uint64_t)HELPER * 256);
    CHECK_EQ(word_at(image, table->address + 16), base + zeros->address + 12);
    CHECK_EQ(image[code + 4 + word_at(image, code + 8)], 3);
    CHECK_EQ(word_at(image, code + (uint64_t)HELPER * 256 + 128 + 376), 0xbf9f0000bf9f0000);
}

static void what_is_written_reads_back(void)
{
    Arena arena = {0};
    for (size_t i = 0; processor_at(i); i++) {
        Buffer file = sample(&arena, processor_at(i), KERNEL_COUNT);
        Hsaco object;
        const char *error = hsaco_read(&object, file.data, file.size);
        if (!CHECK_MSG(!error, "%s", error))
            continue;
        CHECK(object.processor == processor_at(i) && hsaco_file_size(file.data) == file.size && file.size < 100000);
        check_kernels(&object);
        check_image(&arena, &object);
        hsaco_free(&object);
    }
    arena_free(&arena);
}

static void a_module_may_be_empty(void)
{
    Arena arena = {0};
    Buffer file = hsaco_write(&arena, &(HsacoInput){.processor = processor_at(0)});
    Hsaco object;
    CHECK(!hsaco_read(&object, file.data, file.size) && object.kernel_count == 0);
    hsaco_free(&object);
    arena_free(&arena);
}

static bool is_accepted(const void *bytes, size_t size)
{
    Hsaco object;
    if (hsaco_read(&object, bytes, size))
        return false;
    uint8_t *image = object.image_size < 1 << 20 ? calloc(1, object.image_size) : NULL;
    if (image)
        hsaco_load_image(&object, image, 0);
    for (uint32_t i = 0; i < object.kernel_count; i++)
        CHECK(object.kernels[i].entry_address < object.image_size);
    free(image);
    hsaco_free(&object);
    return true;
}

static void damaged_files_do_no_harm(void)
{
    static const uint8_t telling_bytes[] = {0, 1, 0x7f, 0x80, 0xdd, 0xdf, 0xff};
    Arena arena = {0};
    Buffer file = sample(&arena, processor_at(0), 2);
    size_t refused = 0;
    for (size_t size = 0; size < file.size; size++)
        CHECK(!is_accepted(file.data, size));
    for (size_t at = 0; at < file.size; at++) {
        char saved = file.data[at];
        for (size_t i = 0; i < COUNT_OF(telling_bytes); i++) {
            file.data[at] = (char)telling_bytes[i];
            refused += !is_accepted(file.data, file.size);
        }
        file.data[at] = saved;
    }
    CHECK(refused > 1000 && is_accepted(file.data, file.size));
    arena_free(&arena);
}

static ElfSection *section_of_type(Buffer file, uint32_t type)
{
    ElfSection *section = (ElfSection *)(void *)(file.data + ((ElfHeader *)(void *)file.data)->sections_offset);
    while (section->type != type)
        section++;
    return section;
}

/* Each of these makes ROCr crash, or load the file wrongly without a word. */
static void refuses_what_rocr_mishandles(void)
{
    Arena arena = {0};
    for (int fault = 0; fault < 7; fault++) {
        Buffer file = sample(&arena, processor_at(0), 2);
        ElfSection *symbols = section_of_type(file, SHT_SYMTAB), *relocations = section_of_type(file, SHT_RELA);
        ElfSegment *segments = (ElfSegment *)(void *)(file.data + sizeof(ElfHeader));
        ElfSymbol *last_symbol = (ElfSymbol *)(void *)(file.data + symbols->offset + symbols->size) - 1;
        switch (fault) {
        case 0: relocations->link = 0; break;
        case 1: relocations->info = 1; break;
        case 2: relocations->type = SHT_REL; break;
        case 3: section_of_type(file, SHT_HASH)->type = SHT_NULL; break;
        case 4: symbols->type = SHT_PROGBITS; break;
        case 5: last_symbol->section = 0xfff1; break;
        default: SWAP(ElfSegment, segments[2], segments[3]);
        }
        CHECK_MSG(!is_accepted(file.data, file.size), "fault %d", fault);
    }
    arena_free(&arena);
}

int main(void)
{
    RUN(what_is_written_reads_back);
    RUN(a_module_may_be_empty);
    RUN(damaged_files_do_no_harm);
    RUN(refuses_what_rocr_mishandles);
    return check_status();
}

/* Checks an ELF file and finds its segments, symbols and kernels. Each step returns NULL or the reason for refusal,
 * and may rely on the checks of the steps before it. */
#include "target/hsaco/read.h"

#include "target/hsaco/elf.h"
#include "target/hsaco/metadata.h"

#include <stdlib.h>

#define MAX_IMAGE_BYTES ((uint64_t)1 << 40)

const char hsaco_out_of_memory[] = "out of memory";

static ElfHeader header_of(const uint8_t *file)
{
    ElfHeader header;
    memcpy(&header, file, sizeof header);
    return header;
}

static ElfSegment segment_at(const uint8_t *file, size_t index)
{
    ElfSegment segment;
    memcpy(&segment, file + header_of(file).segments_offset + index * sizeof segment, sizeof segment);
    return segment;
}

static ElfSection section_at(const uint8_t *file, size_t index)
{
    ElfSection section;
    memcpy(&section, file + header_of(file).sections_offset + index * sizeof section, sizeof section);
    return section;
}

static ElfSymbol symbol_at(const uint8_t *file, const ElfSection *table, size_t index)
{
    ElfSymbol symbol;
    memcpy(&symbol, file + table->offset + index * sizeof symbol, sizeof symbol);
    return symbol;
}

static const HsacoSegment *segment_holding(const Hsaco *object, uint64_t address, uint64_t size)
{
    for (uint32_t i = 0; i < object->segment_count; i++) {
        const HsacoSegment *segment = &object->segments[i];
        if (address >= segment->address && range_fits(address - segment->address, size, segment->size))
            return segment;
    }
    return NULL;
}

static const char *read_header(Hsaco *object)
{
    if (object->file_size < sizeof(ElfHeader) || memcmp(object->file, ELF_MAGIC, 4) != 0)
        return "not an ELF file";
    ElfHeader header = header_of(object->file);
    if (header.word_class != ELF_CLASS64 || header.byte_order != ELF_LITTLE_ENDIAN || header.os != ELF_OS_HSA ||
        header.machine != ELF_MACHINE_AMDGPU || header.version != 1 || header.ident_version != 1)
        return "not a code object for an AMD GPU";
    if (header.type != ELF_SHARED_OBJECT)
        return "the code object is not linked";
    if (header.abi_version != ELF_ABI_OBJECT_V5 && header.abi_version != ELF_ABI_OBJECT_V6)
        return "the code object's version is neither 5 nor 6";
    object->processor = processor_with_elf_flags(header.flags);
    if (!object->processor)
        return "the code object's processor is not a known GFX11 or GFX12 one";
    if (header.segment_size != sizeof(ElfSegment) || header.section_size != sizeof(ElfSection) ||
        header.names_section >= header.section_count)
        return "the ELF header is malformed";
    if (!range_fits(header.segments_offset, header.segment_count * sizeof(ElfSegment), object->file_size) ||
        !range_fits(header.sections_offset, header.section_count * sizeof(ElfSection), object->file_size))
        return "the file is cut short";
    return NULL;
}

static const char *read_segments(Hsaco *object)
{
    size_t count = header_of(object->file).segment_count;
    object->segments = calloc(count + 1, sizeof *object->segments);
    if (!object->segments)
        return hsaco_out_of_memory;
    for (size_t i = 0; i < count; i++) {
        ElfSegment segment = segment_at(object->file, i);
        if (!range_fits(segment.offset, segment.file_size, object->file_size))
            return "a segment lies outside the file";
        if (segment.type != PT_LOAD)
            continue;
        if (segment.file_size > segment.memory_size ||
            !range_fits(segment.address, segment.memory_size, MAX_IMAGE_BYTES))
            return "a segment has an impossible size";
        if (segment.address < object->image_size || (!object->segment_count && segment.address))
            return "the segments do not ascend from address 0";
        object->segments[object->segment_count++] = (HsacoSegment){.address = segment.address,
                                                                   .size = segment.memory_size,
                                                                   .file_offset = segment.offset,
                                                                   .file_size = segment.file_size,
                                                                   .is_writable = (segment.flags & PF_W) != 0,
                                                                   .is_executable = (segment.flags & PF_X) != 0};
        object->image_size = segment.address + segment.memory_size;
    }
    return object->image_size ? NULL : "there is nothing to load";
}

static bool is_symbol_table(const ElfSection *section)
{
    return section->type == SHT_SYMTAB || section->type == SHT_DYNSYM;
}

static const char *check_section_bounds(Hsaco *object)
{
    ElfHeader header = header_of(object->file);
    ElfSection names = section_at(object->file, header.names_section);
    for (size_t i = 0; i < header.section_count; i++) {
        ElfSection section = section_at(object->file, i);
        if ((section.type == SHT_NULL) != (i == 0) || section.link >= header.section_count ||
            names.type != SHT_STRTAB || section.name >= names.size)
            return "a section header is malformed";
        if (!range_fits(section.offset, section.type == SHT_NOBITS ? 0 : section.size, object->file_size))
            return "a section lies outside the file";
        if (section.type == SHT_STRTAB && (!section.size || object->file[section.offset + section.size - 1]))
            return "a string table is not terminated";
    }
    return NULL;
}

static const char *check_symbols(const Hsaco *object, const ElfSection *table)
{
    ElfSection names = section_at(object->file, table->link);
    if (names.type != SHT_STRTAB || table->entry_size != sizeof(ElfSymbol) || table->size % sizeof(ElfSymbol))
        return "a symbol table is malformed";
    for (size_t i = 0; i < table->size / sizeof(ElfSymbol); i++) {
        ElfSymbol symbol = symbol_at(object->file, table, i);
        unsigned type = symbol.info & STT_MASK;
        if (symbol.name >= names.size)
            return "a symbol's name lies outside its string table";
        if (!symbol.section && (i || symbol.info))
            return "the code object uses a symbol that it does not define";
        if (type != STT_OBJECT && type != STT_FUNC)
            continue;
        if (symbol.section >= header_of(object->file).section_count ||
            !(section_at(object->file, symbol.section).flags & SHF_ALLOC) ||
            !segment_holding(object, symbol.value, symbol.size))
            return "a symbol lies outside the loaded image";
    }
    return NULL;
}

/* Among equal names, exported objects come first. */
static int compare_definitions(const void *left, const void *right)
{
    const HsacoDefinition *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (b->is_exported && !b->is_function) - (a->is_exported && !a->is_function);
}

static const char *read_definitions(Hsaco *object, const ElfSection *table)
{
    size_t count = table->size / sizeof(ElfSymbol);
    const char *names = (const char *)object->file + section_at(object->file, table->link).offset;
    if (object->definitions)
        return "there are two symbol tables";
    HsacoDefinition *definitions = object->definitions = calloc(count + 1, sizeof *definitions);
    if (!definitions)
        return hsaco_out_of_memory;
    for (size_t i = 1; i < count; i++) {
        ElfSymbol symbol = symbol_at(object->file, table, i);
        unsigned type = symbol.info & STT_MASK;
        if (type == STT_OBJECT || type == STT_FUNC)
            definitions[object->definition_count++] = (HsacoDefinition){names + symbol.name, symbol.value, symbol.size,
                                                                        type == STT_FUNC, symbol.info >= SYMBOL_GLOBAL};
    }
    qsort(definitions, object->definition_count, sizeof *definitions, compare_definitions);
    for (uint32_t i = 1; i < object->definition_count; i++) {
        const HsacoDefinition *definition = &definitions[i];
        if (definition->is_exported && !definition->is_function && !compare_definitions(definition - 1, definition))
            return "two exported objects have the same name";
    }
    return NULL;
}

static const char *read_relocations(Hsaco *object, const ElfSection *section)
{
    ElfSection symbols = section_at(object->file, section->link);
    size_t count = section->size / sizeof(ElfRelocation);
    if (section->type != SHT_RELA || section->info || !is_symbol_table(&symbols) || object->relocations ||
        section->entry_size != sizeof(ElfRelocation) || section->size % sizeof(ElfRelocation))
        return "a relocation section is not of the kind that the HSA loader applies";
    object->relocations = calloc(count + 1, sizeof *object->relocations);
    if (!object->relocations)
        return hsaco_out_of_memory;
    for (size_t i = 0; i < count; i++) {
        ElfRelocation entry;
        memcpy(&entry, object->file + section->offset + i * sizeof entry, sizeof entry);
        if (entry.type != R_AMDGPU_ABS64 && entry.type != R_AMDGPU_RELATIVE64)
            return "a relocation is neither R_AMDGPU_ABS64 nor R_AMDGPU_RELATIVE64";
        if (entry.symbol >= symbols.size / sizeof(ElfSymbol) || !segment_holding(object, entry.address, 8))
            return "a relocation lies outside the loaded image";
        uint64_t base = entry.type == R_AMDGPU_ABS64 ? symbol_at(object->file, &symbols, entry.symbol).value : 0;
        object->relocations[object->relocation_count++] = (HsacoRelocation){entry.address, base + entry.addend};
    }
    return NULL;
}

static const char *read_tables(Hsaco *object)
{
    for (size_t i = 0; i < header_of(object->file).section_count; i++) {
        ElfSection section = section_at(object->file, i);
        const char *error = is_symbol_table(&section) ? check_symbols(object, &section) : NULL;
        if (!error && section.type == SHT_SYMTAB)
            error = read_definitions(object, &section);
        if (section.type == SHT_RELA || section.type == SHT_REL)
            error = read_relocations(object, &section);
        if (error)
            return error;
    }
    return object->definitions ? NULL : "the code object is stripped, and the HSA loader needs its symbol table";
}

static const char *read_notes_of(Hsaco *object, const ElfSection *section)
{
    const uint8_t *bytes = object->file + section->offset;
    for (uint64_t at = 0; range_fits(at, sizeof(ElfNote), section->size);) {
        ElfNote note;
        memcpy(&note, bytes + at, sizeof note);
        uint64_t start = at + sizeof note + align_up(note.owner_size, 4);
        if (!range_fits(start, note.size, section->size))
            return "a note is cut short";
        const char *error = note.type == NT_AMDGPU_METADATA && !object->kernels
                                ? metadata_read(object, bytes + start, note.size)
                                : NULL;
        if (error)
            return error;
        at = start + align_up(note.size, 4);
    }
    return NULL;
}

static const char *read_notes(Hsaco *object)
{
    for (size_t i = 0; i < header_of(object->file).section_count; i++) {
        ElfSection section = section_at(object->file, i);
        const char *error = section.type == SHT_NOTE ? read_notes_of(object, &section) : NULL;
        if (error)
            return error;
    }
    return object->kernels ? NULL : "the code object has no kernel metadata";
}

static const char *read_descriptor(const Hsaco *object, HsacoKernel *kernel)
{
    const HsacoSegment *home = segment_holding(object, kernel->descriptor_address, sizeof kernel->descriptor);
    if (!home || kernel->descriptor_address % HSACO_DESCRIPTOR_ALIGNMENT ||
        !range_fits(kernel->descriptor_address - home->address, sizeof kernel->descriptor, home->file_size))
        return "a kernel descriptor is misplaced";
    memcpy(&kernel->descriptor, object->file + home->file_offset + (kernel->descriptor_address - home->address),
           sizeof kernel->descriptor);
    kernel->entry_address = kernel->descriptor_address + (uint64_t)kernel->descriptor.entry_distance;
    const HsacoSegment *code = segment_holding(object, kernel->entry_address, 4);
    if (!code || !code->is_executable || kernel->entry_address % HSACO_ENTRY_ALIGNMENT)
        return "a kernel's entry point is misplaced";
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        if (!range_fits(kernel->arguments[i].offset, kernel->arguments[i].size, kernel->descriptor.kernarg_bytes))
            return "a kernel's argument lies outside its argument block";
    return NULL;
}

static const char *read_descriptors(Hsaco *object)
{
    const char *error = NULL;
    for (uint32_t i = 0; i < object->kernel_count && !error; i++)
        error = read_descriptor(object, &object->kernels[i]);
    return error;
}

const char *hsaco_read(Hsaco *object, const void *bytes, size_t size)
{
    static const char *(*const steps[])(Hsaco *) = {read_header, read_segments, check_section_bounds,
                                                    read_tables, read_notes,    read_descriptors};
    *object = (Hsaco){.file = malloc(MAX(size, 1)), .file_size = size};
    if (!object->file)
        return hsaco_out_of_memory;
    if (size)
        memcpy(object->file, bytes, size);
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const char *error = steps[i](object);
        if (error) {
            hsaco_free(object);
            return error;
        }
    }
    return NULL;
}

void hsaco_free(Hsaco *object)
{
    for (uint32_t i = 0; i < object->kernel_count; i++) {
        free(object->kernels[i].name);
        free(object->kernels[i].arguments);
    }
    free(object->kernels);
    free(object->definitions);
    free(object->relocations);
    free(object->segments);
    free(object->file);
    *object = (Hsaco){0};
}

size_t hsaco_file_size(const void *bytes)
{
    if (strncmp(bytes, ELF_MAGIC, 4) != 0)
        return 0;
    ElfHeader header = header_of(bytes);
    if (header.word_class != ELF_CLASS64 || header.machine != ELF_MACHINE_AMDGPU)
        return sizeof header;
    uint64_t size = header.sections_offset + header.section_count * sizeof(ElfSection);
    for (size_t i = 0; i < header.section_count; i++) {
        ElfSection section = section_at(bytes, i);
        if (section.type != SHT_NOBITS)
            size = MAX(size, section.offset + section.size);
    }
    return size;
}

const HsacoDefinition *hsaco_find_object(const Hsaco *object, const char *name)
{
    HsacoDefinition key = {.name = name, .is_exported = true};
    return bsearch(&key, object->definitions, object->definition_count, sizeof key, compare_definitions);
}

const uint8_t *hsaco_find_section(const Hsaco *object, const char *name, uint64_t *size)
{
    ElfHeader header = header_of(object->file);
    const char *names = (const char *)object->file + section_at(object->file, header.names_section).offset;
    for (size_t i = 0; i < header.section_count; i++) {
        ElfSection section = section_at(object->file, i);
        if (section.type != SHT_NOBITS && !strcmp(names + section.name, name)) {
            *size = section.size;
            return object->file + section.offset;
        }
    }
    return NULL;
}

bool hsaco_is_descriptor(const HsacoDefinition *definition)
{
    const char *suffix = strrchr(definition->name, '.');
    return suffix && !strcmp(suffix, ".kd");
}

void hsaco_load_image(const Hsaco *object, uint8_t *image, uint64_t base)
{
    for (uint32_t i = 0; i < object->segment_count; i++) {
        const HsacoSegment *segment = &object->segments[i];
        memcpy(image + segment->address, object->file + segment->file_offset, segment->file_size);
    }
    for (uint32_t i = 0; i < object->relocation_count; i++) {
        uint64_t value = base + object->relocations[i].target;
        memcpy(image + object->relocations[i].address, &value, sizeof value);
    }
}

/* Writes a code object, which is an ELF shared library. Every section is first built at its final size, with
 * addresses relative to the sections that they point into. Once the sections have their places, the addresses are
 * patched. */
#include "target/hsaco/write.h"

#include "target/hsaco/debug_format.h"
#include "target/hsaco/debug_write.h"
#include "target/hsaco/elf.h"
#include "target/hsaco/metadata.h"

#define S_CODE_END 0xbf9f0000U
enum { PAGE_BYTES = 4096, CODE_LINE_BYTES = 128, CODE_PADDING_BYTES = 384, SEGMENT_COUNT = 6, DYNAMIC_ENTRIES = 9 };

typedef enum {
    NONE,
    NOTE,
    DYNSYM,
    HASH,
    DYNSTR,
    RELA,
    RODATA,
    TEXT,
    DYNAMIC,
    DATA,
    BSS,
    DWARF_ABBREVIATIONS,
    DWARF_INFO,
    DWARF_RANGES,
    DWARF_LINES,
    OWN_DEBUG,
    SYMTAB,
    SHSTRTAB,
    STRTAB,
    SECTION_COUNT
} SectionId;

static const struct {
    const char *name;
    uint32_t type, flags, alignment, entry_size;
    SectionId link;
} shapes[SECTION_COUNT] = {
    [NONE] = {"", SHT_NULL, 0, 0, 0, NONE},
    [NOTE] = {".note", SHT_NOTE, SHF_ALLOC, 4, 0, NONE},
    [DYNSYM] = {".dynsym", SHT_DYNSYM, SHF_ALLOC, 8, sizeof(ElfSymbol), DYNSTR},
    [HASH] = {".hash", SHT_HASH, SHF_ALLOC, 4, 4, DYNSYM},
    [DYNSTR] = {".dynstr", SHT_STRTAB, SHF_ALLOC, 1, 0, NONE},
    [RELA] = {".rela.dyn", SHT_RELA, SHF_ALLOC, 8, sizeof(ElfRelocation), DYNSYM},
    [RODATA] = {".rodata", SHT_PROGBITS, SHF_ALLOC, HSACO_DESCRIPTOR_ALIGNMENT, 0, NONE},
    [TEXT] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, HSACO_ENTRY_ALIGNMENT, 0, NONE},
    [DYNAMIC] = {".dynamic", SHT_DYNAMIC, SHF_ALLOC | SHF_WRITE, 8, 16, DYNSTR},
    [DATA] = {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, 16, 0, NONE},
    [BSS] = {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE, 16, 0, NONE},
    [DWARF_ABBREVIATIONS] = {".debug_abbrev", SHT_PROGBITS, 0, 1, 0, NONE},
    [DWARF_INFO] = {".debug_info", SHT_PROGBITS, 0, 1, 0, NONE},
    [DWARF_RANGES] = {".debug_ranges", SHT_PROGBITS, 0, 1, 0, NONE},
    [DWARF_LINES] = {".debug_line", SHT_PROGBITS, 0, 1, 0, NONE},
    [OWN_DEBUG] = {DEBUG_SECTION, SHT_PROGBITS, 0, 8, 0, NONE},
    [SYMTAB] = {".symtab", SHT_SYMTAB, 0, 8, sizeof(ElfSymbol), STRTAB},
    [SHSTRTAB] = {".shstrtab", SHT_STRTAB, 0, 1, 0, NONE},
    [STRTAB] = {".strtab", SHT_STRTAB, 0, 1, 0, NONE},
};

typedef struct {
    Buffer bytes;
    ElfSection header;
    uint16_t index; /* in the file, which leaves out empty sections */
} Section;

typedef struct {
    const char *name;
    SectionId section;
    uint64_t offset, size;
    uint8_t type;
    bool is_global;
} Symbol;

typedef struct {
    Arena *arena;
    const HsacoInput *input;
    Section sections[SECTION_COUNT];
    uint16_t section_count;
    VEC(Symbol) symbols; /* the functions, the variables, then the descriptors */
} Writer;

static Buffer *bytes_of(Writer *writer, SectionId id)
{
    return &writer->sections[id].bytes;
}

static uint64_t address_of(const Writer *writer, const Symbol *symbol)
{
    return writer->sections[symbol->section].header.address + symbol->offset;
}

static const Symbol *symbol_for(const Writer *writer, HsacoSymbol symbol)
{
    const HsacoInput *input = writer->input;
    bool is_data = symbol.kind == HSACO_DATA;
    ASSERT(symbol.index < (is_data ? input->data.count : input->functions.count));
    return &writer->symbols.items[(is_data ? input->functions.count : 0) + symbol.index];
}

static uint32_t add_string(Buffer *table, const char *text)
{
    uint32_t offset = (uint32_t)table->size;
    buffer_append(table, text, strlen(text) + 1);
    return offset;
}

static void add_note(Writer *writer)
{
    Buffer metadata = {.arena = writer->arena}, *out = bytes_of(writer, NOTE);
    metadata_write(&metadata, writer->input);
    ElfNote note = {sizeof NOTE_OWNER, (uint32_t)metadata.size, NT_AMDGPU_METADATA};
    buffer_append(out, &note, sizeof note);
    add_string(out, NOTE_OWNER);
    buffer_align(out, 4);
    buffer_append(out, metadata.data, metadata.size);
    buffer_align(out, 4);
}

static void add_code(Writer *writer)
{
    const HsacoInput *input = writer->input;
    Buffer *text = bytes_of(writer, TEXT);
    ASSERT(input->text.size % 4 == 0);
    buffer_append(text, input->text.data, input->text.size);
    while (text->size < align_up(input->text.size, CODE_LINE_BYTES) + CODE_PADDING_BYTES)
        buffer_put_le(text, S_CODE_END, 4);
    for (uint32_t i = 0; i < input->functions.count; i++) {
        const HsacoFunction *function = &input->functions.items[i];
        Symbol symbol = {function->name, TEXT, function->offset, function->size, STT_FUNC, false};
        VEC_PUSH(writer->arena, &writer->symbols, symbol);
    }
}

/* Makes room for an object, and returns its offset in the section. Even an empty one has an address of its own. */
static uint64_t reserve(Writer *writer, SectionId id, uint64_t size, uint64_t alignment)
{
    Section *section = &writer->sections[id];
    uint64_t offset = align_up(section->header.size, alignment);
    section->header.alignment = MAX(section->header.alignment, alignment);
    section->header.size = offset + MAX(size, 1);
    if (id != BSS)
        buffer_extend(&section->bytes, section->header.size - section->bytes.size);
    return offset;
}

/* The loader patches pointers, so even a constant that holds one must be writable. */
static SectionId section_for(const HsacoData *data)
{
    if (data->pointer_count)
        return DATA;
    if (!data->is_writable)
        return RODATA;
    return data->bytes ? DATA : BSS;
}

static void add_variable(Writer *writer, const HsacoData *data)
{
    SectionId id = section_for(data);
    uint64_t offset = reserve(writer, id, data->size, MAX(data->alignment, 1));
    if (data->bytes)
        memcpy(bytes_of(writer, id)->data + offset, data->bytes, data->size);
    buffer_extend(bytes_of(writer, RELA), data->pointer_count * sizeof(ElfRelocation));
    Symbol symbol = {data->name, id, offset, data->size, STT_OBJECT, data->is_exported};
    VEC_PUSH(writer->arena, &writer->symbols, symbol);
}

static void add_descriptor(Writer *writer, const HsacoKernelInput *kernel)
{
    Symbol *entry = &writer->symbols.items[kernel->function];
    ASSERT(entry->offset % HSACO_ENTRY_ALIGNMENT == 0);
    entry->is_global = true;
    const char *name = arena_printf(writer->arena, "%s.kd", entry->name);
    uint64_t offset = reserve(writer, RODATA, sizeof(KernelDescriptor), HSACO_DESCRIPTOR_ALIGNMENT);
    Symbol symbol = {name, RODATA, offset, sizeof(KernelDescriptor), STT_OBJECT, true};
    VEC_PUSH(writer->arena, &writer->symbols, symbol);
}

/* Until patch_symbols, an entry's section is a SectionId and its value an offset there. */
static void add_symbols(Writer *writer, SectionId table, bool globals)
{
    for (uint32_t i = 0; i < writer->symbols.count; i++) {
        const Symbol *symbol = &writer->symbols.items[i];
        if (symbol->is_global != globals)
            continue;
        ElfSymbol entry = {.name = add_string(bytes_of(writer, shapes[table].link), symbol->name),
                           .info = (uint8_t)(symbol->type | (globals ? SYMBOL_GLOBAL : 0)),
                           .visibility = globals ? STV_PROTECTED : 0,
                           .section = (uint16_t)symbol->section,
                           .value = symbol->offset,
                           .size = symbol->size};
        buffer_append(bytes_of(writer, table), &entry, sizeof entry);
    }
}

static void add_symbol_table(Writer *writer, SectionId table)
{
    buffer_extend(bytes_of(writer, table), sizeof(ElfSymbol));
    add_string(bytes_of(writer, shapes[table].link), "");
    if (table == SYMTAB)
        add_symbols(writer, table, false);
    writer->sections[table].header.info = (uint32_t)(bytes_of(writer, table)->size / sizeof(ElfSymbol));
    add_symbols(writer, table, true);
}

/* The System V ABI's hash of a symbol's name. */
static uint32_t elf_hash(const char *name)
{
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = (hash << 4) + (uint8_t)*name;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    return hash;
}

static void add_hash_table(Writer *writer)
{
    uint32_t count = (uint32_t)(bytes_of(writer, DYNSYM)->size / sizeof(ElfSymbol)), index = 1;
    size_t word_count = 2 + 2 * (size_t)count;
    uint32_t *words = ARENA_ARRAY(writer->arena, uint32_t, word_count), *buckets = words + 2, *chains = buckets + count;
    words[0] = words[1] = count;
    for (uint32_t i = 0; i < writer->symbols.count; i++) {
        if (!writer->symbols.items[i].is_global)
            continue;
        uint32_t *bucket = &buckets[elf_hash(writer->symbols.items[i].name) % count];
        chains[index] = *bucket;
        *bucket = index++;
    }
    buffer_append(bytes_of(writer, HASH), words, word_count * sizeof *words);
}

static void number_sections(Writer *writer)
{
    for (SectionId id = NONE; id < SECTION_COUNT; id++) {
        Section *section = &writer->sections[id];
        bool is_filled_later = id == SHSTRTAB || (writer->input->debug && id >= DWARF_ABBREVIATIONS && id <= OWN_DEBUG);
        if (id != NONE && !is_filled_later && !section->bytes.size && !section->header.size)
            continue;
        section->index = writer->section_count++;
        section->header.name = add_string(bytes_of(writer, SHSTRTAB), shapes[id].name);
    }
}

/* Returns where the sections end in the file. Each loaded segment starts on a page of its own, without padding in
 * the file: its addresses run a whole number of pages ahead of its offsets. */
static uint64_t place_sections(Writer *writer)
{
    uint64_t offset = sizeof(ElfHeader) + SEGMENT_COUNT * sizeof(ElfSegment), lead = 0, step = PAGE_BYTES;
    for (SectionId id = NOTE; id < SECTION_COUNT; id++)
        step = MAX(step, writer->sections[id].header.alignment);
    for (SectionId id = NOTE; id < SECTION_COUNT; id++) {
        Section *section = &writer->sections[id];
        ElfSection *header = &section->header;
        if (id == TEXT || id == DYNAMIC)
            lead += step;
        if (section->index)
            offset = align_up(offset, header->alignment);
        header->offset = offset;
        header->address = header->flags & SHF_ALLOC ? offset + lead : 0;
        header->size = MAX(header->size, section->bytes.size);
        header->link = writer->sections[shapes[id].link].index;
        offset += section->bytes.size;
    }
    return offset;
}

/* These sections follow all that is loaded, so filling them changes no address. */
static void add_debug_sections(Writer *writer)
{
    const HsacoInput *input = writer->input;
    uint64_t *data_addresses = ARENA_ARRAY(writer->arena, uint64_t, input->data.count);
    for (uint32_t i = 0; i < input->data.count; i++)
        data_addresses[i] = address_of(writer, symbol_for(writer, (HsacoSymbol){HSACO_DATA, i}));
    DebugTables tables = debug_tabulate(writer->arena, input, writer->sections[TEXT].header.address, data_addresses);
    debug_write_section(&tables, bytes_of(writer, OWN_DEBUG));
    dwarf_write(&tables, input,
                (DwarfSections){bytes_of(writer, DWARF_ABBREVIATIONS), bytes_of(writer, DWARF_INFO),
                                bytes_of(writer, DWARF_RANGES), bytes_of(writer, DWARF_LINES)});
}

static void patch_symbols(Writer *writer, SectionId id)
{
    Buffer *table = bytes_of(writer, id);
    for (size_t at = sizeof(ElfSymbol); at < table->size; at += sizeof(ElfSymbol)) {
        ElfSymbol entry;
        memcpy(&entry, table->data + at, sizeof entry);
        entry.value += writer->sections[entry.section].header.address;
        entry.section = writer->sections[entry.section].index;
        memcpy(table->data + at, &entry, sizeof entry);
    }
}

static void patch_code(Writer *writer)
{
    const HsacoInput *input = writer->input;
    for (uint32_t i = 0; i < input->fixups.count; i++) {
        const HsacoFixup *fixup = &input->fixups.items[i];
        uint64_t target = address_of(writer, symbol_for(writer, fixup->target)) + (uint64_t)fixup->addend;
        uint64_t distance = target - (writer->sections[TEXT].header.address + fixup->pc);
        uint32_t half = (uint32_t)(fixup->is_high ? distance >> 32 : distance);
        ASSERT(range_fits(fixup->offset, sizeof half, input->text.size));
        memcpy(bytes_of(writer, TEXT)->data + fixup->offset, &half, sizeof half);
    }
}

static void patch_relocations(Writer *writer)
{
    char *out = bytes_of(writer, RELA)->data;
    for (uint32_t i = 0; i < writer->input->data.count; i++) {
        const HsacoData *data = &writer->input->data.items[i];
        uint64_t base = address_of(writer, symbol_for(writer, (HsacoSymbol){HSACO_DATA, i}));
        for (uint32_t j = 0; j < data->pointer_count; j++, out += sizeof(ElfRelocation)) {
            const HsacoPointer *pointer = &data->pointers[j];
            uint64_t target = address_of(writer, symbol_for(writer, pointer->target)) + (uint64_t)pointer->addend;
            ElfRelocation entry = {base + pointer->offset, R_AMDGPU_RELATIVE64, 0, target};
            ASSERT(range_fits(pointer->offset, sizeof target, data->size));
            memcpy(out, &entry, sizeof entry);
        }
    }
}

static void patch_descriptors(Writer *writer)
{
    const HsacoInput *input = writer->input;
    for (uint32_t i = 0; i < input->kernels.count; i++) {
        const HsacoKernelInput *kernel = &input->kernels.items[i];
        const Symbol *symbol = &writer->symbols.items[input->functions.count + input->data.count + i];
        KernelDescriptor descriptor = hsaco_descriptor(input, kernel);
        uint64_t entry = address_of(writer, &writer->symbols.items[kernel->function]);
        descriptor.entry_distance = (int64_t)(entry - address_of(writer, symbol));
        memcpy(bytes_of(writer, RODATA)->data + symbol->offset, &descriptor, sizeof descriptor);
    }
}

static void patch_dynamic(Writer *writer)
{
    const Section *sections = writer->sections;
    const uint64_t entries[DYNAMIC_ENTRIES][2] = {
        {DT_SYMTAB, sections[DYNSYM].header.address},
        {DT_SYMENT, sizeof(ElfSymbol)},
        {DT_STRTAB, sections[DYNSTR].header.address},
        {DT_STRSZ, sections[DYNSTR].header.size},
        {DT_HASH, sections[HASH].header.address},
        {sections[RELA].index ? DT_RELA : DT_NULL, sections[RELA].header.address},
        {DT_RELASZ, sections[RELA].header.size},
        {DT_RELAENT, sizeof(ElfRelocation)},
        {DT_NULL, 0},
    };
    memcpy(bytes_of(writer, DYNAMIC)->data, entries, sizeof entries);
}

static ElfSegment segment_over(const Writer *writer, uint32_t type, uint32_t flags, SectionId first, SectionId last)
{
    const ElfSection *start = &writer->sections[first].header, *end = &writer->sections[last].header;
    uint64_t span = end->offset - start->offset;
    return (ElfSegment){.type = type,
                        .flags = flags,
                        .offset = start->offset,
                        .address = start->address,
                        .physical_address = start->address,
                        .file_size = span + writer->sections[last].bytes.size,
                        .memory_size = span + end->size,
                        .alignment = type == PT_LOAD ? PAGE_BYTES : start->alignment};
}

static void put_headers(const Writer *writer, Buffer *out, uint64_t sections_offset)
{
    const Processor *processor = writer->input->processor;
    ElfHeader header = {.word_class = ELF_CLASS64,
                        .byte_order = ELF_LITTLE_ENDIAN,
                        .ident_version = 1,
                        .os = ELF_OS_HSA,
                        .abi_version = processor->traits & FEATURE_GENERIC ? ELF_ABI_OBJECT_V6 : ELF_ABI_OBJECT_V5,
                        .type = ELF_SHARED_OBJECT,
                        .machine = ELF_MACHINE_AMDGPU,
                        .version = 1,
                        .segments_offset = sizeof header,
                        .sections_offset = sections_offset,
                        .flags = processor->elf_flags,
                        .header_size = sizeof header,
                        .segment_size = sizeof(ElfSegment),
                        .segment_count = SEGMENT_COUNT,
                        .section_size = sizeof(ElfSection),
                        .section_count = writer->section_count,
                        .names_section = writer->sections[SHSTRTAB].index};
    const ElfSegment segments[SEGMENT_COUNT] = {
        {PT_PHDR, PF_R, sizeof header, sizeof header, sizeof header, sizeof segments, sizeof segments, 8},
        segment_over(writer, PT_LOAD, PF_R, NONE, RODATA),
        segment_over(writer, PT_LOAD, PF_R | PF_X, TEXT, TEXT),
        segment_over(writer, PT_LOAD, PF_R | PF_W, DYNAMIC, BSS),
        segment_over(writer, PT_DYNAMIC, PF_R | PF_W, DYNAMIC, DYNAMIC),
        segment_over(writer, PT_NOTE, PF_R, NOTE, NOTE),
    };
    memcpy(header.magic, ELF_MAGIC, sizeof header.magic);
    buffer_append(out, &header, sizeof header);
    buffer_append(out, segments, sizeof segments);
}

static Buffer assemble_file(const Writer *writer, uint64_t sections_end)
{
    Buffer out = {.arena = writer->arena};
    put_headers(writer, &out, align_up(sections_end, 8));
    for (SectionId id = NOTE; id < SECTION_COUNT; id++) {
        const Section *section = &writer->sections[id];
        buffer_extend(&out, section->header.offset - out.size);
        buffer_append(&out, section->bytes.data, section->bytes.size);
    }
    buffer_align(&out, 8);
    for (SectionId id = NONE; id < SECTION_COUNT; id++)
        if (id == NONE || writer->sections[id].index)
            buffer_append(&out, &writer->sections[id].header, sizeof(ElfSection));
    return out;
}

static void build_sections(Writer *writer)
{
    const HsacoInput *input = writer->input;
    for (SectionId id = NONE; id < SECTION_COUNT; id++) {
        writer->sections[id].bytes.arena = writer->arena;
        writer->sections[id].header = (ElfSection){.type = shapes[id].type,
                                                   .flags = shapes[id].flags,
                                                   .alignment = shapes[id].alignment,
                                                   .entry_size = shapes[id].entry_size};
    }
    add_note(writer);
    add_code(writer);
    for (uint32_t i = 0; i < input->data.count; i++)
        add_variable(writer, &input->data.items[i]);
    for (uint32_t i = 0; i < input->kernels.count; i++)
        add_descriptor(writer, &input->kernels.items[i]);
    add_symbol_table(writer, DYNSYM);
    add_symbol_table(writer, SYMTAB);
    add_hash_table(writer);
    buffer_extend(bytes_of(writer, DYNAMIC), (size_t)DYNAMIC_ENTRIES * shapes[DYNAMIC].entry_size);
}

Buffer hsaco_write(Arena *arena, const HsacoInput *input)
{
    Writer writer = {.arena = arena, .input = input};
    build_sections(&writer);
    number_sections(&writer);
    uint64_t sections_end = place_sections(&writer);
    if (input->debug) {
        add_debug_sections(&writer);
        sections_end = place_sections(&writer);
    }
    patch_symbols(&writer, DYNSYM);
    patch_symbols(&writer, SYMTAB);
    patch_code(&writer);
    patch_relocations(&writer);
    patch_descriptors(&writer);
    patch_dynamic(&writer);
    return assemble_file(&writer, sections_end);
}

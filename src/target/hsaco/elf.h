/* elf.h - the part of little-endian ELF64 that code objects use. The structures have the file's layout. */
#ifndef BARRACUDA_HSACO_ELF_H
#define BARRACUDA_HSACO_ELF_H
#include "base/base.h"

#define ELF_MAGIC "\177ELF"
#define NOTE_OWNER "AMDGPU"

enum { ELF_CLASS64 = 2, ELF_LITTLE_ENDIAN = 1, ELF_OS_HSA = 64, ELF_SHARED_OBJECT = 3, ELF_MACHINE_AMDGPU = 224 };
enum { ELF_ABI_OBJECT_V5 = 3, ELF_ABI_OBJECT_V6 = 4 };
enum { PT_LOAD = 1, PT_DYNAMIC = 2, PT_NOTE = 4, PT_PHDR = 6 };
enum { PF_X = 1, PF_W = 2, PF_R = 4 };
enum { SHT_NULL, SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB, SHT_RELA, SHT_HASH, SHT_DYNAMIC, SHT_NOTE, SHT_NOBITS, SHT_REL };
enum { SHT_DYNSYM = 11 };
enum { SHF_WRITE = 1, SHF_ALLOC = 2, SHF_EXECINSTR = 4 };
enum { STT_OBJECT = 1, STT_FUNC = 2, STT_MASK = 15, SYMBOL_GLOBAL = 1 << 4, STV_PROTECTED = 3 };
enum { DT_NULL, DT_HASH = 4, DT_STRTAB, DT_SYMTAB, DT_RELA, DT_RELASZ, DT_RELAENT, DT_STRSZ, DT_SYMENT };
enum { R_AMDGPU_ABS64 = 3, R_AMDGPU_RELATIVE64 = 13, NT_AMDGPU_METADATA = 32 };

typedef struct {
    uint8_t magic[4], word_class, byte_order, ident_version, os, abi_version, padding[7];
    uint16_t type, machine;
    uint32_t version;
    uint64_t entry, segments_offset, sections_offset;
    uint32_t flags;
    uint16_t header_size, segment_size, segment_count, section_size, section_count, names_section;
} ElfHeader;

typedef struct {
    uint32_t type, flags;
    uint64_t offset, address, physical_address, file_size, memory_size, alignment;
} ElfSegment;

typedef struct {
    uint32_t name, type;
    uint64_t flags, address, offset, size;
    uint32_t link, info;
    uint64_t alignment, entry_size;
} ElfSection;

typedef struct {
    uint32_t name;
    uint8_t info, visibility;
    uint16_t section;
    uint64_t value, size;
} ElfSymbol;

typedef struct {
    uint64_t address;
    uint32_t type, symbol;
    uint64_t addend;
} ElfRelocation;

typedef struct {
    uint32_t owner_size, size, type;
} ElfNote;

/* Whether `size` bytes at `offset` end within `limit`, without overflow. */
static inline bool range_fits(uint64_t offset, uint64_t size, uint64_t limit)
{
    return offset <= limit && size <= limit - offset;
}
#endif

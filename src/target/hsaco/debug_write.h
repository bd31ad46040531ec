/* debug_write.h - the debug information that the compiler gathers, and its two written forms: our own section, which
 * debug.h reads and explains, and DWARF. */
#ifndef BARRACUDA_HSACO_DEBUG_WRITE_H
#define BARRACUDA_HSACO_DEBUG_WRITE_H
#include "base/source.h"
#include "target/hsaco/debug.h"
#include "target/hsaco/debug_format.h"
#include "target/hsaco/write.h"

typedef struct {
    const char *name;
    DebugSpace space;
    uint64_t offset, size; /* the writer finds a device variable's offset */
    SourceLoc loc;
} HsacoVariable;
typedef VEC(const HsacoVariable *) HsacoVariables;

typedef struct HsacoNote HsacoNote;
struct HsacoNote {
    HsacoNote *next;
    DebugKind kind;
    DebugScope scope;
    SourceLoc loc;
    uint32_t offset, size, alignment;
    const HsacoVariable *variable;
    bool is_after;
    DebugValue mask, source;
    uint32_t rejoin;
};

/* Of the instruction at `offset` in the text. Its `loc` holds up to the next mark. */
typedef struct {
    uint32_t offset;
    SourceLoc loc;
    const HsacoNote *notes;
} HsacoMark;

typedef struct {
    const char *name;
    SourceLoc loc;
    HsacoVariables variables;
} HsacoFunctionSource;

struct HsacoDebug {
    Arena *arena;
    Sources *sources;
    HsacoFunctionSource *functions; /* these two match the lists of the HsacoInput */
    const HsacoVariable **data;
    VEC(HsacoMark) marks; /* in order */
    uint32_t rejoin_count;
};

/* Either may be NULL. */
HsacoNote *hsaco_join_notes(HsacoNote *first, HsacoNote *second);

/* The same, with every location resolved. Equal texts have equal offsets in `strings`. */
typedef struct {
    Arena *arena;
    uint64_t text_address;
    VEC(FrameRecord) frames;
    VEC(RowRecord) rows;
    VEC(NoteRecord) notes;
    VEC(FunctionRecord) functions;
    VEC(VariableRecord) variables;
    Buffer strings;
} DebugTables;

DebugTables debug_tabulate(Arena *arena, const HsacoInput *input, uint64_t text_address,
                           const uint64_t *data_addresses);
void debug_write_section(const DebugTables *tables, Buffer *out);

typedef struct {
    Buffer *abbreviations, *info, *ranges, *lines;
} DwarfSections;

void dwarf_write(const DebugTables *tables, const HsacoInput *input, DwarfSections out);
#endif

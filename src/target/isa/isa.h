/* isa.h - what the tables in isa/ say about each instruction. */
#ifndef BARRACUDA_ISA_ISA_H
#define BARRACUDA_ISA_ISA_H
#include "target/isa/inst.h"
#include "target/isa/processor.h"

/* clang-format off */
/* Named by the GFX11 mnemonic, or by GFX12's where GFX11 lacks the instruction. */
typedef enum {
    ISA_NONE,
#define ISA(name, ...) ISA_##name,
#include "isa/instructions.def"
#undef ISA
    ISA_OP_COUNT
} IsaOp;

typedef enum {
#define ISA_FORMAT(name, ...) FORMAT_##name,
#include "isa/formats.def"
#undef ISA_FORMAT
    FORMAT_COUNT
} IsaFormat;

typedef enum {
#define ISA_TYPE(name, ...) ISA_##name,
#include "isa/types.def"
#undef ISA_TYPE
    ISA_TYPE_COUNT
} IsaType;

typedef enum {
#define ISA_COST(name, ...) COST_##name,
#include "isa/costs.def"
#undef ISA_COST
    COST_COUNT
} IsaCost;

enum {
#define ISA_PROPERTY(name) ISA_BIT_##name,
#include "isa/properties.def"
#undef ISA_PROPERTY
    ISA_PROPERTY_COUNT
};

enum {
#define ISA_PROPERTY(name) ISA_##name = 1 << ISA_BIT_##name,
#include "isa/properties.def"
#undef ISA_PROPERTY
    ISA_ACCESSES_MEMORY = ISA_LOADS | ISA_STORES | ISA_ATOMIC
};
/* clang-format on */

typedef enum { UNIT_SALU, UNIT_VALU, UNIT_SMEM, UNIT_LDS, UNIT_VMEM } IsaUnit;
typedef enum { PLACE_ANY, PLACE_SCALAR, PLACE_VECTOR, PLACE_LITERAL } IsaPlace;
enum { ISA_NO_OPCODE = 0xffff, ISA_FIRST_VOP2 = 0x100, ISA_FIRST_VOP1 = 0x180, ISA_FIRST_VOP3 = 0x200 };

typedef struct {
    const char *name, *gfx12_name; /* the second is NULL where they agree */
    uint32_t properties;
    uint16_t opcode[GENERATION_COUNT];
    uint16_t twin; /* see isa_swapped */
    uint8_t format, unit, cost;
    uint8_t dst_count, src_count; /* a memory instruction can have ISA_VOID among its sources */
    uint8_t dst[2], src[4];       /* IsaType */
    bool has_dual;
    uint8_t dual_opcode;
} IsaInfo;

typedef struct {
    uint8_t width[GENERATION_COUNT]; /* in dwords */
    uint8_t bits, float_bits;
    bool is_float;
    uint8_t place; /* IsaPlace */
} IsaTypeInfo;

typedef struct {
    uint32_t mask, match;
    uint8_t opcode_shift, opcode_bits, words;
} IsaLayout;

extern const IsaInfo isa_table[ISA_OP_COUNT];
extern const IsaTypeInfo isa_type_table[ISA_TYPE_COUNT];
extern const IsaLayout isa_layouts[FORMAT_COUNT][GENERATION_COUNT];

static inline const IsaInfo *isa_info(IsaOp op)
{
    return &isa_table[op];
}

static inline const IsaTypeInfo *isa_type(IsaType type)
{
    return &isa_type_table[type];
}

/* Whether it has any of the properties. */
static inline bool isa_has(IsaOp op, uint32_t properties)
{
    return (isa_table[op].properties & properties) != 0;
}

/* What gives the same result with src[0] and src[1] swapped: `op` itself, its twin, or ISA_NONE. */
static inline IsaOp isa_swapped(IsaOp op)
{
    return isa_has(op, ISA_COMMUTES) ? op : (IsaOp)isa_table[op].twin;
}

const char *isa_name(IsaOp op, Generation generation);
bool isa_exists(IsaOp op, const Processor *processor);
/* The v_cmpx that does what this v_cmp does; ISA_NONE for anything else. */
IsaOp isa_writing_exec(IsaOp op);
bool isa_has_short_form(IsaOp op, Generation generation);
/* The format that it is encoded in, which for a vector ALU instruction depends on is_vop3 and is_dual. */
IsaFormat isa_encoded_format(const IsaInst *inst, Generation generation);
/* In modelled cycles. */
unsigned isa_latency(IsaOp op);
unsigned isa_issue_cycles(IsaOp op);

/* Whether source `index` can hold these bits at no cost, or else as the instruction's one literal. */
bool isa_is_inline(IsaOp op, unsigned index, uint64_t bits);
bool isa_fits_literal(IsaOp op, unsigned index, uint64_t bits);
/* Whether a memory instruction can hold this byte offset in imm. Not for those with ISA_TWO_OFFSETS. */
bool isa_offset_fits(IsaOp op, Generation generation, int64_t offset);
#endif

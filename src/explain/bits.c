/* Cuts an encoded instruction into its fields, and says what the value of each means. */
#include "explain/bits.h"
#include "target/isa/fields.h"

typedef enum {
    HOLDS_NUMBER,
    HOLDS_IMMEDIATE,
    HOLDS_TWO_OFFSETS,
    HOLDS_DST0,
    HOLDS_DST1,
    HOLDS_SRC0,
    HOLDS_SRC1,
    HOLDS_SRC2,
    HOLDS_SECOND, /* see second_field_source */
    /* Of the second half of a dual issue. */
    HOLDS_Y_OPCODE,
    HOLDS_Y_DST0,
    HOLDS_Y_SRC0,
    HOLDS_Y_SECOND
} Content;

enum { ONLY_11 = 1 << GFX11, ONLY_12 = 1 << GFX12, BOTH = ONLY_11 | ONLY_12 };
#define IN(format) (1U << FORMAT_##format)
#define IN_VMEM (IN(FLAT) | IN(SCRATCH) | IN(GLOBAL))

typedef struct {
    unsigned formats, generations, position, bits;
    Content holds;
    const char *name, *purpose;
} FieldRow;

static const FieldRow rows[] = {
#define FIELD(formats, generations, name, position, bits, holds, purpose) \
    {(formats), (generations), (position), (bits), HOLDS_##holds, (name), (purpose)},
#include "isa/bit_fields.def"
};

static const char *const format_names[] = {
#define ISA_FORMAT(name, ...) #name,
#include "isa/formats.def"
};

enum { MOST_BITS = 32 * ISA_MAX_WORDS };

typedef struct {
    Arena *arena;
    Generation generation;
    const IsaInst *inst;
    IsaFormat format;
    const BitField *owners[MOST_BITS];
} Cutter;

static void claim(Cutter *c, BitField field)
{
    for (unsigned i = 0; i < field.bits; i++)
        if (c->owners[field.position + i])
            return;
    const BitField *kept = arena_copy(c->arena, &field, sizeof field);
    for (unsigned i = 0; i < field.bits; i++)
        c->owners[field.position + i] = kept;
}

static Operand source(const Cutter *c, const IsaInst *inst, unsigned index, IsaType *type)
{
    const IsaInfo *info = isa_info(inst->op);
    if (c->format == FORMAT_VOP3 && index >= long_form_sources(info))
        return (Operand){0};
    *type = isa_source_type(inst, index);
    return inst->src[index];
}

static Operand operand_in(const Cutter *c, Content holds, IsaType *type)
{
    const IsaInst *inst = c->inst + (holds >= HOLDS_Y_OPCODE);
    const IsaInfo *info = isa_info(inst->op);
    *type = info->dst[holds == HOLDS_DST1];
    switch (holds) {
    case HOLDS_DST0:
    case HOLDS_Y_DST0: return inst->dst[0];
    case HOLDS_DST1: return inst->dst[1];
    case HOLDS_SRC0:
    case HOLDS_Y_SRC0: return inst->dpp.kind ? (Operand){0} : source(c, inst, 0, type);
    case HOLDS_SRC1: return source(c, inst, 1, type);
    case HOLDS_SRC2: return source(c, inst, 2, type);
    case HOLDS_SECOND:
    case HOLDS_Y_SECOND: return source(c, inst, second_field_source(info), type);
    default: return (Operand){0};
    }
}

static const char *meaning_of(const Cutter *c, const FieldRow *row, Operand operand, IsaType type)
{
    char text[ISA_MAX_TEXT] = "";
    if (row->holds == HOLDS_IMMEDIATE)
        return arena_printf(c->arena, "%d", (int)c->inst->imm);
    if (row->holds == HOLDS_Y_OPCODE)
        return isa_name(c->inst[1].op, c->generation);
    if (row->holds == HOLDS_SRC0 && c->inst->dpp.kind)
        return "see dpp";
    if (operand.kind)
        isa_print_operand(operand, c->format == FORMAT_VOP3P && operand_is_register(operand) ? ISA_B32 : type, text);
    return arena_text(c->arena, text, strlen(text));
}

/* The first round takes only the rows whose content the instruction has. */
static void claim_rows(Cutter *c, bool takes_empty)
{
    for (const FieldRow *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (!(row->formats >> c->format & 1) || !(row->generations >> c->generation & 1))
            continue;
        IsaType type;
        Operand operand = operand_in(c, row->holds, &type);
        bool is_there = row->holds == HOLDS_TWO_OFFSETS ? isa_has(c->inst->op, ISA_TWO_OFFSETS)
                                                        : row->holds < HOLDS_DST0 || operand.kind;
        if (is_there != takes_empty)
            claim(c, (BitField){row->name, row->purpose, row->position, row->bits, operand,
                                meaning_of(c, row, operand, type)});
    }
}

static void claim_format(Cutter *c, const IsaLayout *layout)
{
    for (uint32_t mask = layout->mask; mask;) {
        unsigned position = trailing_zeros(mask), bits = trailing_zeros(~(uint64_t)(mask >> position));
        mask ^= (uint32_t)(low_mask(bits) << position);
        claim(c, (BitField){"format", "These fixed bits say how the rest is laid out.", position, bits,
                            .meaning = mask ? "" : format_names[c->format]});
    }
    claim(c, (BitField){"op", "Which operation of this format it is.", layout->opcode_shift, layout->opcode_bits,
                        .meaning = isa_name(c->inst->op, c->generation)});
}

BitFields bit_fields_of(Arena *arena, Generation generation, const IsaInst *inst)
{
    Cutter c = {arena, generation, inst, isa_encoded_format(inst, generation), {0}};
    const IsaLayout *layout = &isa_layouts[c.format][generation];
    uint32_t words[ISA_MAX_WORDS];
    unsigned size = 32 * isa_encode(generation, inst, words), fixed_size = 32U * layout->words;
    claim_format(&c, layout);
    claim_rows(&c, false);
    claim_rows(&c, true);
    if (size > fixed_size && inst->dpp.kind)
        claim(&c, (BitField){"dpp", "The first source's VGPR, and which lane each lane takes it from.", fixed_size, 32,
                             .meaning = ""});
    else if (size > fixed_size)
        claim(&c, (BitField){"literal", "A constant too large for a source field.", fixed_size, 32, .meaning = ""});

    BitFields fields = {0};
    for (unsigned at = 0; at < size; at += VEC_LAST(&fields).bits) {
        BitField unused = {"", "Unused here.", at, 1, .meaning = ""};
        while ((at + unused.bits) % 32 && !c.owners[at + unused.bits])
            unused.bits++;
        VEC_PUSH(arena, &fields, c.owners[at] ? *c.owners[at] : unused);
    }
    return fields;
}

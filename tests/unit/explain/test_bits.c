/* The table of bit fields against the codec, on random words that decode, for every format of both generations. */
#include "explain/bits.h"
#include "target/isa/fields.h"
#include "tests/support/check.h"

enum { TRIES = 6000 };

static uint32_t bits_of(const uint32_t *words, const BitField *field)
{
    return words[field->position / 32] >> field->position % 32 & (uint32_t)low_mask(field->bits);
}

static void check_register(const BitField *field, uint32_t value, const char *text)
{
    bool is_halved = !strcmp(field->name, "sbase") || !strcmp(field->name, "vdsty");
    uint32_t code = field->operand.reg + (field->operand.kind == OPERAND_VGPR ? SOURCE_VGPR : 0);
    uint32_t wanted = code >> is_halved & (uint32_t)low_mask(field->bits);
    bool may_be_high = field->operand.modifiers & MODIFIER_HIGH_HALF;
    CHECK_MSG(value == wanted || (may_be_high && value == (wanted | SHORT_FORM_HIGH_HALF)), "%s: %s is %u", text,
              field->name, value);
}

static void check_fields(Arena *arena, Generation generation, const IsaInst *inst)
{
    uint32_t words[ISA_MAX_WORDS];
    char text[ISA_MAX_TEXT];
    unsigned size = 32 * isa_encode(generation, inst, words), at = 0;
    isa_print(generation, inst, text);
    BitFields fields = bit_fields_of(arena, generation, inst);
    for (const BitField *field = fields.items; field < fields.items + fields.count; at += field++->bits) {
        uint32_t value = bits_of(words, field);
        CHECK_MSG(field->position == at && at % 32 + field->bits <= 32, "%s: %s is misplaced", text, field->name);
        CHECK_MSG(*field->name || !value, "%s: no field has the bits at %u", text, at);
        CHECK_MSG(!field->operand.kind || strstr(text, field->meaning) || strstr(text, "0x1"), "%s: %s is not '%s'",
                  text, field->name, field->meaning);
        if (operand_is_register(field->operand))
            check_register(field, value, text);
        if (!strcmp(field->name, "offset") || !strcmp(field->name, "simm16"))
            CHECK_MSG(value == ((uint32_t)inst->imm & low_mask(field->bits)), "%s: %s", text, field->name);
    }
    CHECK_EQ(at, size);
}

/* Few bits are set, since most that are wholly random break some rule. */
static void random_bytes(uint64_t *state, const IsaLayout *layout, uint8_t bytes[4 * ISA_MAX_WORDS])
{
    unsigned thinning = random_below(state, 4);
    for (unsigned i = 0; i < ISA_MAX_WORDS; i++) {
        uint32_t word = (uint32_t)random_next(state);
        for (unsigned n = 0; n < thinning; n++)
            word &= (uint32_t)random_next(state) |
                    (i ? 0 : (uint32_t)low_mask(layout->opcode_bits) << layout->opcode_shift);
        word = i ? word : (word & ~layout->mask) | layout->match;
        for (unsigned byte = 0; byte < 4; byte++)
            bytes[4 * i + byte] = (uint8_t)(word >> 8 * byte);
    }
}

static void check_processor(const char *name)
{
    Arena arena = {0};
    IsaDecoder decoder;
    isa_decoder_init(&decoder, processor_named(name));
    Generation generation = decoder.processor->generation;
    uint64_t state = 1;
    for (unsigned format = 0; format < FORMAT_COUNT; format++) {
        const IsaLayout *layout = &isa_layouts[format][generation];
        unsigned checked = 0;
        for (unsigned i = 0; layout->words && i < TRIES; i++, arena_reset(&arena)) {
            uint8_t bytes[4 * ISA_MAX_WORDS];
            IsaInst inst[2];
            random_bytes(&state, layout, bytes);
            /* Otherwise hardly any flat access would say that it has no scalar address. */
            if (format == FORMAT_FLAT)
                bytes[vmem_fields(generation).scalar_address / 8] = SGPR_NULL;
            if (isa_decode(&decoder, bytes, sizeof bytes, inst)) {
                check_fields(&arena, generation, inst);
                checked++;
            }
        }
        CHECK_MSG(checked || !layout->words, "nothing of format %u decoded", format);
    }
    arena_free(&arena);
}

static void test_gfx11_fields(void)
{
    check_processor("gfx1151");
}

static void test_gfx12_fields(void)
{
    check_processor("gfx1201");
}

int main(void)
{
    RUN(test_gfx11_fields);
    RUN(test_gfx12_fields);
    return check_status();
}

/* Machine code: what decodes must encode to words that decode, print and encode the same. */
#include "target/isa/codec.h"
#include "tests/generated/fuzz/target.h"

typedef struct {
    IsaInst inst[2];
    uint8_t bytes[4 * ISA_MAX_WORDS];
    size_t size; /* of the encoding that we choose, which has no literal where an inline constant will do */
    char text[ISA_MAX_TEXT];
} Decoded;

static size_t decode(const IsaDecoder *decoder, const uint8_t *bytes, size_t size, Decoded *out)
{
    size_t length = isa_decode(decoder, bytes, size, out->inst);
    if (!length)
        return 0;
    uint32_t words[ISA_MAX_WORDS];
    out->size = sizeof *words * isa_encode(decoder->processor->generation, out->inst, words);
    for (size_t i = 0; i < out->size; i++)
        out->bytes[i] = (uint8_t)(words[i / 4] >> 8 * (i % 4));
    isa_print(decoder->processor->generation, out->inst, out->text);
    /* A 16-bit integer operand sees the inline constant 1/(2 pi) as this number, for which we spend a literal. */
    EXPECT(length <= size && (out->size <= length || strstr(out->text, "0xf983")), "%s has the wrong length",
           out->text);
    EXPECT(strlen(out->text) + 1 < ISA_MAX_TEXT, "%s is cut short", out->text);
    return length;
}

static bool same_operands(const Operand *a, const Operand *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].kind != b[i].kind || a[i].width != b[i].width || a[i].modifiers != b[i].modifiers ||
            a[i].reg != b[i].reg || a[i].bits != b[i].bits)
            return false;
    return true;
}

static bool same_instruction(const IsaInst *a, const IsaInst *b)
{
    return a->op == b->op && a->is_vop3 == b->is_vop3 && a->is_dual == b->is_dual && a->clamp == b->clamp &&
           a->omod == b->omod && a->cache == b->cache && a->imm == b->imm && a->dpp.kind == b->dpp.kind &&
           a->dpp.control == b->dpp.control && same_operands(a->dst, b->dst, COUNT_OF(a->dst)) &&
           same_operands(a->src, b->src, COUNT_OF(a->src)) && (!a->is_dual || same_instruction(a + 1, b + 1));
}

static bool decode_all(const IsaDecoder *decoder, const uint8_t *bytes, size_t size)
{
    bool has_decoded = false;
    for (size_t at = 0, length; at < size; at += length ? length : 4) {
        Decoded first, second;
        length = decode(decoder, bytes + at, size - at, &first);
        if (!length)
            continue;
        const char *name = decoder->processor->name;
        EXPECT(decode(decoder, first.bytes, first.size, &second) == first.size, "%s: %s does not decode again", name,
               first.text);
        EXPECT(!strcmp(first.text, second.text) && same_instruction(first.inst, second.inst) &&
                   second.size == first.size && !memcmp(first.bytes, second.bytes, first.size),
               "%s: %s comes back as %s", name, first.text, second.text);
        has_decoded = true;
    }
    return has_decoded;
}

bool fuzz_decoder(Trial *trial)
{
    static const char *const processors[] = {"gfx1100", "gfx1150", "gfx1200"};
    static IsaDecoder decoders[COUNT_OF(processors)];
    bool has_decoded = false;
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if (!decoders[i].processor)
            isa_decoder_init(&decoders[i], processor_named(processors[i]));
        has_decoded |= decode_all(&decoders[i], trial->bytes, trial->size);
    }
    return has_decoded;
}

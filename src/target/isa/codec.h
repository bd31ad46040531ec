/* codec.h - instructions to machine words and to assembly text, and machine words back to instructions.
 *
 * Wherever `inst` is the X half of a dual issue, the Y half is inst[1], and the two count as one instruction. */
#ifndef BARRACUDA_ISA_CODEC_H
#define BARRACUDA_ISA_CODEC_H
#include "target/isa/isa.h"

enum { ISA_MAX_WORDS = 3, ISA_MAX_TEXT = 256 };

/* Which rule of the encoding the instruction breaks, or NULL if it can be encoded as it stands. */
const char *isa_broken_rule(const Processor *processor, const IsaInst *inst);

/* Returns the number of words. The instruction must break no rule. */
unsigned isa_encode(Generation generation, const IsaInst *inst, uint32_t words[ISA_MAX_WORDS]);

/* The rows by opcode. Once set up it is only read, so threads can share it. */
typedef struct {
    const Processor *processor;
    uint16_t ops[FORMAT_COUNT][256], vector_ops[1024];
} IsaDecoder;

void isa_decoder_init(IsaDecoder *decoder, const Processor *processor);

/* Returns the size in bytes of the instruction at `bytes`, or 0 if they do not start with a whole instruction that
 * has a row and breaks no rule. Any bytes are safe: every register of a decoded instruction exists. */
size_t isa_decode(const IsaDecoder *decoder, const uint8_t *bytes, size_t size, IsaInst inst[2]);

/* One line in the syntax of llvm-mc, without a newline. A branch shows its distance in dwords. */
void isa_print(Generation generation, const IsaInst *inst, char text[ISA_MAX_TEXT]);
/* One operand of it, without modifiers. */
void isa_print_operand(Operand operand, IsaType type, char text[ISA_MAX_TEXT]);
#endif

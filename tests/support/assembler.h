/* assembler.h - LLVM's assembler and disassembler, as a second opinion on machine code. */
#ifndef BARRACUDA_TESTS_ASSEMBLER_H
#define BARRACUDA_TESTS_ASSEMBLER_H
#include "base/buffer.h"
#include "target/isa/processor.h"

/* If the tools are missing, this counts the current test as skipped. */
bool assembler_is_at_hand(void);
/* The bytes of .text. Whatever the assembler refuses fails the current test. */
Buffer assemble(Arena *arena, const Processor *processor, const char *text);
/* What llvm-objdump prints for the assembled text. */
const char *assemble_and_list(Arena *arena, const Processor *processor, const char *text);
#endif

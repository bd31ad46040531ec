/* ptx.h - the functions that inline PTX is translated to, where an instruction is more than a few operations.
 *
 * A function named __ptx_WORD or __ptx_WORD_anything joins a program that has WORD in an asm statement. Each takes and
 * gives scalars, and is neither overloaded nor a template. A modifier comes as a constant, which folds once inlined. */
#pragma once

/* Bits. */

__BC_DEVICE unsigned __ptx_bits_from(unsigned position, bool wraps)
{
    return wraps || position < 32 ? ~0u << (position & 31) : 0;
}

__BC_DEVICE unsigned __ptx_bmsk(unsigned position, unsigned width, bool wraps)
{
    return ~__ptx_bits_from(width, wraps) << (position & 31) & __ptx_bits_from(position, wraps);
}

/* assembly.h - which of the library's functions an asm statement may need.
 *
 * The library is chosen before anything is parsed, by the names that a program mentions, and inline PTX mentions its
 * own inside strings. So each word W of an asm statement stands for the functions __ptx_W and __ptx_W_anything:
 * `asm("add.rz.f32 ...")` brings in __ptx_rz_add_f32, and `asm("add.s32 ...")` brings in nothing. */
#ifndef BARRACUDA_PP_ASSEMBLY_H
#define BARRACUDA_PP_ASSEMBLY_H
#include "front/pp/pp.h"

/* The names of those functions, for the statement that starts at `keyword`. */
TextVec assembly_needs(Arena *arena, const Library *library, const Token *keyword);
#endif

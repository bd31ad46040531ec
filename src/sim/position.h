/* position.h - names an address in the code for a reader, as well as its code object allows. */
#ifndef BARRACUDA_SIM_POSITION_H
#define BARRACUDA_SIM_POSITION_H
#include "sim/observer.h"

enum { POSITION_BYTES = 400 };

/* "file:line" of the user's code, or else "function+0x1c". Without a `frame`, these two take the instruction's. */
void position_name(const Monitor *monitor, uint64_t pc, const DebugFrame *frame, char name[POSITION_BYTES]);
/* Prints the place with its source text and the calls that it was inlined through. */
void position_print(const Monitor *monitor, uint64_t pc, const DebugFrame *frame, FILE *out);
/* Goes on with the calls that the wave is inside now. */
void position_print_calls(const Wave *wave, FILE *out);
void position_name_of_kernel(const Monitor *monitor, uint64_t descriptor, char name[POSITION_BYTES]);
void position_kernel_name(const Launch *launch, char name[POSITION_BYTES]);
#endif

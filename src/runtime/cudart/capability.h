/* capability.h - the compute capability that the devices report, as a number such as 86.
 *
 * It is 8.0, unless code was built for more: host code picks among its kernels by this figure, and relies on no device
 * running code that is newer than itself. A program built for 7.5 gets 7.5, which tells it the truth about shared
 * memory: 64 KiB for a block, where 8.0 promises 163. */
#ifndef BARRACUDA_CUDART_CAPABILITY_H
#define BARRACUDA_CUDART_CAPABILITY_H

/* For code that is linked in. */
void capability_note_program(int capability);
/* For code that the driver API loads. The program has looked at the device by then, so the figure can only rise. */
void capability_note_module(int capability);
int capability_reported(void);
#endif

/* host.h - the host compiler's part in a build. A function that returns false or NULL has reported why. */
#ifndef BARRACUDA_DRIVER_HOST_H
#define BARRACUDA_DRIVER_HOST_H
#include "driver/command.h"
#include "driver/front.h"
#include "host/assembly.h"

/* The host half of a CUDA file, compiled. */
typedef struct {
    const char *assembly;
    HostInstanceVec instances;
} HostCode;

/* The host compiler with the macros, folders and flags that the user's options give it. */
Command host_preprocessor_command(Driver *driver, const char *language);
/* Runs the host compiler on a source file, up to `phase`: "-E" or "-c". Returns the path of its output. `extra_flags`
 * go to the preprocessor. */
const char *host_translate(Driver *driver, const char *input, const char *language, const char *phase,
                           TextVec extra_flags);
bool host_compile(Driver *driver, const char *input, TextVec extra_flags, HostCode *code);
/* Checks the device half of the same file, with every kernel instance that `code` uses, and sets their device names. */
bool host_check_device_half(Driver *driver, HostCode *code, FrontEnd *front);
/* Returns the path of a temporary object. */
const char *host_assemble(Driver *driver, const char *input, const Buffer *assembly);
#endif

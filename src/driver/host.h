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

/* The host compiler, with the flags for a source file in this language. The caller adds the files and the phase. */
Command host_command(Driver *driver, const char *language);
/* `extra_flags` go to the preprocessor. Returns the path of its output. */
const char *host_preprocess(Driver *driver, const char *input, TextVec extra_flags);
bool host_compile(Driver *driver, const char *input, TextVec extra_flags, HostCode *code);
/* Checks the device half of the same file, with every kernel instance that `code` uses, and sets their device names. */
bool host_check_device_half(Driver *driver, HostCode *code, FrontEnd *front);
/* After the host compiler has failed: reports each of these files that it could not have read. */
void host_explain_encodings(Driver *driver, TextVec paths);
/* Returns the path of a temporary object. */
const char *host_assemble(Driver *driver, const char *input, const Buffer *assembly);
#endif

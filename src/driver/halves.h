/* halves.h - compiles a file's host half and checks its device half, side by side, and joins them: the host compiler
 * alone says which instances of kernel templates there are, and the two must agree on layouts. */
#ifndef BARRACUDA_DRIVER_HALVES_H
#define BARRACUDA_DRIVER_HALVES_H
#include "driver/front.h"
#include "host/half.h"

/* What becomes of the device half once it is checked. It may be run a second time, and only the last result counts. */
typedef struct {
    bool (*run)(void *context);
    void *context;
} DeviceJob;

/* `half` is zero but for its first two fields. Afterwards its instances have their device names. `job` may be NULL.
 * Returns false after an error. */
bool halves_compile(Driver *driver, const SourceFile *file, TextVec dependency_flags, HostHalf *half, FrontEnd *front,
                    const DeviceJob *job);
#endif

/* halves.h - compiles a file's host half and checks its device half, side by side, and joins them: the host compiler
 * alone says which instances of kernel templates there are, and the two must agree on layouts. */
#ifndef BARRACUDA_DRIVER_HALVES_H
#define BARRACUDA_DRIVER_HALVES_H
#include "driver/front.h"
#include "host/half.h"

/* `half` is zero but for its first two fields. Afterwards its instances have their device names. Returns false after an
 * error. */
bool halves_compile(Driver *driver, const SourceFile *file, TextVec dependency_flags, HostHalf *half, FrontEnd *front);
#endif

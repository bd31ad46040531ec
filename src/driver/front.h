/* front.h - from a CUDA file to its IR. A function that returns false has reported why. */
#ifndef BARRACUDA_DRIVER_FRONT_H
#define BARRACUDA_DRIVER_FRONT_H
#include "driver/driver.h"
#include "front/parse/parse.h"
#include "middle/ir/ir.h"

typedef enum {
    HEADERS_SMALL, /* barracuda's own, for as long as they suffice */
    HEADERS_OF_HOST
} FrontHeaders;

typedef struct {
    const SourceFile *file;
    Names names;
    bool has_host_headers; /* rather than the small ones */
    Preprocessed text;
    InstanceRequest *requests; /* those of --instantiate */
    Unit *unit;
} FrontEnd;

/* The macros that the options imply for host and device code alike, then the user's, as -D and -U flags. */
TextVec front_macro_flags(Driver *driver);
/* Whether this is the include folder of a CUDA toolkit, ours or NVIDIA's. Our headers stand in for all it holds. */
bool front_is_toolkit_folder(Arena *arena, const char *folder);

bool front_preprocess(Driver *driver, FrontEnd *front, const SourceFile *file, FrontHeaders headers);
/* `kernels` may be NULL. */
bool front_check(Driver *driver, FrontEnd *front, const KernelSource *kernels);
bool front_lower(Driver *driver, const FrontEnd *front, IrModule *module);
#endif

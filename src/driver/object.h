/* object.h - host objects with device code inside. Each function returns the path of a temporary object, or NULL after
 * reporting an error.
 *
 * An ordinary object embeds its code objects and registers them itself, so any linker can finish the program.
 * A relocatable one embeds IR, and refers to a symbol that the device link defines as the code for all such objects. */
#ifndef BARRACUDA_DRIVER_OBJECT_H
#define BARRACUDA_DRIVER_OBJECT_H
#include "driver/driver.h"

/* `target` is what a dependency file should say that `input` goes into. */
const char *object_from_source(Driver *driver, const char *input, const char *target);
/* Links the relocatable device code in these objects and archives.
 * If there is none, the object is empty or, unless `is_required`, the path is "". */
const char *object_from_device_link(Driver *driver, TextVec paths, bool is_required);
/* A header whose mention keeps ccache from answering without asking which processor is meant. */
const char *object_unseen_processor_mark(Driver *driver);
#endif

/* references.h - texture and surface references. Binding one makes an object, and stores it in the device's copy. */
#ifndef BARRACUDA_CUDART_REFERENCES_H
#define BARRACUDA_CUDART_REFERENCES_H
#include "runtime/cudart/context.h"

/* A launch uses a texture's settings as they are then. This binds again those that changed since they were bound.
 * Only the kernels of a file that has bound a reference need it. */
cudaError_t references_refresh(Context *context);
void references_close(Context *context);
#endif

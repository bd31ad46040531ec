/* references.h - texture and surface references. Binding one makes an object, and stores it in the device's copy. */
#ifndef BARRACUDA_CUDART_REFERENCES_H
#define BARRACUDA_CUDART_REFERENCES_H
#include "runtime/cudart/context.h"

/* A launch uses a texture's settings as they are then. This binds again those that changed since they were bound. */
cudaError_t references_refresh(void);
void references_forget_device(void);
#endif

/* registry.h - the kernels and variables that compiled code has registered. An image is loaded when first needed. */
#ifndef BARRACUDA_CUDART_REGISTRY_H
#define BARRACUDA_CUDART_REGISTRY_H
#include "runtime/cudart/function.h"

bool registry_has(const void *stub_or_shadow);
cudaError_t registry_function(BarracudaDevice *device, const void *stub, Function **function);
cudaError_t registry_variable(BarracudaDevice *device, const void *shadow, char **address, size_t *size);

/* What the first image was built for, or NULL. */
const Processor *registry_first_processor(void);
/* Lets the device reach the __managed__ variables that it cannot reach yet. */
BarracudaStatus registry_pin_managed(BarracudaDevice *device);
void registry_forget_device(void);
#endif

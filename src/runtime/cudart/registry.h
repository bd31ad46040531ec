/* registry.h - the kernels and variables that compiled code has registered. An image is loaded when first needed. */
#ifndef BARRACUDA_CUDART_REGISTRY_H
#define BARRACUDA_CUDART_REGISTRY_H
#include "runtime/cudart/function.h"

bool registry_has(const void *stub_or_shadow);
cudaError_t registry_function(Context *context, const void *stub, Function **function);
cudaError_t registry_variable(Context *context, const void *shadow, char **address, size_t *size);

/* Marks the kernels of the image that has this variable. False if there is none. */
bool registry_note_reference(const void *shadow);

/* What the first image was built for, or NULL. */
const Processor *registry_first_processor(void);
/* Lets the devices reach the __managed__ variables that they cannot reach yet. */
BarracudaStatus registry_pin_managed(Platform *platform);
void registry_forget_device(int ordinal);
void registry_forget_platform(void);
/* Frees the tables, when the library that holds them is unloaded. */
void registry_close(void);
#endif

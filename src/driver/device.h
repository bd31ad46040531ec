/* device.h - the actions that make only device code, from --lex to --amdgpu-bin. */
#ifndef BARRACUDA_DRIVER_DEVICE_H
#define BARRACUDA_DRIVER_DEVICE_H
#include "driver/driver.h"
#include "middle/ir/ir.h"

void device_run_action(Driver *driver, const char *input);
/* What cuModuleLoad takes: a code object or a bundle. Relocatable code is followed by its IR, for cuLinkAddData, and is
 * only that if it cannot stand alone. Uses the module up, and returns false after an error. */
bool device_make_module(Driver *driver, IrModule *module, const char *input, Buffer *out);
#endif

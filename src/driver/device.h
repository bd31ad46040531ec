/* device.h - the actions that make only device code, from --lex to --amdgpu-bin. */
#ifndef BARRACUDA_DRIVER_DEVICE_H
#define BARRACUDA_DRIVER_DEVICE_H
#include "driver/driver.h"

void device_run_action(Driver *driver, const char *input);
#endif

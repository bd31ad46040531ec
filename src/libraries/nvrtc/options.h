/* options.h - from NVRTC's options to the driver's. */
#ifndef BARRACUDA_NVRTC_OPTIONS_H
#define BARRACUDA_NVRTC_OPTIONS_H
#include "driver/driver.h"

/* The values of -arch that nvrtcGetSupportedArchs lists. */
enum { RTC_ARCHITECTURE_COUNT = 14 };
extern const int rtc_architectures[RTC_ARCHITECTURE_COUNT];

/* Fills driver->options, whose action is ACTION_SEMA if no code is wanted. Returns false after an error. */
bool rtc_read_options(Driver *driver, const char *const *words, int count);
#endif

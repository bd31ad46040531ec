/* mapping.h - virtual memory management: addresses and physical memory are had apart, and then joined. */
#ifndef BARRACUDA_CUDART_MAPPING_H
#define BARRACUDA_CUDART_MAPPING_H
#include "runtime/loader/platform.h"

/* These belong to the process and not to a context, so they go only with the platform. */
void mapping_close(Platform *platform);
#endif

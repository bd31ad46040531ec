/* stub.h - the host's body for a kernel: it launches the kernel, and makes its own instance known. */
#ifndef BARRACUDA_HOST_STUB_H
#define BARRACUDA_HOST_STUB_H
#include "host/editor.h"
#include "host/rewrite.h"

/* Replaces the body. `scope` is the enclosing namespaces, such as "::a::"; `number` tells this kernel from others. */
HostKernel stub_write(Editor *editor, const Skimmed *kernel, const char *scope, uint32_t number);
#endif

/* stub.h - the host's body for a kernel: it launches the kernel, and makes its own instance known. */
#ifndef BARRACUDA_HOST_STUB_H
#define BARRACUDA_HOST_STUB_H
#include "host/editor.h"
#include "host/rewrite.h"

typedef struct {
    const Token *start;      /* its first token */
    const Token *parameters; /* the `(` */
    const Token *body;       /* the `{` */
    bool has_trailing_result;
} FunctionDefinition;

/* Replaces the body. `scope` is the enclosing namespaces, such as "::a::"; `number` tells this kernel from others. */
HostKernel stub_write(Editor *editor, const FunctionDefinition *kernel, const char *scope, uint32_t number);
#endif

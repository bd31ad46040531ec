/* status.h - failures, each with a line of text that is kept for the thread that met it. */
#ifndef BARRACUDA_RUNTIME_STATUS_H
#define BARRACUDA_RUNTIME_STATUS_H
#include "barracuda.h"
#include "base/base.h"

enum { STATUS_TEXT_BYTES = 512 };

/* Sets what barracuda_last_error returns. No argument may be that text. */
void status_explain(const char *format, ...) PRINTF_LIKE(1, 2);

#define FAIL(status, ...) (status_explain(__VA_ARGS__), (status))
#define FAIL_NO_MEMORY() FAIL(BARRACUDA_OUT_OF_MEMORY, "the host is out of memory")
#define FAIL_NULL() FAIL(BARRACUDA_INVALID_ARGUMENT, "%s: an argument is null", __func__)

static inline bool is_kernel_failure(BarracudaStatus status)
{
    return status >= BARRACUDA_ILLEGAL_ADDRESS;
}
#endif

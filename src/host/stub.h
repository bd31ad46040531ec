/* stub.h - the host's body for a kernel. It launches the kernel, and leaves a record of its own instance:
 *
 *     template <class T> void k(T *p) {
 *         typedef __barracuda_stub<NUMBER, void (*)(T *)> S;
 *         (void)&S::at<&k<T>>::address;
 *         size_t addresses[] = {(size_t)&p, 0};
 *         S::launch(&k<T>, addresses);
 *     }
 *
 * The record is a variable that holds the stub's address, and that the host compiler must keep. So for each instance
 * that the host compiler makes, its assembly text has the record's symbol, and the stub's mangled name below it. */
#ifndef BARRACUDA_HOST_STUB_H
#define BARRACUDA_HOST_STUB_H
#include "host/editor.h"

#define STUB_RECORD "__barracuda_instance"

/* What stands for `__global__` before the name of a kernel that is defined. */
const char *stub_attribute(const Editor *editor);
/* Replaces the body. `scope` is the enclosing namespaces, such as "::a::"; `number` tells this kernel from others. */
void stub_write(Editor *editor, const Skimmed *kernel, const char *scope, uint32_t number);
#endif

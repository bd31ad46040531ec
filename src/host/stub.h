/* stub.h - the host's body for a kernel. It launches the kernel, and leaves a record of its own instance:
 *
 *     template <class T> void k(T *p) {
 *         typedef void (*F)(T *);
 *         (void)&__barracuda_instance<NUMBER, F, sizeof(T *), alignof(T *)>::at<&k<T>>::address;
 *         __barracuda_launch(&k<T>, p);
 *     }
 *
 * The record is a variable that holds the stub's address, and that the host compiler must keep. So for each instance
 * that the host compiler makes, its assembly text has the record's symbol, and the stub's mangled name below it. */
#ifndef BARRACUDA_HOST_STUB_H
#define BARRACUDA_HOST_STUB_H
#include "host/editor.h"

#define STUB_RECORD "__barracuda_instance"

/* Replaces the body. `scope` is the enclosing namespaces, such as "::a::"; `number` tells this kernel from others. */
void stub_write(Editor *editor, const Skimmed *kernel, const char *scope, uint32_t number);
#endif

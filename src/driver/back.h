/* back.h - from IR to machine code. These use the module up, and return false after reporting an error. */
#ifndef BARRACUDA_DRIVER_BACK_H
#define BARRACUDA_DRIVER_BACK_H
#include "driver/driver.h"
#include "ir/ir.h"

/* Parses and verifies IR text. */
bool back_read_ir(Driver *driver, const SourceFile *file, IrModule *module);
/* The optimised IR, as text. */
bool back_print_ir(Driver *driver, IrModule *module, Buffer *out);
bool back_print_assembly(Driver *driver, IrModule *module, Buffer *out);
/* A code object, or a bundle of them if there are several processors. */
bool back_make_image(Driver *driver, IrModule *module, Buffer *image);
#endif

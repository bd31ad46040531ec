/* back.h - from IR to machine code. These use the module up, and return false after reporting an error. */
#ifndef BARRACUDA_DRIVER_BACK_H
#define BARRACUDA_DRIVER_BACK_H
#include "driver/front.h"

/* Parses and verifies IR text. */
bool back_read_ir(Driver *driver, const SourceFile *file, IrModule *module);
/* The optimised IR, as text. */
bool back_print_ir(Driver *driver, IrModule *module, Buffer *out);
bool back_print_assembly(Driver *driver, IrModule *module, Buffer *out);
/* The page of --explain. `front` is zeroed if `input` is IR. */
bool back_explain(Driver *driver, IrModule *module, const SourceFile *input, const FrontEnd *front, Buffer *page);
/* A code object, or a bundle of them if there are several processors. */
bool back_make_image(Driver *driver, IrModule *module, Buffer *image);
#endif

/* relocatable.h - device code that is linked across files, for -rdc, -dc and -dlink.
 *
 * Such an object holds its IR as text, and refers to its code object by a symbol that it leaves undefined. The device
 * link finds the IR of all its inputs, compiles it as one module, and defines every such symbol at the result. */
#ifndef BARRACUDA_HOST_RELOCATABLE_H
#define BARRACUDA_HOST_RELOCATABLE_H
#include "host/host.h"
#include "middle/ir/ir.h"

typedef struct {
    const char *image_symbol;
    const char *text;   /* of the IR */
    const char *origin; /* the file that it came from */
    bool is_from_archive;
} RelocatableUnit;

typedef VEC(RelocatableUnit) RelocatableUnits;

/* Of a module straight from lowering. */
RelocatableUnit relocatable_export(Host *host, const IrModule *module, const char *input);
/* What a kernel or a variable of the unit is called after linking, where internal names must differ between files. */
const char *relocatable_name(Arena *arena, const RelocatableUnit *unit, const char *name, IrLinkage linkage);
/* Adds directives that embed the unit, in a section that the final host link discards. */
void relocatable_embed(Buffer *assembly, const RelocatableUnit *unit);
/* Adds the unit's own bytes. */
void relocatable_append(Buffer *bytes, const RelocatableUnit *unit);

/* Adds the units in an object or an archive. Any other file has none. Returns false after an error. */
bool relocatable_collect(Host *host, const char *path, RelocatableUnits *units);
/* The same for the contents of the file, which are terminated. */
bool relocatable_find(Host *host, const char *path, const char *bytes, size_t size, RelocatableUnits *units);
/* Fills an empty module, afresh on each call. Returns false after an error. */
bool relocatable_link(Host *host, RelocatableUnits units, IrModule *module);
#endif

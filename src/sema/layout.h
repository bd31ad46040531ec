/* layout.h - sizes, alignments and offsets, as the Itanium C++ ABI gives them. Every type must be complete. */
#ifndef BARRACUDA_SEMA_LAYOUT_H
#define BARRACUDA_SEMA_LAYOUT_H
#include "sema/unit.h"

/* Fills class->layout, once its bases, fields and virtual functions are known. */
void layout_class(Unit *unit, Class *class);
/* A reference counts as a pointer, and an array without a bound as empty. */
uint64_t layout_size(const Type *type);
uint32_t layout_alignment(const Type *type);
/* In bytes. Not for bit-fields. */
uint64_t layout_field_offset(const Field *field);
uint64_t layout_base_offset(const Class *class, uint32_t base_index);
#endif

/* layout.h - sizes, alignments and offsets, as the Itanium C++ ABI gives them. Every type must be complete. */
#ifndef BARRACUDA_SEMA_LAYOUT_H
#define BARRACUDA_SEMA_LAYOUT_H
#include "front/sema/unit.h"

enum { POINTER_BYTES = 8, NO_PRIMARY_BASE = -1 };

typedef struct {
    uint64_t bit_offset;
    uint64_t run_start, run_end; /* of a bit-field: the bytes that it shares with no member but adjacent bit-fields */
} FieldLayout;

struct ClassLayout {
    uint64_t size;
    uint64_t data_size; /* without the tail padding that a derived class may use; 0 if it is empty */
    uint32_t alignment;
    int32_t primary_base; /* the base whose vtable pointer it shares */
    uint64_t *base_offsets;
    FieldLayout *fields;
    bool has_mutable;      /* at any depth */
    bool has_data_pointer; /* to a member, at any depth; its null is not all zeros */
};

/* Fills class->layout, once its bases, fields and virtual functions are known. */
void layout_class(Unit *unit, Class *class);
/* A reference counts as a pointer, and an array without a bound as empty. */
uint64_t layout_size(const Type *type);
/* The bytes that a copy may write. */
uint64_t layout_data_size(const Type *type);
uint32_t layout_alignment(const Type *type);
/* In bytes. Not for bit-fields. */
uint64_t layout_field_offset(const Field *field);
const FieldLayout *layout_field(const Field *field);
uint64_t layout_base_offset(const Class *class, uint32_t base_index);
/* What a CAST_TO_BASE or CAST_TO_DERIVED adds to an address, or to the offset in a pointer to a member. */
int64_t layout_cast_offset(const Expr *cast);

/* Whether an object of this type, which is const, has no part that may change. */
bool layout_is_immutable(const Type *type);
/* Whether zero-initialising it leaves anything but zero bytes. */
bool layout_has_data_pointer(const Type *type);

/* These call `visit` for parts of an object that starts at `offset`: its pointers to data members, and the classes in
 * it (itself, or bases at any depth) that begin with a vtable pointer of their own. */
typedef void LayoutVisitor(void *context, const Type *type, uint64_t offset);
void layout_each_data_pointer(const Type *type, uint64_t offset, LayoutVisitor *visit, void *context);
void layout_each_vtable_pointer(const Class *class, uint64_t offset, LayoutVisitor *visit, void *context);

static inline bool type_is_method_pointer(const Type *type)
{
    return type->kind == TYPE_MEMBER_POINTER && type->target->kind == TYPE_FUNCTION;
}
#endif

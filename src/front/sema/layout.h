/* layout.h - sizes, alignments and offsets, as the Itanium C++ ABI gives them. Every type must be complete. */
#ifndef BARRACUDA_SEMA_LAYOUT_H
#define BARRACUDA_SEMA_LAYOUT_H
#include "front/sema/unit.h"

enum { POINTER_BYTES = 8 };

/* An object points to the first function of its virtual table. These words come before that, and before them the
 * offsets of the virtual bases. */
enum { VTABLE_DEALLOCATOR = -1, VTABLE_OFFSET_TO_WHOLE = -2 };

/* A base at any depth, or the whole object itself. */
typedef struct {
    const Class *whole, *class;
    uint64_t offset;
} Subobject;

typedef VEC(Subobject) Subobjects;

typedef struct {
    uint64_t bit_offset;
    uint64_t run_start, run_end; /* of a bit-field: the bytes that it shares with no member but adjacent bit-fields */
} FieldLayout;

struct ClassLayout {
    uint64_t size;
    uint64_t data_size; /* without the tail padding that something else may use; 0 if it is empty */
    uint32_t alignment;
    uint64_t base_size;      /* as a base, and so without its virtual bases */
    uint32_t base_alignment; /* likewise */
    const Class *primary;    /* the base whose vtable pointer it shares, or NULL */
    bool has_virtual_primary;
    bool is_nearly_empty;     /* as a base it holds a vtable pointer alone, and so can be primary even if virtual */
    bool has_displaced_empty; /* an empty base, at any depth, is not at its start */
    uint64_t *base_offsets;   /* a virtual base has that offset only in a whole object */
    uint64_t *virtual_offsets;
    Subobjects vtable_owners; /* of a whole object: see subobject_vtable_owners */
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
/* What can be counted on in an object that may be a base. */
uint32_t layout_least_alignment(const Type *type);
/* A class whose definition had an error has no layout of its own, and stands in as one byte. */
const ClassLayout *layout_of(const Class *class);
/* In bytes. Not for bit-fields. */
uint64_t layout_field_offset(const Field *field);
const FieldLayout *layout_field(const Field *field);
uint64_t layout_base_offset(const Class *class, uint32_t base_index);
uint64_t layout_virtual_offset(const Class *whole, const Class *base);
/* Whether it is a cast to a virtual base, whose offset only the object knows. */
bool layout_is_virtual_cast(const Expr *expr);
/* The class of a place, or that a pointer or a pointer to a member leads to. */
const Class *layout_class_behind(const Type *type);
/* What any other CAST_TO_BASE or CAST_TO_DERIVED adds to an address, or to the offset in a pointer to a member. */
int64_t layout_cast_offset(const Expr *cast);

bool layout_has_mutable(const Type *type);
/* Whether an object of this type, which is const, has no part that may change. */
bool layout_is_immutable(const Type *type);
/* Whether zero-initialising it leaves anything but zero bytes. */
bool layout_has_data_pointer(const Type *type);

/* Calls `visit` for the pointers to data members in an object that starts at `offset`. */
typedef void LayoutVisitor(void *context, const Type *type, uint64_t offset);
void layout_each_data_pointer(const Type *type, uint64_t offset, LayoutVisitor *visit, void *context);

static inline bool type_is_method_pointer(const Type *type)
{
    return type->kind == TYPE_MEMBER_POINTER && type->target->kind == TYPE_FUNCTION;
}
#endif

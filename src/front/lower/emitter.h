/* emitter.h - what the files of src/front/lower share. */
#ifndef BARRACUDA_LOWER_EMITTER_H
#define BARRACUDA_LOWER_EMITTER_H
#include "base/text_map.h"
#include "front/lower/lower.h"
#include "front/sema/builtins.h"
#include "front/sema/consteval.h"
#include "front/sema/subobject.h"
#include "middle/ir/build.h"

/* A function to define. A constructor or destructor of a class with virtual bases is defined once for each place that
 * the class has in a whole object, so it knows where those bases are and whether they are its to make. */
typedef struct {
    Function *function;
    Subobject object; /* of a constructor or destructor */
    IrFunc *fn;
} Definition;

/* The state for a whole unit. */
typedef struct {
    Unit *unit;
    IrModule *module;
    LowerOptions options;
    Arena *arena; /* until lowering ends */
    TextMap symbols;
    Map functions, globals, classes, vtables, dispatchers; /* by the tree's nodes */
    Map too_costly;                                        /* the functions that fold_call has given up on */
    VEC(Definition) pending;
    uint64_t initialised_bytes;
} Lowering;

/* Where an object is. The address may be in any space, and is not null unless it is generic. */
typedef struct {
    IrInst *address;
    uint32_t align;
    const Field *bit_field; /* if set, the address is that of its class */
} Place;

/* What a variable or a bound operand stands for. */
typedef struct {
    Place place;
    IrInst *value;   /* a scalar that has no place */
    bool is_pointer; /* the place holds the address of a reference's object */
} Local;

/* Something to do on leaving a scope or a full-expression. The list is never changed, only grown at its head. */
typedef struct Cleanup Cleanup;
struct Cleanup {
    const Cleanup *outer;
    const Expr *deferred; /* or else a temporary to destroy */
    const Expr *temporary;
    Place place;
    IrInst *flag; /* if its construction is conditional, a byte that says whether it ran */
};

typedef struct {
    IrBlock *block, *continue_block;
    const Cleanup *cleanups; /* those that remain there */
} JumpTarget;

/* A goto whose cleanups are known only once its label has been seen. */
typedef struct {
    IrBuilder at;
    const Stmt *label;
    const Cleanup *cleanups;
} PendingGoto;

typedef struct PtxName PtxName;

/* The state for one function. */
typedef struct {
    Lowering *lowering;
    Arena *arena; /* until the function ends */
    const Function *function;
    IrBuilder b;
    Map locals, targets;
    Subobject object; /* see Definition */
    Place self, result;
    const Variable *named_result; /* the local that is built in `result` */
    IrInst *variadic_arguments, *array_index;
    const Cleanup *cleanups;
    VEC(Cleanup) extended; /* for the temporaries that outlive the current initialiser */
    VEC(PendingGoto) gotos;
    PtxName *ptx_names, *ptx_carry;
    uint32_t conditional_depth, loop_depth, inline_depth;
    bool may_skip_declarations; /* it has a goto, or a switch has been seen */
    bool has_refused_type;
} Emitter;

#define lower_error(e, ...) diag_error((e)->lowering->unit->diags, (e)->b.loc, __VA_ARGS__)

/* Library code that is expanded in place keeps the position of the user's call. */
static inline void locate(Emitter *e, SourceLoc loc)
{
    if (loc && !e->inline_depth)
        e->b.loc = loc;
}

/* A floating type that running code can copy, but not compute with. */
static inline bool type_is_only_stored(const Type *type)
{
    return type->kind == TYPE_HALF || type->kind == TYPE_BFLOAT16 || type_format(type) == TYPE_QUAD;
}

static inline bool lives_in_memory(const Type *type)
{
    return type->kind == TYPE_CLASS || type->kind == TYPE_ARRAY || type_is_complex_or_vector(type) ||
           type_is_method_pointer(type) || type_is_int128(type) || type_is_only_stored(type);
}

static inline bool is_signed(const Type *type)
{
    return type_underlying(type)->is_signed;
}

/* lower.c */
/* A name that no other symbol of the module has. */
const char *unique_symbol(Lowering *l, const char *name);
/* A new function with this one's signature. `variant`, unless NULL, is added to the name. */
IrFunc *declare_like(Lowering *l, const Function *function, const char *variant);
/* Declares it, and sees that it is defined later. */
IrFunc *function_symbol(Lowering *l, Function *function);
/* What a pointer to the kernel points to in device code. */
IrGlobal *kernel_handle_symbol(Lowering *l, Function *kernel);
/* Likewise, for a constructor or destructor that works on a base. */
IrFunc *part_symbol(Lowering *l, Function *function, Subobject part);

/* data.c */
IrGlobal *variable_symbol(Lowering *l, Variable *variable);
IrGlobal *string_symbol(Lowering *l, const Expr *string);
/* Read-only data that holds a local variable's initial value, or NULL if that is not constant. */
IrGlobal *initial_value_symbol(Lowering *l, Variable *variable);
IrGlobal *new_constant_data(Lowering *l, const char *name, uint64_t size, uint32_t align);

/* vtable.c */
/* Without virtual bases. */
enum { VTABLE_HEADER = 2 * POINTER_BYTES };
/* The table for the pointer at `offset` in a whole object, while that counts as a `view`. */
IrGlobal *vtable_symbol(Lowering *l, Subobject view, uint64_t offset);
void set_vtable_pointers(Emitter *e);
/* How far a virtual base lies from `self`, an object of `class`, as an i64. */
IrInst *load_virtual_offset(Lowering *l, IrBuilder *b, IrInst *self, const Class *class, const Class *base);
IrInst *load_virtual(Lowering *l, IrBuilder *b, IrInst *self, const Function *function);
/* What a pointer to this member function holds. */
IrFunc *method_pointer_symbol(Lowering *l, Function *function);

/* virtual_base.c */
Place place_of_virtual_base(Emitter *e, const Expr *cast, Place derived);
/* Converts a pointer that may be null to a base at any depth. */
IrInst *emit_to_base(Lowering *l, IrBuilder *b, IrInst *pointer, const Class *derived, const Class *base);
/* Takes an EXPR_INITIALIZE or EXPR_DESTROY of a part of `this`, if virtual bases bear on it. */
bool lower_on_part(Emitter *e, const Expr *expr);

/* emit.c: instructions, with trivial ones folded. */
/* How a value of this type is passed and held. Those that live in memory, and references, are pointers. */
IrType ir_type_of(const Type *type);
IrType result_type_of(const Type *function);
/* Reports arithmetic on a type that is only stored. Returns a float to go on with. */
IrInst *refuse_arithmetic(Emitter *e, const Type *type);
IrInst *emit_const(Emitter *e, IrType type, uint64_t bits);
IrInst *emit_folded(IrInst *inst);
IrInst *emit_binary(Emitter *e, IrOp op, IrInst *x, IrInst *y, uint32_t flags);
IrInst *emit_binary_const(Emitter *e, IrOp op, IrInst *x, uint64_t bits);
IrInst *emit_convert(Emitter *e, IrOp op, IrType type, IrInst *x);
IrInst *emit_resize(Emitter *e, IrInst *x, IrType type, bool is_signed);
IrInst *emit_is_nonzero(Emitter *e, IrInst *x);
/* IR_POPCOUNT, IR_CLZ or IR_CTZ, of 32 or 64 bits. */
IrInst *emit_bit_count(Emitter *e, IrOp op, IrInst *value);
IrInst *emit_generic(Emitter *e, IrInst *address);
/* Moves a pointer that may be null. */
IrInst *emit_offset_unless_null(IrBuilder *b, IrInst *pointer, int64_t offset);
IrBlock *new_block(Emitter *e);
void start_block(Emitter *e, IrBlock *block);
/* Jumps to a block and goes on in it. */
void enter_block(Emitter *e, IrBlock *block);
void emit_branch(Emitter *e, IrInst *condition, IrBlock *if_true, IrBlock *if_false);
/* Ends the block with a return, a trap or the like, and goes on in an unreachable one. */
void emit_stop(Emitter *e, IrOp op, IrInst *value);

/* undefined.c */
/* The count is an i32. By the width or more, only zeros or copies of the sign are left. */
IrInst *emit_clamped_shift(Emitter *e, IrOp op, IrInst *x, IrInst *count);
/* `x op y` if that spells a rotation of a word, as in v << n | v >> (32 - n), whose count nvcc takes modulo 32; else
 * NULL. `start` is the block's last instruction from before x and y, or NULL. */
IrInst *emit_rotation(Emitter *e, IrOp op, IrInst *x, IrInst *y, const IrInst *start);
/* To i32 or i64, saturating. NaN gives the integer with only its top bit set, but 0 from an f32 to an i32. */
IrInst *emit_float_to_integer(Emitter *e, IrInst *x, IrType type, bool is_signed);

/* memory.c */
Place place_at(IrInst *address, const Type *type);
Place place_of_global(Emitter *e, IrGlobal *global);
Place new_place(Emitter *e, const Type *type);
Place place_offset(Emitter *e, Place place, int64_t offset);
Place place_index(Emitter *e, Place place, IrInst *index, bool index_is_signed, int64_t stride);
Place place_of_field(Emitter *e, Place whole, const Field *field);
IrInst *load_place(Emitter *e, Place place, const Type *type);
void store_place(Emitter *e, Place place, const Type *type, IrInst *value);
IrInst *emit_copy(Emitter *e, Place to, Place from, uint64_t size);
IrInst *emit_object_copy(Emitter *e, Place to, Place from, const Type *type);
void emit_zero(Emitter *e, Place place, const Type *type, uint64_t count);
/* Without its virtual bases. */
void emit_zero_base(Emitter *e, Place place, const Class *class);

/* place.c */
Local *new_local(Emitter *e, const void *key);
Place lower_place(Emitter *e, const Expr *expr);
/* Of a field itself, even if it is a reference. */
Place lower_member(Emitter *e, const Expr *expr);
/* What a pointer points to. */
Place lower_pointee(Emitter *e, const Expr *pointer);
/* The scalar in a glvalue. */
IrInst *lower_loaded(Emitter *e, const Expr *expr);
/* Runs the first operand of a comma or a bind, and returns the second. */
const Expr *lower_first_operand(Emitter *e, const Expr *expr);

/* value.c */
IrInst *lower_value(Emitter *e, const Expr *expr);
/* As a function takes it: a scalar, or a generic address. */
IrInst *lower_operand(Emitter *e, const Expr *expr);
void lower_discarded(Emitter *e, const Expr *expr);

/* branch.c */
void lower_condition(Emitter *e, const Expr *expr, IrBlock *if_true, IrBlock *if_false);
IrInst *lower_logical(Emitter *e, const Expr *expr);
/* Lowers each arm of a conditional with `arm`, and merges the values that it returns, if any. */
typedef IrInst *ArmLowering(Emitter *e, const Expr *arm, const void *context);
IrInst *lower_conditional(Emitter *e, const Expr *expr, ArmLowering *arm, const void *context);
typedef void LoopBody(Emitter *e, IrInst *index, const void *context);
/* Runs `body` for each i64 from `first` up to `end`, which is greater. */
void emit_counted_loop(Emitter *e, uint64_t first, uint64_t end, LoopBody *body, const void *context);

/* init.c */
/* `type` is that of the object, so perhaps a reference. */
void lower_initializer(Emitter *e, Place place, const Type *type, const Expr *expr);
/* A place that holds the value of a prvalue, for reading at once. */
Place lower_readable(Emitter *e, const Expr *expr);
Place lower_to_new_place(Emitter *e, const Expr *expr);

/* int128.c */
/* Returns false if the expression is not arithmetic, and so is lowered as for any object in memory. */
bool lower_int128_into(Emitter *e, Place place, const Expr *expr);
IrInst *lower_int128_as(Emitter *e, const Expr *expr, IrType type);
IrInst *lower_int128_compare(Emitter *e, const Expr *expr, uint32_t predicate);

/* call.c */
IrInst *lower_function_address(Emitter *e, Function *function);
/* A result that lives in memory, or what a constructor makes, goes to `into`. A reference comes as an address. */
IrInst *lower_call(Emitter *e, const Expr *call, const Place *into);
/* An EXPR_CONSTRUCT that makes a base. */
void lower_part_construction(Emitter *e, const Expr *call, Place into, Subobject part);

/* fold.c */
/* Does what lower_call does, without a call, if the result is known now. A scalar goes to `value`. */
bool fold_call(Emitter *e, const Expr *call, const Place *into, IrInst **value);

/* builtin.c */
IrInst *lower_builtin(Emitter *e, const Expr *call, const Place *into);

/* front/ptx */
void lower_assembly(Emitter *e, const Assembly *assembly);
/* Checks what the function's asm statements have left open. */
void finish_assembly(Emitter *e);

/* cleanup.c */
void push_cleanup(Emitter *e, Cleanup cleanup);
Place lower_temporary(Emitter *e, const Expr *temporary);
/* Emits the cleanups that are newer than `remaining`. Only end_scope drops them. */
void emit_cleanups(Emitter *e, const Cleanup *remaining);
void end_scope(Emitter *e, const Cleanup *remaining);
void emit_destroy(Emitter *e, Place place, const Type *type, Function *destructor);
bool has_destructors(const Expr *expr);

/* stmt.c */
void lower_body(Lowering *l, Arena *scratch, const Definition *definition, const Stmt *body);
/* Runs the block of an EXPR_STATEMENT, and lowers its result, if it has one, with `result`. */
IrInst *lower_statement_expression(Emitter *e, const Expr *expr, ArmLowering *result, const void *context);
#endif

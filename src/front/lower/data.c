/* Variables outside functions' frames, string literals, and their initial bytes. */
#include "barracuda/common/children_format.h"
#include "front/lower/emitter.h"
#include "front/sema/mangle.h"

/* Programs read arrays of scalars as vectors, and count on the alignment that nvcc happens to give. */
enum { VECTOR_ALIGNMENT = 16 };
enum { MAX_INITIALISED_MEGABYTES = 128 };

static uint32_t generous_alignment(uint64_t size, uint32_t align)
{
    return size % VECTOR_ALIGNMENT ? align : MAX(align, VECTOR_ALIGNMENT);
}

static IrGlobal *new_global(Lowering *l, const char *name, IrType pointer_type, uint64_t size, uint32_t align)
{
    IrGlobal *global = ir_add_global(l->module, unique_symbol(l, name), pointer_type);
    global->size = size;
    global->align = generous_alignment(size, align);
    return global;
}

IrGlobal *new_constant_data(Lowering *l, const char *name, uint64_t size, uint32_t align)
{
    IrGlobal *global = new_global(l, name, IR_PTR_CONSTANT, size, align);
    global->is_immutable = true;
    return global;
}

static IrGlobal *remember(Lowering *l, const void *key, IrGlobal *global)
{
    *map_slot(l->arena, &l->globals, POINTER_KEY(key)) = global;
    return global;
}

IrGlobal *string_symbol(Lowering *l, const Expr *string)
{
    IrGlobal *global = map_get(&l->globals, POINTER_KEY(string));
    if (global)
        return global;
    global = new_constant_data(l, ".string", layout_size(string->type), layout_alignment(string->type));
    global->loc = string->loc;
    global->bytes = arena_copy(l->module->arena, string->as.bytes, global->size);
    return remember(l, string, global);
}

IrGlobal *kernel_handle_symbol(Lowering *l, Function *kernel)
{
    IrGlobal *handle = map_get(&l->globals, POINTER_KEY(kernel));
    if (handle)
        return handle;
    const IrFunc *fn = function_symbol(l, kernel);
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (fn->params.items[i].align != layout_alignment(kernel->type->parameters.items[i]) &&
            fn->params.items[i].is_aggregate)
            diag_error(l->unit->diags, kernel->parameters.items[i]->decl.loc,
                       "a kernel that device code launches cannot align a parameter more than its type does");
    handle = new_global(l, arena_printf(l->arena, __BC_HANDLE_PREFIX "%s", fn->name), IR_PTR_GLOBAL,
                        sizeof(struct __barracuda_kernel_handle), POINTER_BYTES);
    handle->source_name = fn->source_name;
    handle->loc = fn->loc;
    handle->linkage = fn->linkage == IR_LINK_INTERNAL ? IR_LINK_INTERNAL : IR_LINK_INLINE;
    handle->is_host_visible = true;
    return remember(l, kernel, handle);
}

static void fill(Lowering *l, IrGlobal *global, const ConstObject *object);

static IrGlobal *temporary_symbol(Lowering *l, const ConstObject *object)
{
    IrGlobal *global = map_get(&l->globals, POINTER_KEY(object));
    if (global)
        return global;
    global = new_global(l, ".temporary", IR_PTR_GLOBAL, object->size, layout_alignment(object->type));
    global->is_immutable = layout_is_immutable(object->type);
    fill(l, remember(l, object, global), object);
    return global;
}

static IrGlobal *pointee_symbol(Lowering *l, const IrGlobal *holder, Variable *variable)
{
    bool is_host = variable->storage == STORAGE_HOST && !(variable->type->qualifiers & QUALIFIER_CONST);
    if (is_host || variable->storage == STORAGE_SHARED || variable->storage == STORAGE_MANAGED)
        diag_error(l->unit->diags, holder->loc,
                   "the initialiser of '%s' cannot hold the address of the %s variable '%s'", holder->source_name,
                   is_host                               ? "host"
                   : variable->storage == STORAGE_SHARED ? "__shared__"
                                                         : "__managed__",
                   decl_text(l->arena, &variable->decl));
    return is_host ? NULL : variable_symbol(l, variable);
}

static IrFunc *callee_symbol(Lowering *l, const IrGlobal *holder, Function *function)
{
    if (function->targets & TARGET_DEVICE || function->is_constexpr)
        return method_pointer_symbol(l, function);
    diag_error(l->unit->diags, holder->loc,
               "the initialiser of '%s' holds the address of '%s', which is not a __device__ function",
               holder->source_name, decl_text(l->arena, &function->decl));
    return NULL;
}

/* Running code finds a double in the first of a long double's two words. */
static void narrow_long_double(uint8_t *bytes, const Type *type)
{
    Int128 bits;
    memcpy(&bits, bytes, sizeof bits);
    bits = (Int128){double_to_bits((double)real_decode(type, bits)), 0};
    memcpy(bytes, &bits, sizeof bits);
}

static void add_pointer(Lowering *l, IrGlobal *global, uint8_t *bytes, uint64_t offset, const ConstObject *target)
{
    if (target->kind == OBJECT_MEMBER && ((const Decl *)target->entity)->kind == DECL_FIELD)
        return;
    if (target->kind == OBJECT_LONG_DOUBLE) {
        narrow_long_double(bytes + offset, target->entity);
        return;
    }
    IrPointerInit pointer = {.offset = offset};
    memcpy(&pointer.addend, bytes + offset, POINTER_BYTES);
    memset(bytes + offset, 0, POINTER_BYTES);
    switch (target->kind) {
    case OBJECT_VARIABLE: pointer.global = pointee_symbol(l, global, (Variable *)target->entity); break;
    case OBJECT_TEMPORARY: pointer.global = temporary_symbol(l, target); break;
    case OBJECT_STRING: pointer.global = string_symbol(l, target->entity); break;
    case OBJECT_FUNCTION:
    case OBJECT_MEMBER:
        if (((const Function *)target->entity)->targets == TARGET_KERNEL)
            pointer.global = kernel_handle_symbol(l, (Function *)target->entity);
        else
            pointer.func = callee_symbol(l, global, (Function *)target->entity);
        break;
    default:
        pointer.global = vtable_symbol(l, subobject_whole(target->entity), (uint64_t)pointer.addend);
        pointer.addend = VTABLE_HEADER;
        break;
    }
    VEC_PUSH(l->module->arena, &global->pointers, pointer);
}

static void fill(Lowering *l, IrGlobal *global, const ConstObject *object)
{
    if (!object->bytes && !object->targets)
        return;
    l->initialised_bytes += object->size;
    if (l->initialised_bytes > (uint64_t)MAX_INITIALISED_MEGABYTES << 20) {
        diag_error(l->unit->diags, global->loc,
                   "initialised device variables take more than %d MiB; fill them from the host instead",
                   MAX_INITIALISED_MEGABYTES);
        return;
    }
    uint8_t *bytes = arena_alloc(l->module->arena, object->size);
    if (object->bytes)
        memcpy(bytes, object->bytes, object->size);
    global->bytes = bytes;
    for (uint64_t offset = 0; object->targets && offset < object->size; offset++)
        if (object->targets[offset])
            add_pointer(l, global, bytes, offset, object->targets[offset]);
}

static void fill_variable(Lowering *l, IrGlobal *global, Variable *variable)
{
    NotConstant why;
    if (consteval_variable(l->unit, variable, &why)) {
        fill(l, global, variable->constant);
    } else if (!l->unit->diags->error_count) {
        diag_error(l->unit->diags, global->loc, "device code uses '%s', whose initialiser is not a constant",
                   global->source_name);
        diag_note(l->unit->diags, why.loc, "%s", why.reason);
    }
}

static IrGlobal *new_variable(Lowering *l, const Variable *variable, const char *name, IrType pointer_type)
{
    uint32_t align = MAX(layout_alignment(variable->type), variable->alignment);
    IrGlobal *global = new_global(l, name, pointer_type, layout_size(variable->type), align);
    global->source_name = decl_text(l->module->arena, &variable->decl);
    global->loc = variable->decl.loc;
    return global;
}

static IrLinkage linkage_of(const Lowering *l, const Variable *variable)
{
    bool is_repeatable = variable->is_inline;
    if (variable->is_internal || variable->storage == STORAGE_HOST || variable->storage == STORAGE_AUTOMATIC)
        return IR_LINK_INTERNAL;
    for (const Decl *decl = &variable->decl; decl->parent; decl = decl->parent) {
        if (decl->kind == DECL_FUNCTION ? ((const Function *)decl)->is_internal
                                        : decl->kind == DECL_NAMESPACE && !decl->name)
            return IR_LINK_INTERNAL;
        is_repeatable |= decl->template || decl->kind == DECL_FUNCTION;
    }
    if (l->options.is_relocatable && mangle_is_file_local(l->unit, &variable->decl))
        return IR_LINK_INTERNAL;
    return is_repeatable ? IR_LINK_INLINE : IR_LINK_EXTERNAL;
}

/* The symbol holds the variable's address. It starts out pointing to storage in the code object, and a runtime that
 * shares the variable with the host points it elsewhere. */
static IrGlobal *managed_symbol(Lowering *l, Variable *variable, const char *name)
{
    IrGlobal *pointer = remember(l, variable, new_variable(l, variable, name, IR_PTR_GLOBAL));
    pointer->size = pointer->align = POINTER_BYTES;
    pointer->linkage = linkage_of(l, variable);
    pointer->is_declaration = variable->is_extern;
    pointer->is_host_visible = !variable->is_extern;
    if (variable->is_extern)
        return pointer;
    IrGlobal *storage = new_variable(l, variable, arena_printf(l->arena, "%s.storage", name), IR_PTR_GLOBAL);
    fill_variable(l, storage, variable);
    VEC_PUSH(l->module->arena, &pointer->pointers, ((IrPointerInit){.global = storage}));
    return pointer;
}

IrGlobal *variable_symbol(Lowering *l, Variable *variable)
{
    IrGlobal *global = map_get(&l->globals, POINTER_KEY(variable));
    if (global)
        return global;
    const char *name = mangle_variable(l->unit, variable);
    bool is_shared = variable->storage == STORAGE_SHARED;
    if (variable->is_extern && !is_shared && !l->options.is_relocatable && !l->unit->diags->error_count)
        diag_error(l->unit->diags, variable->decl.loc, "'%s' is used in device code, but is not defined in this file",
                   decl_text(l->arena, &variable->decl));
    if (variable->storage == STORAGE_MANAGED)
        return managed_symbol(l, variable, name);

    bool is_fixed = type_is_reference(variable->type) || layout_is_immutable(variable->type);
    IrType space = is_shared                                           ? IR_PTR_SHARED
                   : is_fixed || variable->storage == STORAGE_CONSTANT ? IR_PTR_CONSTANT
                                                                       : IR_PTR_GLOBAL;
    global = remember(l, variable, new_variable(l, variable, name, space));
    global->linkage = is_shared && !variable->is_extern ? IR_LINK_INTERNAL : linkage_of(l, variable);
    global->is_declaration = variable->is_extern;
    if (is_shared || variable->is_extern) {
        global->size = is_shared && variable->is_extern ? 0 : global->size;
        global->align = is_shared ? generous_alignment(global->size, global->align) : layout_alignment(variable->type);
        return global;
    }
    global->is_in_bank = variable->storage == STORAGE_CONSTANT;
    global->is_immutable = is_fixed;
    global->is_host_visible = !is_fixed && variable->decl.parent->kind == DECL_NAMESPACE;
    fill_variable(l, global, variable);
    if (variable_is_left_to_host(variable))
        global->is_immutable = false;
    return global;
}

IrGlobal *initial_value_symbol(Lowering *l, Variable *variable)
{
    if (!consteval_variable(l->unit, variable, NULL))
        return NULL;
    /* The address of a __shared__ or __managed__ variable is known only to running code. */
    const ConstObject *object = variable->constant;
    for (uint64_t offset = 0; object->targets && offset < object->size; offset++) {
        const ConstObject *target = object->targets[offset];
        Storage storage =
            target && target->kind == OBJECT_VARIABLE ? ((const Variable *)target->entity)->storage : STORAGE_DEVICE;
        if (storage == STORAGE_SHARED || storage == STORAGE_MANAGED)
            return NULL;
    }
    const char *name = arena_printf(l->arena, "%s.initial", variable->decl.name ? variable->decl.name->text : "");
    IrGlobal *global = new_variable(l, variable, name, IR_PTR_CONSTANT);
    global->is_immutable = true;
    fill(l, global, object);
    return global;
}

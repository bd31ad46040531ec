/* The worklist of functions, and their signatures. */
#include "front/lower/emitter.h"
#include "front/sema/mangle.h"

const char *unique_symbol(Lowering *l, const char *name)
{
    /* Each spelling counts the times that it has been asked for. */
    void **slot = text_map_slot(&l->symbols, name);
    if (!*slot)
        *slot = ARENA_NEW(l->arena, uint32_t);
    uint32_t *uses = *slot;
    if ((*uses)++)
        return arena_printf(l->module->arena, "%s.%u", name, *uses - 1);
    return arena_text(l->module->arena, name, strlen(name));
}

static IrLinkage linkage_of(const Function *function)
{
    bool is_repeatable = function->is_inline || function->is_force_inline || function->is_constexpr;
    for (const Decl *decl = &function->decl; decl->parent; decl = decl->parent) {
        bool is_static = decl->kind == DECL_FUNCTION && ((const Function *)decl)->is_internal;
        if (is_static || (decl->kind == DECL_NAMESPACE && !decl->name))
            return IR_LINK_INTERNAL;
        is_repeatable |= decl->template || decl->parent->kind == DECL_FUNCTION;
    }
    return is_repeatable || function->is_implicit ? IR_LINK_INLINE : IR_LINK_EXTERNAL;
}

static void add_kernel_parameter(IrFunc *fn, const Type *type, uint32_t asked_alignment)
{
    IrType ir_type = ir_type_of(type);
    if (lives_in_memory(type))
        ir_type = IR_PTR_CONSTANT;
    else if (ir_type == IR_PTR || ir_type == IR_I1)
        ir_type = ir_type == IR_PTR ? IR_PTR_GLOBAL : IR_I8;
    IrParam *param = ir_add_param(fn, ir_type);
    param->is_aggregate = lives_in_memory(type);
    param->size = (uint32_t)layout_size(type);
    param->align = MAX(layout_alignment(type), param->is_aggregate ? asked_alignment : 0);
}

static void add_parameters(IrFunc *fn, const Function *function)
{
    const Type *type = function->type;
    if (lives_in_memory(type->target))
        ir_add_param(fn, IR_PTR);
    if (function->has_this)
        ir_add_param(fn, IR_PTR);
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        if (fn->is_kernel)
            add_kernel_parameter(fn, type->parameters.items[i],
                                 i < function->parameters.count ? function->parameters.items[i]->alignment : 0);
        else
            ir_add_param(fn, ir_type_of(type->parameters.items[i]));
    }
    if (type->is_variadic)
        ir_add_param(fn, IR_PTR);
}

IrFunc *declare_like(Lowering *l, const Function *function, const char *variant)
{
    const char *name = mangle_function(l->unit, function);
    name = variant ? arena_printf(l->arena, "%s.%s", name, variant) : name;
    IrFunc *fn = ir_add_func(l->module, unique_symbol(l, name), result_type_of(function->type));
    fn->source_name = decl_text(l->module->arena, &function->decl);
    fn->loc = function->decl.loc;
    fn->is_kernel = function->targets & TARGET_KERNEL;
    bool is_file_local = l->options.is_relocatable && mangle_is_file_local(l->unit, &function->decl);
    fn->linkage = is_file_local ? IR_LINK_INTERNAL : linkage_of(function);
    add_parameters(fn, function);
    return fn;
}

IrFunc *function_symbol(Lowering *l, Function *function)
{
    IrFunc *fn = map_get(&l->functions, POINTER_KEY(function));
    if (fn)
        return fn;
    fn = declare_like(l, function, NULL);
    *map_slot(l->arena, &l->functions, POINTER_KEY(function)) = fn;
    Subobject object = subobject_whole(function->kind >= FUNCTION_CONSTRUCTOR ? decl_class(&function->decl) : NULL);
    VEC_PUSH(l->arena, &l->pending, ((Definition){function, object, fn}));
    return fn;
}

IrFunc *part_symbol(Lowering *l, Function *function, Subobject part)
{
    uint64_t key = hash_mix(hash_mix(hash_mix(0, POINTER_KEY(function)), POINTER_KEY(part.whole)), part.offset);
    IrFunc *fn = map_get(&l->functions, key);
    if (fn)
        return fn;
    if (!function->body && !l->unit->diags->error_count)
        diag_error(l->unit->diags, function->decl.loc,
                   "'%s' must be defined in this file, because its class has a virtual base and is a base of '%s'",
                   decl_text(l->arena, &function->decl), decl_text(l->arena, &part.whole->decl));
    fn = declare_like(l, function, "base");
    fn->linkage = IR_LINK_INTERNAL;
    *map_slot(l->arena, &l->functions, key) = fn;
    VEC_PUSH(l->arena, &l->pending, ((Definition){function, part, fn}));
    return fn;
}

static bool is_the_users(const Unit *unit, const Decl *decl)
{
    return !sources_in_library(unit->diags->sources, decl->loc);
}

/* Checked this early because copying a huge parameter takes as much code. */
static bool check_kernel_parameters(Lowering *l, const Function *kernel, const IrFunc *fn)
{
    uint64_t size = 0;
    for (uint32_t i = 0; i < kernel->type->parameters.count; i++) {
        const Type *type = kernel->type->parameters.items[i];
        size = align_up(size, layout_alignment(type)) + layout_size(type);
    }
    if (size > IR_MAX_ARGUMENT_BYTES)
        diag_error(l->unit->diags, fn->loc, "the parameters of kernel '%s' take more than %d bytes", fn->source_name,
                   IR_MAX_ARGUMENT_BYTES);
    return size <= IR_MAX_ARGUMENT_BYTES;
}

static void define_function(Lowering *l, Arena *scratch, Definition definition)
{
    Function *function = definition.function;
    IrFunc *fn = definition.fn;
    const Stmt *body = unit_body(l->unit, function);
    if (!body) {
        if (!l->options.is_relocatable && !l->unit->diags->error_count)
            diag_error(l->unit->diags, fn->loc, "'%s' is used in device code, but is not defined in this file",
                       fn->source_name);
        return;
    }
    if (fn->is_kernel && !check_kernel_parameters(l, function, fn))
        return;
    /* In a whole program nothing outside can call it. */
    if (!fn->is_kernel && !l->options.is_relocatable)
        fn->linkage = IR_LINK_INTERNAL;
    fn->inlining = function->is_noinline       ? IR_INLINE_NEVER
                   : function->is_force_inline ? IR_INLINE_ALWAYS
                                               : IR_INLINE_AUTO;
    fn->max_threads = function->max_threads;
    fn->min_blocks = function->min_blocks;
    internal_error_context("lower", fn->source_name);
    lower_body(l, scratch, &definition, body);
    internal_error_context(NULL, NULL);
    arena_reset(scratch);
}

static void add_roots(Lowering *l)
{
    Unit *unit = l->unit;
    for (uint32_t i = 0; i < unit->kernels.count; i++)
        function_symbol(l, unit->kernels.items[i]);
    for (uint32_t i = 0; i < unit->variables.count; i++)
        if (is_the_users(unit, &unit->variables.items[i]->decl))
            variable_symbol(l, unit->variables.items[i])->is_host_visible = true;
    for (uint32_t i = 0; l->options.is_relocatable && i < unit->functions.count; i++) {
        Function *function = unit->functions.items[i];
        if (linkage_of(function) == IR_LINK_EXTERNAL && is_the_users(unit, &function->decl))
            function_symbol(l, function);
    }
}

bool lower_unit(Unit *unit, LowerOptions options, IrModule *module)
{
    Arena arena = {0}, scratch = {0};
    Lowering l = {unit, module, options, &arena, .symbols = text_map_new(&arena)};
    uint32_t errors = unit->diags->error_count;
    add_roots(&l);
    for (uint32_t i = 0; i < l.pending.count; i++)
        define_function(&l, &scratch, l.pending.items[i]);
    arena_free(&scratch);
    arena_free(&arena);
    return unit->diags->error_count == errors;
}

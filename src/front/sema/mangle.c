/* Section 5.1 of the Itanium C++ ABI. Like nvcc, this does not mark names of internal linkage. */
#include "front/sema/mangle.h"

#include "front/sema/consteval.h"

#include <inttypes.h>

typedef struct {
    Unit *unit;
    Buffer out;
    VEC(const void *) seen; /* what a substitution can name: types, and declarations for classes and enumerations */
    Map template_parameters;
    bool in_parameter_types; /* which puts the parameters that an expression names one level out */
    bool is_file_local;
} Mangler;

static void mangle_type(Mangler *m, const Type *type);
static void mangle_expression(Mangler *m, const Expr *expr);
static void mangle_dependent(Mangler *m, const Expr *expr);
static void mangle_arguments(Mangler *m, TemplateArgs arguments);
static void mangle_name(Mangler *m, const Decl *decl);
static void mangle_encoding(Mangler *m, const Function *function);

static void put(Mangler *m, const char *text)
{
    buffer_puts(&m->out, text);
}

static void put_identifier(Mangler *m, const char *text)
{
    buffer_printf(&m->out, "%zu%s", strlen(text), text);
}

/* The first of a sequence has no number, and the second has 0. */
static void put_ordinal(Mangler *m, const char *prefix, uint32_t index)
{
    if (index)
        buffer_printf(&m->out, "%s%u_", prefix, index - 1);
    else
        buffer_printf(&m->out, "%s_", prefix);
}

static void put_base36(Mangler *m, uint32_t value)
{
    if (value >= 36)
        put_base36(m, value / 36);
    buffer_putc(&m->out, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[value % 36]);
}

static bool substitute(Mangler *m, const void *entity)
{
    for (uint32_t i = 0; i < m->seen.count; i++) {
        if (m->seen.items[i] != entity)
            continue;
        put(m, "S");
        if (i)
            put_base36(m, i - 1);
        put(m, "_");
        return true;
    }
    return false;
}

static void remember(Mangler *m, const void *entity)
{
    VEC_PUSH(m->out.arena, &m->seen, entity);
}

static const char *operator_code(Operator op, bool is_unary)
{
    static const char *const codes[OPERATOR_COUNT][2] = {
#define OPERATOR(name, spelling, binary_code, unary_code) [OPERATOR_##name] = {binary_code, unary_code},
#include "front/sema/operators.def"
#undef OPERATOR
    };
    return codes[op][is_unary];
}

/* Names. */

static bool is_global(const Decl *scope)
{
    return !scope || (scope->kind == DECL_NAMESPACE && !scope->parent);
}

static bool is_std(const Decl *scope)
{
    return scope->kind == DECL_NAMESPACE && is_global(scope->parent) && scope->name && name_is(scope->name, "std");
}

/* Whether a name in this scope needs no N...E around it. */
static bool is_outermost(const Decl *scope)
{
    return is_global(scope) || is_std(scope) || scope->kind == DECL_FUNCTION;
}

static const Function *enclosing_function(const Decl *decl)
{
    for (decl = decl->parent; decl; decl = decl->parent)
        if (decl->kind == DECL_FUNCTION)
            return (const Function *)decl;
    return NULL;
}

static const Function *as_declared(const Function *function)
{
    const Template *template = function->decl.template;
    return template && template->pattern ? template->pattern : function;
}

static void mangle_parameters(Mangler *m, const Type *function)
{
    for (uint32_t i = 0; i < function->parameters.count; i++)
        mangle_type(m, function->parameters.items[i]);
    if (function->is_variadic || !function->parameters.count)
        put(m, function->is_variadic ? "z" : "v");
}

static void mangle_function_name(Mangler *m, const Function *function)
{
    switch (function->kind) {
    case FUNCTION_ORDINARY: put_identifier(m, function->decl.name->text); break;
    case FUNCTION_CONSTRUCTOR: put(m, "C1"); break;
    case FUNCTION_DESTRUCTOR: put(m, "D1"); break;
    case FUNCTION_OPERATOR:
        put(m, operator_code(function->op, function->type->parameters.count + function->has_this == 1));
        break;
    case FUNCTION_CONVERSION:
        put(m, "cv");
        mangle_type(m, as_declared(function)->type->target);
        break;
    case FUNCTION_LITERAL_OPERATOR:
        put(m, "li");
        put_identifier(m, strrchr(function->decl.name->text, '"') + 1);
        break;
    }
}

static const Name *name_for_linkage(const Decl *decl)
{
    if (decl->name)
        return decl->name;
    return decl->kind == DECL_CLASS  ? ((const Class *)decl)->linkage_name
           : decl->kind == DECL_ENUM ? ((const Enum *)decl)->linkage_name
                                     : NULL;
}

static bool belongs_to_one_file(const Decl *decl)
{
    if (decl->kind == DECL_FUNCTION)
        return ((const Function *)decl)->is_internal;
    if (decl->kind == DECL_VARIABLE)
        return ((const Variable *)decl)->is_internal;
    return !name_for_linkage(decl) && decl->parent && decl->parent->kind == DECL_NAMESPACE;
}

static void mangle_unqualified(Mangler *m, const Decl *decl)
{
    m->is_file_local |= belongs_to_one_file(decl);
    const Class *class = decl->kind == DECL_CLASS ? (const Class *)decl : NULL;
    if (decl->kind == DECL_FUNCTION) {
        mangle_function_name(m, (const Function *)decl);
    } else if (class && class->call_operator) {
        put(m, "Ul");
        mangle_parameters(m, class->call_operator->type);
        put_ordinal(m, "E", decl->discriminator);
    } else if (name_for_linkage(decl)) {
        put_identifier(m, name_for_linkage(decl)->text);
    } else if (decl->kind == DECL_NAMESPACE) {
        put_identifier(m, "_GLOBAL__N_1");
    } else {
        put_ordinal(m, "Ut", decl->discriminator);
    }
}

static void mangle_path(Mangler *m, const Decl *decl);

static void mangle_prefix(Mangler *m, const Decl *scope)
{
    if (is_global(scope) || scope->kind == DECL_FUNCTION)
        return;
    if (is_std(scope)) {
        put(m, "St");
    } else if (!substitute(m, scope)) {
        mangle_path(m, scope);
        remember(m, scope);
    }
}

/* The scopes of a declaration, its name and its template arguments. */
static void mangle_path(Mangler *m, const Decl *decl)
{
    if (!decl->template || !substitute(m, decl->template)) {
        mangle_prefix(m, decl->parent);
        mangle_unqualified(m, decl);
        if (decl->template)
            remember(m, decl->template);
    }
    if (decl->template)
        mangle_arguments(m, decl->arguments);
}

static void mangle_qualifiers(Mangler *m, unsigned qualifiers)
{
    put(m, qualifiers & QUALIFIER_RESTRICT ? "r" : "");
    put(m, qualifiers & QUALIFIER_VOLATILE ? "V" : "");
    put(m, qualifiers & QUALIFIER_CONST ? "K" : "");
}

static const char *reference_code(ReferenceKind kind)
{
    return kind == REFERENCE_LVALUE ? "R" : kind == REFERENCE_RVALUE ? "O" : "";
}

static void mangle_discriminator(Mangler *m, const Decl *decl)
{
    while (decl->parent->kind != DECL_FUNCTION)
        decl = decl->parent;
    if (decl->discriminator && name_for_linkage(decl))
        buffer_printf(&m->out, decl->discriminator > 10 ? "__%u_" : "_%u", decl->discriminator - 1);
}

static void mangle_name(Mangler *m, const Decl *decl)
{
    const Function *function = enclosing_function(decl);
    if (function) {
        put(m, "Z");
        mangle_encoding(m, function);
        put(m, "E");
    }
    bool is_nested = !is_outermost(decl->parent);
    put(m, is_nested ? "N" : "");
    if (is_nested && decl->kind == DECL_FUNCTION) {
        const Type *type = ((const Function *)decl)->type;
        mangle_qualifiers(m, type->this_qualifiers);
        put(m, reference_code(type->this_reference));
    }
    mangle_path(m, decl);
    put(m, is_nested ? "E" : "");
    if (function)
        mangle_discriminator(m, decl);
}

static bool has_plain_name(const Function *function)
{
    return function->is_extern_c || (function->kind == FUNCTION_ORDINARY && is_global(function->decl.parent) &&
                                     !function->decl.template && name_is(function->decl.name, "main"));
}

static void mangle_encoding(Mangler *m, const Function *function)
{
    if (has_plain_name(function)) {
        put_identifier(m, function->decl.name->text);
        return;
    }
    const Function *declared = as_declared(function);
    bool outer_level = m->in_parameter_types;
    mangle_name(m, &function->decl);
    m->in_parameter_types = false;
    if (function->decl.template && function->kind != FUNCTION_CONSTRUCTOR && function->kind != FUNCTION_CONVERSION)
        mangle_type(m, declared->declared_result ? declared->declared_result : declared->type->target);
    m->in_parameter_types = true;
    mangle_parameters(m, declared->type);
    m->in_parameter_types = outer_level;
}

/* Types. */

/* Each reading of a template template parameter makes a new Template, so the first stands for all with its index. */
static const Template *canonical_template(Mangler *m, const Template *template)
{
    if (template->kind != TEMPLATE_PARAMETER)
        return template;
    void **first = map_slot(m->out.arena, &m->template_parameters, template->index);
    return *first = *first ? *first : (void *)template;
}

static void mangle_template_path(Mangler *m, const Template *template)
{
    template = canonical_template(m, template);
    if (substitute(m, template))
        return;
    if (template->kind == TEMPLATE_PARAMETER)
        put_ordinal(m, "T", template->index);
    else
        mangle_path(m, &template->decl);
    remember(m, template);
}

static bool template_is_nested(const Template *template)
{
    return template->kind != TEMPLATE_PARAMETER && !is_outermost(template->decl.parent);
}

/* A dependent type, without the N...E that it may need. */
static void mangle_dependent_path(Mangler *m, const Type *type)
{
    if (type->kind == TYPE_TEMPLATE_ID) {
        mangle_template_path(m, type->template);
        mangle_arguments(m, type->arguments);
        return;
    }
    const Type *owner = type->owner->unqualified;
    if (owner->kind == TYPE_CLASS) {
        mangle_prefix(m, &owner->class->decl);
    } else if (owner->kind != TYPE_TEMPLATE_ID && owner->kind != TYPE_MEMBER_OF) {
        mangle_type(m, owner);
    } else if (!substitute(m, owner)) {
        mangle_dependent_path(m, owner);
        remember(m, owner);
    }
    put_identifier(m, type->name->text);
    if (type->has_arguments) {
        remember(m, NULL);
        mangle_arguments(m, type->arguments);
    }
}

static void mangle_function_type(Mangler *m, const Type *type)
{
    mangle_qualifiers(m, type->this_qualifiers);
    put(m, type->is_noexcept ? "Do" : "");
    if (type->expression) {
        put(m, "DO");
        mangle_expression(m, type->expression);
        put(m, "E");
    }
    put(m, "F");
    mangle_type(m, type->target);
    mangle_parameters(m, type);
    put(m, reference_code(type->this_reference));
    put(m, "E");
}

static bool is_name_or_member(const Expr *expr)
{
    if (expr->kind != EXPR_DEPENDENT)
        return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_PARAMETER;
    DependentForm form = expr->as.dependent->form;
    return form == DEPENDENT_NAME || form == DEPENDENT_DOT || form == DEPENDENT_ARROW;
}

static void mangle_compound_type(Mangler *m, const Type *type)
{
    switch (type->kind) {
    case TYPE_CLASS: mangle_name(m, &type->class->decl); return;
    case TYPE_ENUM: mangle_name(m, &type->enumeration->decl); return;
    case TYPE_FUNCTION: mangle_function_type(m, type); return;
    case TYPE_PARAMETER: put_ordinal(m, "T", type->index); return;
    case TYPE_DEDUCED: mangle_name(m, &type->template->decl); return;
    case TYPE_TEMPLATE_ID:
    case TYPE_MEMBER_OF: {
        bool is_nested = type->kind == TYPE_MEMBER_OF || template_is_nested(type->template);
        put(m, is_nested ? "N" : "");
        mangle_dependent_path(m, type);
        put(m, is_nested ? "E" : "");
        return;
    }
    case TYPE_DECLTYPE:
        put(m, is_name_or_member(type->expression) ? "Dt" : "DT");
        mangle_expression(m, type->expression);
        put(m, "E");
        return;
    case TYPE_MEMBER_POINTER:
        put(m, "M");
        mangle_type(m, type->owner);
        if (type->target->kind != TYPE_FUNCTION)
            break;
        /* The type of a member function is like no other type (5.1.8). */
        mangle_function_type(m, type->target);
        remember(m, NULL);
        return;
    case TYPE_ARRAY:
        put(m, "A");
        if (type->expression)
            mangle_expression(m, type->expression);
        else if (!type->is_unbounded)
            buffer_printf(&m->out, "%" PRIu64, type->length);
        put(m, "_");
        break;
    case TYPE_COMPLEX: put(m, "C"); break;
    case TYPE_VECTOR: buffer_printf(&m->out, "Dv%" PRIu64 "_", type->length); break;
    case TYPE_POINTER: put(m, "P"); break;
    case TYPE_LVALUE_REFERENCE: put(m, "R"); break;
    case TYPE_RVALUE_REFERENCE: put(m, "O"); break;
    default: put(m, "Dp"); break;
    }
    mangle_type(m, type->target);
}

static void mangle_type(Mangler *m, const Type *type)
{
    static const char *const codes[TYPE_UNKNOWN + 1] = {
#define SCALAR(name, spelling, code, bytes) code,
#include "front/sema/scalars.def"
#undef SCALAR
        "Da", "Dc", "v"};
    bool is_qualified = type->qualifiers && type->kind != TYPE_ARRAY;
    if (!is_qualified && type->kind <= TYPE_UNKNOWN) {
        put(m, codes[type->kind]);
        return;
    }
    const void *entity = type;
    if (!is_qualified && type->kind == TYPE_CLASS)
        entity = type->class;
    else if (!is_qualified && type->kind == TYPE_ENUM)
        entity = type->enumeration;
    if (substitute(m, entity))
        return;
    if (is_qualified) {
        mangle_qualifiers(m, type->qualifiers);
        mangle_type(m, type->unqualified);
    } else {
        mangle_compound_type(m, type);
    }
    remember(m, entity);
}

/* Template arguments and expressions. */

static bool is_variable_template(const Dependent *name)
{
    return name->form == DEPENDENT_NAME && !name->type && name->found && name->found->kind == DECL_TEMPLATE &&
           ((const Template *)name->found)->kind == TEMPLATE_VARIABLE;
}

static bool is_literal(const Expr *expr)
{
    if (expr->kind == EXPR_DEPENDENT)
        return is_variable_template(expr->as.dependent);
    if (expr_is_class_argument(expr))
        return false;
    return expr->kind == EXPR_INTEGER || expr->kind == EXPR_FLOAT || expr->kind == EXPR_ZERO ||
           expr->kind == EXPR_FUNCTION || (expr->kind == EXPR_VARIABLE && !expr->as.variable->is_parameter);
}

static void mangle_argument(Mangler *m, const TemplateArg *argument)
{
    switch (argument->kind) {
    case ARG_TYPE:
        mangle_type(m, argument->is_expansion
                           ? type_intern(&m->unit->types, (Type){.kind = TYPE_EXPANSION, .target = argument->type})
                           : argument->type);
        break;
    case ARG_VALUE:
        put(m, is_literal(argument->value) ? "" : "X");
        mangle_expression(m, argument->value);
        put(m, is_literal(argument->value) ? "" : "E");
        break;
    case ARG_TEMPLATE:
        if (substitute(m, argument->template))
            break;
        put(m, template_is_nested(argument->template) ? "N" : "");
        mangle_template_path(m, argument->template);
        put(m, template_is_nested(argument->template) ? "E" : "");
        break;
    default:
        put(m, "J");
        for (uint32_t i = 0; i < argument->pack.count; i++)
            mangle_argument(m, &argument->pack.items[i]);
        put(m, "E");
    }
}

static void mangle_arguments(Mangler *m, TemplateArgs arguments)
{
    put(m, "I");
    for (uint32_t i = 0; i < arguments.count; i++)
        mangle_argument(m, &arguments.items[i]);
    put(m, "E");
}

static void mangle_number(Mangler *m, const Expr *expr)
{
    put(m, "L");
    mangle_type(m, expr->type->unqualified);
    if (expr->kind == EXPR_ZERO) {
        put(m, expr->type->kind == TYPE_NULLPTR ? "" : "0");
    } else if (expr->kind == EXPR_INTEGER) {
        int128_put(&m->out, expr->as.bits, type_underlying(expr->type)->is_signed, "n");
    } else {
        for (unsigned byte = type_scalar_size(expr->type->kind); byte--;)
            buffer_printf(&m->out, "%02x", (uint8_t)int128_shift_right(expr->as.bits, 8 * byte, false).low);
    }
    put(m, "E");
}

static void mangle_entity(Mangler *m, const Decl *decl)
{
    put(m, "L_Z");
    if (decl->kind == DECL_FUNCTION)
        mangle_encoding(m, (const Function *)decl);
    else
        mangle_name(m, decl);
    put(m, "E");
}

static void mangle_simple_id(Mangler *m, const Name *name, bool has_arguments, TemplateArgs arguments)
{
    put_identifier(m, name ? name->text : "");
    if (has_arguments)
        mangle_arguments(m, arguments);
}

/* Qualifiers of an unresolved name are spelled out, and are not candidates for substitution. */
static void mangle_scope_levels(Mangler *m, const Decl *scope)
{
    if (is_global(scope) || scope->kind == DECL_FUNCTION)
        return;
    mangle_scope_levels(m, scope->parent);
    if (scope->name && !(scope->kind == DECL_NAMESPACE && ((const Namespace *)scope)->is_inline))
        mangle_simple_id(m, scope->name, scope->template != NULL, scope->arguments);
}

static bool starts_with_name(const Type *type)
{
    while (type->kind == TYPE_MEMBER_OF)
        type = type->owner;
    return type->kind == TYPE_CLASS || (type->kind == TYPE_TEMPLATE_ID && type->template->kind != TEMPLATE_PARAMETER);
}

static void mangle_type_levels(Mangler *m, const Type *type)
{
    if (type->kind == TYPE_MEMBER_OF) {
        mangle_type_levels(m, type->owner);
        mangle_simple_id(m, type->name, type->has_arguments, type->arguments);
    } else if (!starts_with_name(type)) {
        mangle_type(m, type);
    } else if (type->kind == TYPE_CLASS) {
        mangle_scope_levels(m, &type->class->decl);
    } else {
        mangle_scope_levels(m, &type->template->decl);
        mangle_arguments(m, type->arguments);
    }
}

static void mangle_unresolved_name(Mangler *m, const Dependent *name)
{
    if (is_variable_template(name)) {
        /* nvcc leaves out the arguments. */
        mangle_entity(m, name->found);
        return;
    }
    if (!name->type && !is_global(name->qualifier)) {
        put(m, "sr");
        mangle_scope_levels(m, name->qualifier);
        put(m, "E");
    } else if (name->type) {
        bool has_levels = starts_with_name(name->type) || name->type->kind == TYPE_MEMBER_OF;
        put(m, has_levels && !starts_with_name(name->type) ? "srN" : "sr");
        mangle_type_levels(m, name->type);
        put(m, has_levels ? "E" : "");
    }
    mangle_simple_id(m, name->name, name->has_arguments, name->arguments);
}

/* Here nvcc writes a named constant as its value, and a negative number as a negation. */
static void mangle_operand(Mangler *m, const Expr *operand)
{
    Variable *variable = operand->kind == EXPR_VARIABLE ? operand->as.variable : NULL;
    if (operand->as_written) {
        mangle_dependent(m, operand->as_written);
    } else if (variable && !variable->is_parameter && type_is_integer(variable->type) &&
               variable->type->qualifiers & QUALIFIER_CONST && unit_initializer(m->unit, variable)) {
        const Expr *value = consteval_scalar(m->unit, variable->initializer, NULL);
        mangle_expression(m, value ? value : operand);
    } else if (operand->kind == EXPR_INTEGER && int128_is_negative(operand->as.bits, operand->type->is_signed)) {
        Expr size = *operand;
        size.as.bits = int128_negate(size.as.bits);
        put(m, "ng");
        mangle_expression(m, &size);
    } else {
        mangle_expression(m, operand);
    }
}

static void mangle_operands(Mangler *m, const char *code, const Type *type, const Expr *expr, const char *end)
{
    put(m, code);
    if (type)
        mangle_type(m, type);
    if (!strcmp(code, "cv") && *end)
        put(m, "_");
    for (uint32_t i = 0; i < expr->operand_count; i++)
        (expr->kind == EXPR_DEPENDENT && strcmp(code, "ad") != 0 ? mangle_operand
                                                                 : mangle_expression)(m, expr->operands[i]);
    put(m, end);
}

static void mangle_dependent(Mangler *m, const Expr *expr)
{
    const Dependent *dependent = expr->as.dependent;
    const Type *type = dependent->type;
    bool is_single = expr->operand_count == 1;
    switch (dependent->form) {
    case DEPENDENT_UNARY:
        mangle_operands(m,
                        expr->op == OPERATOR_INCREMENT   ? "pp_"
                        : expr->op == OPERATOR_DECREMENT ? "mm_"
                                                         : operator_code(expr->op, true),
                        NULL, expr, "");
        break;
    case DEPENDENT_POSTFIX:
    case DEPENDENT_BINARY: mangle_operands(m, operator_code(expr->op, false), NULL, expr, ""); break;
    case DEPENDENT_CONDITIONAL: mangle_operands(m, "qu", NULL, expr, ""); break;
    case DEPENDENT_CALL: mangle_operands(m, "cl", NULL, expr, "E"); break;
    case DEPENDENT_NAME: mangle_unresolved_name(m, dependent); break;
    case DEPENDENT_DOT:
    case DEPENDENT_ARROW:
        mangle_operands(m, dependent->form == DEPENDENT_DOT ? "dt" : "pt", NULL, expr, "");
        mangle_unresolved_name(m, dependent);
        break;
    case DEPENDENT_CONVERT: mangle_operands(m, "cv", type, expr, is_single ? "" : "E"); break;
    case DEPENDENT_BRACED: mangle_operands(m, type ? "tl" : "il", type, expr, "E"); break;
    case DEPENDENT_STATIC_CAST: mangle_operands(m, "sc", type, expr, ""); break;
    case DEPENDENT_CONST_CAST: mangle_operands(m, "cc", type, expr, ""); break;
    case DEPENDENT_REINTERPRET_CAST: mangle_operands(m, "rc", type, expr, ""); break;
    case DEPENDENT_SIZEOF: mangle_operands(m, type ? "st" : "sz", type, expr, ""); break;
    case DEPENDENT_ALIGNOF: mangle_operands(m, type ? "at" : "az", type, expr, ""); break;
    case DEPENDENT_NOEXCEPT: mangle_operands(m, "nx", NULL, expr, ""); break;
    case DEPENDENT_EXPANSION: mangle_operands(m, "sp", NULL, expr, ""); break;
    case DEPENDENT_SIZEOF_PACK:
        put(m, "sZ");
        if (dependent->arguments.items[0].kind == ARG_VALUE)
            mangle_expression(m, dependent->arguments.items[0].value);
        else if (dependent->arguments.items[0].kind == ARG_TYPE)
            put_ordinal(m, "T", dependent->arguments.items[0].type->index);
        break;
    case DEPENDENT_LEFT_FOLD:
    case DEPENDENT_RIGHT_FOLD:
        put(m, dependent->form == DEPENDENT_LEFT_FOLD ? (is_single ? "fl" : "fL") : (is_single ? "fr" : "fR"));
        mangle_operands(m, operator_code(expr->op, false), NULL, expr, "");
        break;
    case DEPENDENT_OTHER:
        put(m, "u");
        put_identifier(m, dependent->name ? dependent->name->text : "expression");
        for (uint32_t i = 0; i < dependent->arguments.count; i++)
            mangle_argument(m, &dependent->arguments.items[i]);
        mangle_operands(m, "", type, expr, "E");
        break;
    }
}

/* As nvcc writes the value of a class or an array: with its last zeros, and naming a union's member unless it is the
 * first. */
static void mangle_aggregate(Mangler *m, const Expr *value)
{
    const Field *member = value->type->class ? value->as.field : NULL;
    put(m, "tl");
    mangle_type(m, value->type);
    if (member && member->index && member->decl.name) {
        put(m, "di");
        put_identifier(m, member->decl.name->text);
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i])
            mangle_expression(m, value->operands[i]);
    put(m, "E");
}

static void mangle_variable_use(Mangler *m, const Variable *variable)
{
    if (variable->is_template_argument) {
        mangle_aggregate(m, variable->initializer);
        return;
    }
    if (!variable->is_parameter) {
        mangle_entity(m, &variable->decl);
        return;
    }
    put(m, m->in_parameter_types ? "fL0p" : "fp");
    mangle_qualifiers(m, variable->type->qualifiers);
    put_ordinal(m, "", variable->index);
}

static void mangle_expression(Mangler *m, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOAT:
    case EXPR_ZERO: mangle_number(m, expr); break;
    case EXPR_PARAMETER: put_ordinal(m, "T", expr->as.parameter.index); break;
    case EXPR_DEPENDENT: mangle_dependent(m, expr); break;
    case EXPR_VARIABLE: mangle_variable_use(m, expr->as.variable); break;
    case EXPR_FUNCTION: mangle_entity(m, &expr->as.function->decl); break;
    case EXPR_THIS: put(m, "fpT"); break;
    case EXPR_ADDRESS: mangle_operands(m, "ad", NULL, expr, ""); break;
    case EXPR_AGGREGATE: mangle_aggregate(m, expr); break;
    case EXPR_BRACED: mangle_operands(m, "il", NULL, expr, "E"); break;
    case EXPR_MEMBER_POINTER:
        put(m, "ad");
        mangle_entity(m, expr->as.member);
        break;
    case EXPR_LOAD:
    case EXPR_CAST:
    case EXPR_TEMPORARY: mangle_expression(m, expr->operands[0]); break;
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_COMPARE:
    case EXPR_LOGICAL: mangle_operands(m, operator_code(expr->op, expr->kind == EXPR_UNARY), NULL, expr, ""); break;
    /* What was checked is no longer as it was written, so it stands as a value of its type. */
    default: mangle_operands(m, "cv", expr->type, expr, "E"); break;
    }
}

const char *mangle_function(Unit *unit, const Function *function)
{
    if (has_plain_name(function))
        return function->decl.name->text;
    Mangler m = {unit, .out = {.arena = unit->arena}};
    put(&m, "_Z");
    mangle_encoding(&m, function);
    return buffer_text(&m.out);
}

const char *mangle_variable(Unit *unit, const Variable *variable)
{
    const Decl *decl = &variable->decl;
    if (decl->name && !decl->template && (variable->is_extern_c || is_global(decl->parent)))
        return decl->name->text;
    Mangler m = {unit, .out = {.arena = unit->arena}};
    put(&m, "_Z");
    if (variable->is_template_argument) {
        put(&m, "TAX");
        mangle_aggregate(&m, variable->initializer);
        put(&m, "E");
    } else {
        mangle_name(&m, decl);
    }
    return buffer_text(&m.out);
}

bool mangle_is_file_local(Unit *unit, const Decl *decl)
{
    Mangler m = {unit, .out = {.arena = unit->arena}};
    if (decl->kind == DECL_FUNCTION && !has_plain_name((const Function *)decl))
        mangle_encoding(&m, (const Function *)decl);
    else if (decl->kind == DECL_VARIABLE && decl->name)
        mangle_name(&m, decl);
    return m.is_file_local;
}

/* Types and declarations as a user would write them. */
#include "front/sema/unit.h"

#include <inttypes.h>

/* Instances of recursive templates can have names of exponential length. */
enum { LONGEST_TEXT = 2000 };

static void put_type(Buffer *out, const Type *type);
static void put_decl(Buffer *out, const Decl *decl);

static void put_value(Buffer *out, const Expr *value);

static void put_aggregate(Buffer *out, const Expr *value)
{
    if (value->type->class)
        put_type(out, value->type);
    buffer_putc(out, '{');
    for (uint32_t i = 0; i < value->operand_count && out->size < LONGEST_TEXT; i++) {
        if (value->operands[i]) {
            buffer_puts(out, i ? ", " : "");
            put_value(out, value->operands[i]);
        }
    }
    buffer_putc(out, '}');
}

static void put_value(Buffer *out, const Expr *value)
{
    switch (value->kind) {
    case EXPR_INTEGER:
        if (value->type->kind == TYPE_BOOL)
            buffer_puts(out, value->as.integer ? "true" : "false");
        else
            int128_put(out, value->as.bits, type_underlying(value->type)->is_signed, "-");
        break;
    case EXPR_FLOAT: buffer_printf(out, "%Lg", real_decode(value->type, value->as.bits)); break;
    case EXPR_AGGREGATE: put_aggregate(out, value); break;
    case EXPR_ZERO: buffer_puts(out, "nullptr"); break;
    case EXPR_ADDRESS: put_value(out, value->operands[0]); break;
    case EXPR_FUNCTION: put_decl(out, &value->as.function->decl); break;
    case EXPR_VARIABLE: put_decl(out, &value->as.variable->decl); break;
    case EXPR_MEMBER_POINTER: put_decl(out, value->as.member); break;
    case EXPR_PARAMETER: buffer_printf(out, "$%u", value->as.parameter.index + 1); break;
    default: buffer_puts(out, "(expression)"); break;
    }
}

static void put_argument_list(Buffer *out, TemplateArgs arguments, size_t start)
{
    for (uint32_t i = 0; i < arguments.count && out->size < LONGEST_TEXT; i++) {
        const TemplateArg *argument = &arguments.items[i];
        if (argument->kind == ARG_PACK) {
            put_argument_list(out, argument->pack, start);
            continue;
        }
        buffer_puts(out, out->size > start ? ", " : "");
        if (argument->kind == ARG_TYPE)
            put_type(out, argument->type);
        else if (argument->kind == ARG_VALUE)
            put_value(out, argument->value);
        else if (argument->kind == ARG_TEMPLATE)
            put_decl(out, &argument->template->decl);
        buffer_puts(out, argument->is_expansion ? "..." : "");
    }
}

static void put_arguments(Buffer *out, TemplateArgs arguments)
{
    buffer_putc(out, '<');
    put_argument_list(out, arguments, out->size);
    buffer_putc(out, '>');
}

static void put_name(Buffer *out, const Decl *decl)
{
    const Function *function = decl->kind == DECL_FUNCTION   ? (const Function *)decl
                               : decl->kind == DECL_TEMPLATE ? ((const Template *)decl)->pattern
                                                             : NULL;
    const Class *class = decl->kind == DECL_CLASS ? (const Class *)decl : NULL;
    if (function && decl->parent && (function->kind == FUNCTION_CONSTRUCTOR || function->kind == FUNCTION_DESTRUCTOR)) {
        buffer_puts(out, function->kind == FUNCTION_DESTRUCTOR ? "~" : "");
        put_name(out, decl->parent);
    } else if (function && function->kind == FUNCTION_CONVERSION) {
        buffer_puts(out, "operator ");
        put_type(out, function->type->target);
    } else if (decl->kind == DECL_VARIABLE && ((const Variable *)decl)->is_template_argument) {
        put_value(out, ((const Variable *)decl)->initializer);
    } else if (decl->name) {
        buffer_puts(out, decl->name->text);
    } else if (class && class->linkage_name) {
        buffer_puts(out, class->linkage_name->text);
    } else if (decl->kind == DECL_ENUM && ((const Enum *)decl)->linkage_name) {
        buffer_puts(out, ((const Enum *)decl)->linkage_name->text);
    } else {
        buffer_puts(out, class && class->closure ? "(lambda)" : "(unnamed)");
    }
}

static void put_decl(Buffer *out, const Decl *decl)
{
    const Decl *parent = decl->parent;
    if (parent && parent->parent && parent->kind != DECL_FUNCTION) {
        put_decl(out, parent);
        buffer_puts(out, "::");
    }
    put_name(out, decl);
    if (decl->template)
        put_arguments(out, decl->arguments);
}

static void put_parameters(Buffer *out, const Type *function)
{
    buffer_putc(out, '(');
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        buffer_puts(out, i ? ", " : "");
        if (out->size >= LONGEST_TEXT) {
            buffer_printf(out, "and %u more", function->parameters.count - i);
            break;
        }
        put_type(out, function->parameters.items[i]);
    }
    buffer_puts(out, !function->is_variadic ? ")" : function->parameters.count ? ", ...)" : "...)");
    buffer_puts(out, function->this_qualifiers & QUALIFIER_CONST ? " const" : "");
    buffer_puts(out, function->this_qualifiers & QUALIFIER_VOLATILE ? " volatile" : "");
    if (function->this_reference)
        buffer_puts(out, function->this_reference == REFERENCE_LVALUE ? " &" : " &&");
    buffer_puts(out, function->is_noexcept ? " noexcept" : "");
}

static void put_specifier(Buffer *out, const Type *type)
{
    static const char *const spellings[] = {
#define SCALAR(name, spelling, code, bytes) spelling,
#include "front/sema/scalars.def"
#undef SCALAR
        "auto", "decltype(auto)", "(unknown type)"};
    buffer_puts(out, type->qualifiers & QUALIFIER_CONST ? "const " : "");
    buffer_puts(out, type->qualifiers & QUALIFIER_VOLATILE ? "volatile " : "");
    switch (type->kind) {
    case TYPE_CLASS: put_decl(out, &type->class->decl); break;
    case TYPE_ENUM: put_decl(out, &type->enumeration->decl); break;
    case TYPE_COMPLEX: buffer_printf(out, "_Complex %s", spellings[type->target->kind]); break;
    case TYPE_VECTOR:
        buffer_printf(out, "__vector(%" PRIu64 ") %s", type->length, spellings[type->target->kind]);
        break;
    case TYPE_PARAMETER: buffer_printf(out, "$%u", type->index + 1); break;
    case TYPE_DECLTYPE: buffer_puts(out, "decltype(expression)"); break;
    case TYPE_DEDUCED: put_decl(out, &type->template->decl); break;
    case TYPE_TEMPLATE_ID:
        put_decl(out, &type->template->decl);
        put_arguments(out, type->arguments);
        break;
    case TYPE_MEMBER_OF:
        put_type(out, type->owner);
        buffer_printf(out, "::%s", type->name->text);
        break;
    case TYPE_EXPANSION:
        put_type(out, type->target);
        buffer_puts(out, "...");
        break;
    default: buffer_puts(out, spellings[type->kind]); break;
    }
}

static bool has_suffix(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION;
}

static bool is_derived(const Type *type)
{
    return type->kind >= TYPE_POINTER && type->kind <= TYPE_FUNCTION;
}

static void separate(Buffer *out)
{
    if (!strchr("*&( ", out->data[out->size - 1]))
        buffer_putc(out, ' ');
}

/* A declarator wraps around its name: this is what stands before, and put_after is the rest. */
static void put_before(Buffer *out, const Type *type)
{
    if (!is_derived(type)) {
        put_specifier(out, type);
        return;
    }
    put_before(out, type->target);
    if (has_suffix(type))
        return;
    separate(out);
    buffer_puts(out, has_suffix(type->target) ? "(" : "");
    if (type->owner) {
        put_type(out, type->owner);
        buffer_puts(out, "::");
    }
    buffer_puts(out, type->kind == TYPE_LVALUE_REFERENCE ? "&" : type->kind == TYPE_RVALUE_REFERENCE ? "&&" : "*");
    buffer_puts(out, type->qualifiers & QUALIFIER_CONST ? "const" : "");
    if (type->qualifiers & QUALIFIER_VOLATILE) {
        separate(out);
        buffer_puts(out, "volatile");
    }
}

static void put_after(Buffer *out, const Type *type)
{
    for (; is_derived(type); type = type->target) {
        if (type->kind == TYPE_FUNCTION) {
            put_parameters(out, type);
        } else if (type->kind != TYPE_ARRAY) {
            buffer_puts(out, has_suffix(type->target) ? ")" : "");
        } else {
            buffer_putc(out, '[');
            if (type->expression)
                put_value(out, type->expression);
            else if (!type->is_unbounded)
                buffer_printf(out, "%" PRIu64, type->length);
            buffer_putc(out, ']');
        }
    }
}

static void put_type(Buffer *out, const Type *type)
{
    put_before(out, type);
    put_after(out, type);
}

/* Template parameters are written as $1, $2 and so on; this gives them their names. */
static const char *name_parameters(Arena *arena, const char *text, const Template *template)
{
    Buffer out = {.arena = arena};
    while (*text) {
        uint32_t number = 0, length = 1;
        for (; text[0] == '$' && text[length] >= '0' && text[length] <= '9'; length++)
            number = number * 10 + (uint32_t)(text[length] - '0');
        const TemplateParameters *parameters = &template->source.parameters;
        const Name *name = number && number <= parameters->count ? parameters->items[number - 1].name : NULL;
        if (name)
            buffer_append(&out, name->text, strcspn(name->text, ":"));
        else
            buffer_append(&out, text, length);
        text += length;
    }
    return buffer_text(&out);
}

const char *type_text(Arena *arena, const Type *type)
{
    Buffer out = {.arena = arena};
    put_type(&out, type);
    return buffer_text(&out);
}

const char *pattern_text(Arena *arena, const Type *type, const Template *template)
{
    return name_parameters(arena, type_text(arena, type), template);
}

const char *decl_text(Arena *arena, const Decl *decl)
{
    Buffer out = {.arena = arena};
    put_decl(&out, decl);
    return buffer_text(&out);
}

const char *function_text(Arena *arena, const Function *function)
{
    Buffer out = {.arena = arena};
    bool has_result = function->kind != FUNCTION_CONSTRUCTOR && function->kind != FUNCTION_DESTRUCTOR &&
                      function->kind != FUNCTION_CONVERSION;
    if (has_result) {
        put_before(&out, function->type->target);
        separate(&out);
    }
    put_decl(&out, &function->decl);
    put_parameters(&out, function->type);
    if (has_result)
        put_after(&out, function->type->target);
    return buffer_text(&out);
}

const char *template_text(Arena *arena, const Template *template)
{
    return name_parameters(arena, function_text(arena, template->pattern), template);
}

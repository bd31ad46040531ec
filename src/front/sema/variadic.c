/* The builtins behind <stdarg.h>. A caller puts the arguments for `...` in one block, each at its own alignment.
 * A va_list has the host's name and size, and its first word points to the next argument in that block. */
#include "front/sema/class.h"
#include "front/sema/declare.h"
#include "front/sema/init.h"
#include "front/sema/layout.h"

#ifdef __aarch64__
enum { LIST_WORDS = 4, LIST_IS_ARRAY = false };
#else
enum { LIST_WORDS = 3, LIST_IS_ARRAY = true };
#endif

Type *variadic_list_type(Sema *s)
{
    if (s->variadic_list)
        return s->variadic_list;
    Scope *scope = s->context.scope;
    if (!LIST_IS_ARRAY)
        s->context.scope = declare_namespace(s, names_get(s->names, "std"), false, 0)->scope;
    Class *class = class_new(s, names_get(s->names, LIST_IS_ARRAY ? "__va_list_tag" : "__va_list"), 0);
    class_begin(s, class);
    for (int i = 0; i < LIST_WORDS; i++)
        class_add_field(s, class, NULL, type_pointer(s->types, basic_type(s, TYPE_CHAR)), 0);
    class_finish(s, class);
    s->context.scope = scope;
    return s->variadic_list = LIST_IS_ARRAY ? type_array(s->types, class->type, 1) : class->type;
}

static Expr *cursor_of(Sema *s, Expr *list)
{
    Type *type = type_element(variadic_list_type(s));
    list = LIST_IS_ARRAY ? node_deref(s, copy_initialize(s, type_pointer(s->types, type), list))
                         : copy_initialize(s, type_reference(s->types, type, REFERENCE_LVALUE), list);
    return node_field(s, list, type->class->fields.items[0]);
}

static Expr *as_void(Sema *s, Expr *expr)
{
    return node_cast(s, CAST_TO_VOID, basic_type(s, TYPE_VOID), expr);
}

Expr *variadic_start(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Expr *cursor = cursor_of(s, arguments.items[0]);
    Expr *block = expr_builtin(s, names_get(s->names, "__builtin_va_arguments"), (ExprVec){0}, loc);
    return as_void(s, expr_binary(s, OPERATOR_ASSIGN, cursor, node_cast(s, CAST_NOOP, cursor->type, block), loc));
}

Expr *variadic_copy(Sema *s, ExprVec arguments, SourceLoc loc)
{
    Expr *cursor = cursor_of(s, arguments.items[0]);
    return as_void(s, expr_binary(s, OPERATOR_ASSIGN, cursor, cursor_of(s, arguments.items[1]), loc));
}

Expr *variadic_end(Sema *s, ExprVec arguments, SourceLoc loc)
{
    (void)loc;
    return as_void(s, cursor_of(s, arguments.items[0]));
}

/* cursor += -cursor % alignof(T) + sizeof(T), and the value is in the bytes just before it. */
Expr *variadic_next(Sema *s, Expr *list, Type *type, SourceLoc loc)
{
    if (type->is_dependent || list->is_dependent)
        return expr_cast(s, CAST_STYLE_REINTERPRET, type, list, loc);
    require_complete(s, type, loc);
    Type *passed = variadic_passed_type(s, type), *word = basic_type(s, TYPE_ULONG);
    Expr *place = cursor_of(s, list), *cursor = node_bound(s, place);
    Expr *size = node_integer(s, word, layout_size(passed), loc);
    Expr *step = expr_unary(s, OPERATOR_MINUS, expr_cast(s, CAST_STYLE_C, word, cursor, loc), loc);
    step = expr_binary(s, OPERATOR_REMAINDER, step, node_integer(s, word, layout_alignment(passed), loc), loc);
    Expr *end = expr_binary(s, OPERATOR_PLUS_ASSIGN, cursor, expr_binary(s, OPERATOR_PLUS, step, size, loc), loc);
    Expr *start = node_bind(s, place, expr_binary(s, OPERATOR_MINUS, end, size, loc));
    Expr *value = node_deref(s, node_cast(s, CAST_REINTERPRET, type_pointer(s->types, passed), start));
    return expr_cast(s, CAST_STYLE_STATIC, type, value, loc);
}

Type *variadic_passed_type(Sema *s, Type *type)
{
    if (type->kind == TYPE_FLOAT || type_format(type) == TYPE_LONG_DOUBLE)
        return basic_type(s, TYPE_DOUBLE);
    return promoted_type(s, type);
}

/* Initialisation from braced lists and string literals, [dcl.init.list] and [dcl.init.aggr]. */
#include "front/sema/class.h"
#include "front/sema/consteval.h"
#include "front/sema/layout.h"
#include "front/sema/overload.h"

#include <inttypes.h>
#include <math.h>

/* The elements of a list that are still to be used. Braces may be left out around inner aggregates. */
typedef struct {
    const Expr *list;
    uint32_t next;
    uint32_t named;         /* the elements before this have had their designators used */
    bool is_in_parentheses; /* then no braces are left out, and values may narrow */
} Reader;

static Expr *initialize_aggregate(Sema *s, Type *type, Reader *reader, bool has_braces);

static bool is_aggregate(const Type *type)
{
    return type->kind == TYPE_ARRAY || (type->kind == TYPE_CLASS && type->class->is_aggregate);
}

bool string_initializes(const Type *array, const Expr *from)
{
    if (array->kind != TYPE_ARRAY || from->kind != EXPR_STRING)
        return false;
    TypeKind wanted = array->target->kind, given = from->type->target->kind;
    return wanted == given ||
           ((given == TYPE_CHAR || given == TYPE_CHAR8) && wanted >= TYPE_CHAR && wanted <= TYPE_UCHAR);
}

Expr *string_initialize(Sema *s, Type *array, const Expr *string)
{
    uint64_t length = string->type->length;
    unsigned size = type_scalar_size(array->target->kind);
    if (array->is_unbounded)
        array = type_array(s->types, array->target, length);
    if (length > array->length)
        sema_fail(s, string->loc, "a string of %" PRIu64 " characters does not fit in '%s'", length,
                  TYPE_TEXT(s, array));
    ExprVec characters = {0};
    for (uint64_t i = 0; i < length; i++) {
        uint64_t value = 0;
        for (unsigned byte = 0; byte < size; byte++)
            value |= (uint64_t)(unsigned char)string->as.bytes[i * size + byte] << 8 * byte;
        PUSH(s, &characters, node_integer(s, array->target, value, string->loc));
    }
    Expr *expr = node_list(s, EXPR_AGGREGATE, array, characters, string->loc);
    expr->as.filler = length < array->length ? node_leaf(s, EXPR_ZERO, array->target, string->loc) : NULL;
    return expr;
}

static bool has_more(const Reader *reader)
{
    return reader->next < reader->list->operand_count;
}

static const Name *next_designator(const Reader *reader)
{
    const Name **designators = reader->list->as.designators;
    return designators && has_more(reader) && reader->next >= reader->named ? designators[reader->next] : NULL;
}

static Expr *empty_list(Sema *s, Type *type, SourceLoc loc)
{
    if (type_is_reference(type))
        return default_initialize(s, type, loc);
    return list_initialize(s, type, node_leaf(s, EXPR_BRACED, basic_type(s, TYPE_UNKNOWN), loc), false);
}

/* [dcl.init.list]/7, for a constant. */
static bool holds_value(Sema *s, Type *to, const Expr *literal)
{
    Int128 bits = literal->as.bits;
    bool is_signed = type_underlying(literal->type)->is_signed;
    if (literal->kind == EXPR_FLOAT) {
        long double value = real_decode(literal->type, bits);
        return !isfinite(value) || isfinite(real_decode(to, real_encode(to, value)));
    }
    if (type_is_floating(to))
        return real_decode(to, real_from_integer(to, bits, is_signed)) ==
               real_decode(basic_type(s, TYPE_LONG_DOUBLE),
                           real_from_integer(basic_type(s, TYPE_LONG_DOUBLE), bits, is_signed));
    return int128_equal(node_wide_integer(s, to, bits, literal->loc)->as.bits, bits) &&
           int128_is_negative(bits, is_signed) == int128_is_negative(bits, to->is_signed);
}

static bool narrows(Sema *s, Expr *value, Type *to)
{
    const Type *from = is_unscoped_enum(value->type) ? type_underlying(value->type) : value->type->unqualified;
    if (!type_is_arithmetic(to) || from == to || (value->type->enumeration && value->type->enumeration->promoted == to))
        return false;
    if (!type_is_arithmetic(from))
        return to->kind == TYPE_BOOL &&
               (type_decayed(s->types, value->type)->kind == TYPE_POINTER || from->kind == TYPE_MEMBER_POINTER);
    if (type_is_floating(from) && (type_is_integer(to) || type_format(to) >= type_format(from)))
        return type_is_integer(to);
    if (type_is_integer(from) && type_is_integer(to) && to->kind != TYPE_BOOL) {
        unsigned has = type_scalar_size(from->kind), gets = type_scalar_size(to->kind);
        if (from->kind == TYPE_BOOL || (from->is_signed == to->is_signed ? gets >= has : to->is_signed && gets > has))
            return false;
    }
    NotConstant why = {0};
    const Expr *literal = consteval_strictly(s->unit, to_prvalue(s, value), &why);
    if (why.is_our_limit)
        fail_not_constant(s, value->loc, "", &why);
    return !literal || !holds_value(s, to, literal);
}

/* Like nvcc, we let braces narrow, except where that decides whether a template is chosen. */
static Expr *without_narrowing(Sema *s, Type *type, Expr *value, bool is_direct)
{
    type = type_without_reference(type)->unqualified;
    if (!s->context.is_substituting || !type_is_arithmetic(type))
        return value;
    UserConversion found;
    bool is_converted =
        value->type->class && find_user_conversion(s, value, type, is_direct ? DIRECT : NOT_DIRECT, &found) == RESOLVED;
    Expr *number = is_converted ? build_call(s, &found.call, &found.best) : value;
    if (narrows(s, number, type))
        sema_fail(s, value->loc, "braces do not narrow '%s' to '%s'", TYPE_TEXT(s, number->type), TYPE_TEXT(s, type));
    return value;
}

static Expr *next_element(Sema *s, Type *type, Reader *reader)
{
    Expr *item = reader->list->operands[reader->next];
    if (reader->is_in_parentheses) {
        reader->next++;
        return copy_initialize(s, type, item);
    }
    if (type->kind == TYPE_CLASS)
        require_complete(s, type, item->loc);
    bool lacks_braces = is_aggregate(type) && item->kind != EXPR_BRACED && !string_initializes(type, item) &&
                        (type->kind == TYPE_ARRAY || classify_conversion(s, item, type, true).rank == RANK_NONE);
    if (lacks_braces) {
        uint32_t first = reader->next;
        Expr *inner = initialize_aggregate(s, type, reader, false);
        if (reader->next > first)
            return inner;
    }
    reader->next++;
    return copy_initialize(s, type, without_narrowing(s, type, item, false));
}

/* The parser lets the equal numbers of a long table share a node, so they can share its conversion to a byte too. */
static Expr *next_array_element(Sema *s, Type *type, Reader *reader, Map *converted)
{
    const Expr *item = reader->list->operands[reader->next];
    if (item->kind != EXPR_INTEGER || !type_is_integer(type) || type_scalar_size(type->kind) != 1)
        return next_element(s, type, reader);
    void **element = map_slot(s->arena, converted, POINTER_KEY(item));
    if (*element)
        reader->next++;
    else
        *element = next_element(s, type, reader);
    return *element;
}

static Expr *initialize_array(Sema *s, Type *type, Reader *reader, bool has_braces)
{
    ExprVec elements = {0};
    Map converted = {0};
    while (has_more(reader) && (type->is_unbounded || elements.count < type->length)) {
        if (next_designator(reader) && (has_braces || elements.count))
            break;
        Expr *element = next_array_element(s, type->target, reader, &converted);
        PUSH(s, &elements, element);
    }
    if (type->is_unbounded)
        type = type_array(s->types, type->target, elements.count);
    Expr *array = node_list(s, EXPR_AGGREGATE, type, elements, reader->list->loc);
    array->as.filler = elements.count < type->length ? empty_list(s, type->target, reader->list->loc) : NULL;
    if (!elements.count && (!array->as.filler || array->as.filler->kind == EXPR_ZERO))
        return node_leaf(s, EXPR_ZERO, type, array->loc);
    return array;
}

static bool is_padding(const Field *field)
{
    return field->is_bit_field && !field->decl.name;
}

static bool is_designated(const Field *field, const Name *designator)
{
    return field->decl.name == designator ||
           (!field->decl.name && field->type->class && scope_find(field->type->class->scope, designator));
}

static Expr *omitted_field(Sema *s, Field *field, SourceLoc loc)
{
    if (!field->default_source.scope)
        return field->type->is_unbounded ? NULL : empty_list(s, field->type, loc);
    Expr *value = default_member_value(s, field);
    Expr *wrapped = node_unary(s, EXPR_DEFAULT_MEMBER, value->type, value);
    wrapped->category = value->category;
    return wrapped;
}

static Expr *given_field(Sema *s, Field *field, Reader *reader)
{
    if (field->type->is_unbounded) {
        const Expr *elements = reader->list->operands[reader->next++];
        if (elements->kind != EXPR_BRACED || elements->operand_count)
            sema_refuse(s, elements->loc, "initialising a flexible array member is");
        return node_leaf(s, EXPR_UNINITIALIZED, field->type, elements->loc);
    }
    if (next_designator(reader) && !field->decl.name)
        return initialize_aggregate(s, field->type, reader, false);
    reader->named = reader->next + 1;
    return next_element(s, field->type, reader);
}

static Expr *initialize_union(Sema *s, Type *type, Reader *reader)
{
    const Class *class = type->class;
    const Name *designator = next_designator(reader);
    Field *chosen = NULL;
    for (uint32_t i = 0; i < class->fields.count; i++) {
        Field *field = class->fields.items[i];
        if (designator ? is_designated(field, designator)
                       : !is_padding(field) && (!chosen || (!has_more(reader) && field->default_source.scope)))
            chosen = field;
    }
    if (!chosen || (!has_more(reader) && !chosen->default_source.scope))
        return node_leaf(s, EXPR_ZERO, type, reader->list->loc);
    Expr *value = has_more(reader) ? given_field(s, chosen, reader) : omitted_field(s, chosen, reader->list->loc);
    Expr *expr = node_unary(s, EXPR_AGGREGATE, type, value);
    expr->as.field = chosen;
    return expr;
}

static Expr *initialize_struct(Sema *s, Type *type, Reader *reader)
{
    const Class *class = type->class;
    SourceLoc loc = reader->list->loc;
    ExprVec values = {0};
    bool is_zero = true;
    for (uint32_t i = 0; i < class->bases.count + class->fields.count; i++) {
        const Name *designator = next_designator(reader);
        Expr *value = NULL;
        if (i < class->bases.count) {
            Type *base = class->bases.items[i].class->type;
            value = has_more(reader) && !designator ? next_element(s, base, reader) : empty_list(s, base, loc);
        } else if (!is_padding(class->fields.items[i - class->bases.count])) {
            Field *field = class->fields.items[i - class->bases.count];
            bool is_given = designator ? is_designated(field, designator) : has_more(reader);
            value = is_given ? given_field(s, field, reader) : omitted_field(s, field, loc);
        }
        is_zero &= !value || value->kind == EXPR_ZERO;
        PUSH(s, &values, value);
    }
    return is_zero ? node_leaf(s, EXPR_ZERO, type, loc) : node_list(s, EXPR_AGGREGATE, type, values, loc);
}

static Expr *initialize_aggregate(Sema *s, Type *type, Reader *reader, bool has_braces)
{
    require_complete(s, type_element(type), reader->list->loc);
    Expr *expr = type->kind == TYPE_ARRAY ? initialize_array(s, type, reader, has_braces)
                 : type->class->is_union  ? initialize_union(s, type, reader)
                                          : initialize_struct(s, type, reader);
    if (!has_braces || !has_more(reader))
        return expr;
    SourceLoc loc = reader->list->operands[reader->next]->loc;
    if (next_designator(reader))
        sema_fail(s, loc, "'%s' has no field '%s' after those that are already initialised", TYPE_TEXT(s, type),
                  next_designator(reader)->text);
    sema_fail(s, loc, "too many initialisers for '%s'", TYPE_TEXT(s, type));
}

Expr *aggregate_from_parentheses(Sema *s, Type *type, ExprVec arguments, SourceLoc loc)
{
    Reader reader = {node_list(s, EXPR_BRACED, basic_type(s, TYPE_UNKNOWN), arguments, loc), 0, 0, true};
    return initialize_aggregate(s, type, &reader, true);
}

static Expr *make_initializer_list(Sema *s, Type *type, Expr *list)
{
    if (!list->operand_count)
        return node_leaf(s, EXPR_ZERO, type, list->loc);
    const Class *class = type->class;
    if (class->fields.count != 2 || class->fields.items[0]->type->kind != TYPE_POINTER ||
        !type_is_integer(class->fields.items[1]->type))
        sema_fail(s, list->loc, "'%s' must hold a pointer and a size", TYPE_TEXT(s, type));
    Type *element = type_qualified(s->types, initializer_list_element(type), QUALIFIER_CONST);
    ExprVec elements = {0};
    for (uint32_t i = 0; i < list->operand_count; i++) {
        Expr *value = copy_initialize(s, element, without_narrowing(s, element, list->operands[i], false));
        PUSH(s, &elements, value);
    }
    Expr *array = node_list(s, EXPR_AGGREGATE, type_array(s->types, element, elements.count), elements, list->loc);
    Expr *size = node_integer(s, class->fields.items[1]->type, elements.count, list->loc);
    return node_binary(s, EXPR_AGGREGATE, type, to_prvalue(s, array), size);
}

bool takes_initializer_list(const Decl *decl)
{
    if (!decl_is_function(decl))
        return false;
    const Type *type = (decl->kind == DECL_TEMPLATE ? ((const Template *)decl)->pattern : (const Function *)decl)->type;
    const Type *first = type->parameters.count ? type_without_reference(type->parameters.items[0]) : NULL;
    return first &&
           (initializer_list_element(first) ||
            (first->kind == TYPE_TEMPLATE_ID && is_standard_template(&first->template->decl, "initializer_list")));
}

static Expr *only_element(const Expr *list)
{
    return list->operand_count == 1 && !list->as.designators ? list->operands[0] : NULL;
}

/* [over.match.list]: constructors that take the whole list come first. */
static Call list_construction(Sema *s, Class *class, Expr *list, bool is_direct)
{
    Call by_elements = {.loc = list->loc, .arguments = expr_operands(list), .is_direct = is_direct};
    call_add_constructors(s, &by_elements, class);
    const Expr *only = only_element(list);
    by_elements.first_copies_list = only && only->kind == EXPR_BRACED;

    Call whole = {.loc = list->loc, .arguments = expr_list(s, 1, list, NULL, NULL), .constructs = class};
    for (uint32_t i = 0; i < by_elements.found.count; i++)
        if (takes_initializer_list(by_elements.found.items[i]->decl))
            PUSH(s, &whole.found, by_elements.found.items[i]);
    Candidate best;
    if (!whole.found.count || (!list->operand_count && call_resolve(s, &by_elements, &best) != RESOLVED_NONE))
        return by_elements;
    return call_resolve(s, &whole, &best) == RESOLVED_NONE ? by_elements : whole;
}

static Expr *construct_from_list(Sema *s, Type *type, Expr *list, bool is_direct)
{
    if (list->as.designators)
        sema_fail(s, list->loc, "designated initialisers need an aggregate, which '%s' is not", TYPE_TEXT(s, type));
    Call call = list_construction(s, type->class, list, is_direct);
    if (!call.arguments.count) {
        if (!is_direct && s->context.is_substituting && call_require(s, &call, NULL).function->is_explicit)
            sema_fail(s, list->loc, "the default constructor of '%s' is explicit", TYPE_TEXT(s, type));
        return value_initialize(s, type, list->loc);
    }
    Expr *first = call.arguments.items[0];
    if (call.arguments.count == 1 && first->category == PRVALUE && first->type->class == type->class)
        return first;
    Candidate chosen = call_require(s, &call, NULL);
    if (chosen.function->is_explicit && !is_direct)
        sema_fail(s, list->loc, "'%s' is explicit, so the type must be written before the braces",
                  function_text(s->arena, chosen.function));
    for (uint32_t i = 0; i < MIN(call.arguments.count, chosen.function->type->parameters.count); i++)
        without_narrowing(s, chosen.function->type->parameters.items[i], call.arguments.items[i], false);
    return build_construction(s, type, &call, &chosen);
}

/* Whether the list gives the elements of a vector or a complex number, and not its whole value. */
static bool lists_elements(const Type *type, const Expr *list)
{
    if (type->kind == TYPE_COMPLEX)
        return list->operand_count == 2;
    return type->kind == TYPE_VECTOR && list->operand_count && list->operand_count <= type->length &&
           list->operands[0]->type->kind != TYPE_VECTOR;
}

static Expr *initialize_elements(Sema *s, Type *type, const Expr *list)
{
    Reader reader = {.list = list};
    ExprVec elements = {0};
    while (elements.count < type->length) {
        Expr *element =
            has_more(&reader) ? next_element(s, type->target, &reader) : empty_list(s, type->target, list->loc);
        PUSH(s, &elements, element);
    }
    return node_list(s, EXPR_AGGREGATE, type, elements, list->loc);
}

static Expr *scalar_from_list(Sema *s, Type *type, Expr *list, bool is_direct)
{
    Expr *only = only_element(list);
    if (!list->operand_count)
        return value_initialize(s, type, list->loc);
    if (lists_elements(type, list))
        return initialize_elements(s, type, list);
    if (only && only->kind == EXPR_BRACED && s->context.is_substituting)
        sema_fail(s, list->loc, "too many braces for '%s'", TYPE_TEXT(s, type));
    if (!only)
        sema_fail(s, list->loc, "too many initialisers for '%s'", TYPE_TEXT(s, type));
    if (is_direct && type->kind == TYPE_ENUM && type->enumeration->is_fixed &&
        only->type->unqualified != type->unqualified && (type_is_integer(only->type) || is_unscoped_enum(only->type)))
        return to_arithmetic(s, to_prvalue(s, without_narrowing(s, type->enumeration->underlying, only, true)), type);
    without_narrowing(s, type, only, is_direct);
    return is_direct ? direct_initialize(s, type, expr_operands(list), list->loc) : copy_initialize(s, type, only);
}

Expr *list_initialize(Sema *s, Type *type, Expr *list, bool is_direct)
{
    Expr *only = only_element(list);
    if (type_is_reference(type)) {
        bool is_related = only && reference_distance(s, only->type, type->target) >= 0;
        return copy_initialize(s, type, is_related ? only : list_initialize(s, type->target, list, is_direct));
    }
    require_complete(s, type_element(type), list->loc);
    if (only && string_initializes(type, only))
        return string_initialize(s, type, only);
    if (is_aggregate(type)) {
        if (only && type->kind == TYPE_CLASS && reference_distance(s, only->type, type) >= 0)
            return is_direct ? direct_initialize(s, type, expr_operands(list), list->loc)
                             : copy_initialize(s, type, only);
        Reader reader = {.list = list};
        return initialize_aggregate(s, type, &reader, true);
    }
    if (initializer_list_element(type))
        return make_initializer_list(s, type, list);
    return type->kind == TYPE_CLASS ? construct_from_list(s, type, list, is_direct)
                                    : scalar_from_list(s, type, list, is_direct);
}

static Conversion worst_element(Sema *s, const Expr *list, Type *element, Type *to)
{
    Conversion worst = {.rank = RANK_EXACT};
    for (uint32_t i = 0; i < list->operand_count; i++) {
        Conversion conversion = classify_conversion(s, list->operands[i], element, true);
        if (conversion.rank > worst.rank)
            worst = conversion;
    }
    worst.target = to;
    return worst;
}

typedef struct {
    Type *type;
    Expr *list;
} ListAttempt;

static void try_list(Sema *s, void *data)
{
    ListAttempt *attempt = data;
    sema_keep(s);
    s->context.is_substituting = false;
    list_initialize(s, attempt->type, attempt->list, false);
    sema_leave(s);
}

/* [over.ics.list] */
Conversion classify_list(Sema *s, Expr *list, Type *to, bool allows_user)
{
    Conversion none = {.rank = RANK_NONE}, conversion = {.rank = RANK_USER, .target = to};
    Expr *only = only_element(list);
    if (initializer_list_element(to)) {
        conversion = worst_element(s, list, initializer_list_element(to), to);
        conversion.is_initializer_list = true;
        return conversion;
    }
    if (to->kind == TYPE_ARRAY)
        return list->operand_count <= to->length ? worst_element(s, list, to->target, to) : none;
    if (lists_elements(to, list))
        return worst_element(s, list, to->target, to);
    if (to->kind != TYPE_CLASS) {
        if (!list->operand_count)
            return (Conversion){.rank = RANK_EXACT, .target = to};
        return only && only->kind != EXPR_BRACED ? classify_conversion(s, only, to, allows_user) : none;
    }
    if (!class_is_complete(s, to->class, list->loc))
        return none;
    require_complete(s, to, list->loc);
    if (only && reference_distance(s, only->type, to) >= 0)
        return classify_conversion(s, only, to, false);
    if (!allows_user)
        return none;
    if (to->class->is_aggregate) {
        ListAttempt attempt = {to, list};
        return sema_try_soft(s, try_list, &attempt) ? none : conversion;
    }
    Call call = list_construction(s, to->class, list, false);
    Candidate best;
    if (list->as.designators || call_resolve(s, &call, &best) == RESOLVED_NONE)
        return none;
    conversion.is_explicit = best.function->is_explicit;
    return conversion;
}

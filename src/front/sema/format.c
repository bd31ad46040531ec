/* Checks the arguments of printf against its format. As in nvcc, a difference of sign alone is no fault, and nor is
 * `long` for `long long`. */
#include "front/sema/layout.h"
#include "front/sema/warnings.h"

typedef enum { WANTS_INT, WANTS_LONG, WANTS_DOUBLE, WANTS_STRING, WANTS_POINTER } Wanted;

typedef struct {
    Arena *arena;
    const Expr *call;
    uint32_t next; /* among its operands */
    SourceLoc loc;
} Check;

static bool fits(const Type *type, Wanted wanted)
{
    type = type_underlying(type);
    switch (wanted) {
    case WANTS_INT: return type_is_integer(type) && layout_size(type) <= 4;
    case WANTS_LONG: return type_is_integer(type) && layout_size(type) == 8;
    case WANTS_DOUBLE: return type_is_floating(type);
    case WANTS_STRING:
        return type->kind == TYPE_POINTER &&
               (type->target->kind == TYPE_VOID || (type_is_integer(type->target) && layout_size(type->target) == 1));
    default: return type->kind == TYPE_POINTER || type->kind == TYPE_NULLPTR;
    }
}

static const char *take_argument(Check *check, const char *conversion, Wanted wanted)
{
    static const char *const names[] = {"an 'int'", "a 'long'", "a 'double'", "a string", "a pointer"};
    if (check->next == check->call->operand_count)
        return arena_printf(check->arena, "printf has no argument for '%s'", conversion);
    const Expr *argument = check->call->operands[check->next++];
    if (fits(argument->type, wanted))
        return NULL;
    check->loc = argument->loc;
    if (argument->kind == EXPR_CAST && argument->as.cast.kind == CAST_ARITHMETIC &&
        argument->type->kind == TYPE_DOUBLE && argument->operands[0]->type->kind == TYPE_FLOAT)
        argument = argument->operands[0];
    return arena_printf(check->arena, "'%s' prints %s, but this argument has type '%s'", conversion, names[wanted],
                        type_text(check->arena, argument->type));
}

/* `conversion` is all of it, such as "%-*.3lld". */
static const char *check_conversion(Check *check, const char *conversion, char letter)
{
    bool is_long = strpbrk(conversion, "ljzt") != NULL;
    const char *fault = NULL;
    for (const char *star = conversion; !fault && (star = strchr(star + 1, '*'));)
        fault = take_argument(check, conversion, WANTS_INT);
    if (fault || letter == '%')
        return fault;
    if (letter && strchr("diouxX", letter))
        return take_argument(check, conversion, is_long ? WANTS_LONG : WANTS_INT);
    if (letter && strchr("aAeEfFgG", letter))
        return take_argument(check, conversion, WANTS_DOUBLE);
    if (letter == 'c')
        return take_argument(check, conversion, WANTS_INT);
    if (letter == 's' || letter == 'p' || letter == 'n')
        return take_argument(check, conversion, letter == 's' && !is_long ? WANTS_STRING : WANTS_POINTER);
    return arena_printf(check->arena, "printf has no conversion '%s'", conversion);
}

const char *format_fault(Arena *arena, const Expr *call, SourceLoc *loc)
{
    const Expr *format = call->operands[0];
    while (format->kind == EXPR_CAST)
        format = format->operands[0];
    if (format->kind != EXPR_STRING)
        return NULL;
    Check check = {arena, call, 1, format->loc};
    const char *fault = NULL, *c = arena_text(arena, format->as.bytes, layout_size(format->type));
    while (!fault && (c = strchr(c, '%'))) {
        size_t length = 1 + strspn(c + 1, "-+ #'0123456789.*hlLjzt");
        char letter = c[length];
        length += letter != 0;
        fault = check_conversion(&check, arena_text(arena, c, length - (letter == '\n')), letter);
        c += length;
    }
    if (!fault && check.next < call->operand_count) {
        check.loc = call->operands[check.next]->loc;
        fault = "printf's format ends before this argument";
    }
    *loc = check.loc;
    return fault;
}

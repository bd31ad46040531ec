/* constant.c - PTX's constant expressions, such as the `(0xf0 & 0xcc) | 0xaa` of a lop3.
 *
 * They are C's, on doubles and on integers of 64 bits. They are worked out by building IR, which folds. */
#include "front/ptx/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST_EXPRESSION = 200, WARP_SIZE = 32 };

typedef struct {
    IrInst *value;
    bool is_unsigned;
} Constant;

typedef struct {
    const char *text;
    int precedence;
    IrOp signed_op, unsigned_op, float_op; /* IR_UNDEF where floats are not allowed */
    uint32_t predicate;
    bool is_logical;
} BinaryOperator;

/* An operator comes before any that it starts with. */
static const BinaryOperator operators[] = {
    {"||", 1, IR_OR, IR_OR, IR_UNDEF, 0, true},
    {"&&", 2, IR_AND, IR_AND, IR_UNDEF, 0, true},
    {"|", 3, IR_OR, IR_OR, IR_UNDEF, 0, false},
    {"^", 4, IR_XOR, IR_XOR, IR_UNDEF, 0, false},
    {"&", 5, IR_AND, IR_AND, IR_UNDEF, 0, false},
    {"<<", 8, IR_SHL, IR_SHL, IR_UNDEF, 0, false},
    {">>", 8, IR_ASHR, IR_LSHR, IR_UNDEF, 0, false},
    {"==", 6, IR_ICMP, IR_ICMP, IR_FCMP, IR_EQUAL, false},
    {"!=", 6, IR_ICMP, IR_ICMP, IR_FCMP, IR_NOT_EQUAL, false},
    {"<=", 7, IR_ICMP, IR_ICMP, IR_FCMP, IR_LESS | IR_EQUAL, false},
    {">=", 7, IR_ICMP, IR_ICMP, IR_FCMP, IR_GREATER | IR_EQUAL, false},
    {"<", 7, IR_ICMP, IR_ICMP, IR_FCMP, IR_LESS, false},
    {">", 7, IR_ICMP, IR_ICMP, IR_FCMP, IR_GREATER, false},
    {"+", 9, IR_ADD, IR_ADD, IR_FADD, 0, false},
    {"-", 9, IR_SUB, IR_SUB, IR_FSUB, 0, false},
    {"*", 10, IR_MUL, IR_MUL, IR_FMUL, 0, false},
    {"/", 10, IR_SDIV, IR_UDIV, IR_FDIV, 0, false},
    {"%", 10, IR_UREM, IR_UREM, IR_UNDEF, 0, false},
};

static Constant scan_conditional(Ptx *p, unsigned depth);

static bool accept_text(Ptx *p, const char *text)
{
    ptx_peek(p);
    bool is_next = !strncmp(p->next, text, strlen(text));
    p->next += is_next ? strlen(text) : 0;
    return is_next;
}

static Constant integer(Ptx *p, uint64_t bits, bool is_unsigned)
{
    return (Constant){emit_const(p->e, IR_I64, bits), is_unsigned};
}

static uint64_t integer_bits(Ptx *p, Constant constant)
{
    if (constant.value->type != IR_I64)
        ptx_fail(p, "expected an integer before \"%.20s\"", p->next);
    return constant.value->as.bits;
}

static Constant scan_number(Ptx *p)
{
    const char *start = p->next;
    char *end, form = (char)(*start == '0' ? tolower((unsigned char)start[1]) : 0);
    char after_digits = start[strspn(start, "0123456789")];
    Constant number = {0};
    if (form == 'f' || form == 'd') {
        number.value = emit_const(p->e, form == 'f' ? IR_F32 : IR_F64, strtoull(start + 2, &end, 16));
    } else if (after_digits && strchr(".eE", after_digits)) {
        number.value = ir_float(p->e->b.fn, IR_F64, strtod(start, &end));
    } else {
        uint64_t bits = form == 'b' ? strtoull(start + 2, &end, 2) : strtoull(start, &end, 0);
        number = integer(p, bits, *end == 'U' || bits > INT64_MAX);
    }
    if (end == start)
        ptx_fail(p, "expected a number before \"%.20s\"", start);
    p->next = end + (*end == 'U');
    return number;
}

static Constant negated(Ptx *p, Constant x)
{
    IrType type = x.value->type;
    if (type == IR_I64)
        return integer(p, 0 - x.value->as.bits, x.is_unsigned);
    return (Constant){emit_const(p->e, type, x.value->as.bits ^ (uint64_t)1 << (ir_type_bits(type) - 1)), false};
}

static Constant scan_unary(Ptx *p, unsigned depth)
{
    if (depth++ > DEEPEST_EXPRESSION)
        ptx_fail(p, "an expression is nested too deeply (the limit is %d)", DEEPEST_EXPRESSION);
    if (ptx_accept(p, '+'))
        return scan_unary(p, depth);
    if (ptx_accept(p, '-'))
        return negated(p, scan_unary(p, depth));
    if (ptx_accept(p, '!'))
        return integer(p, !integer_bits(p, scan_unary(p, depth)), false);
    if (ptx_accept(p, '~'))
        return integer(p, ~integer_bits(p, scan_unary(p, depth)), true);
    if (accept_text(p, "(.s64)"))
        return integer(p, integer_bits(p, scan_unary(p, depth)), false);
    if (accept_text(p, "(.u64)"))
        return integer(p, integer_bits(p, scan_unary(p, depth)), true);
    if (accept_text(p, "WARP_SZ"))
        return integer(p, WARP_SIZE, false);
    if (!ptx_accept(p, '('))
        return scan_number(p);
    Constant inner = scan_conditional(p, depth);
    ptx_expect(p, ')');
    return inner;
}

static Constant folded(Ptx *p, IrInst *value, bool is_unsigned)
{
    if (value->op != IR_CONST)
        ptx_fail(p, "the expression before \"%.20s\" has no value", p->next);
    return (Constant){value->type == IR_I1 ? emit_const(p->e, IR_I64, value->as.bits) : value, is_unsigned};
}

static Constant apply(Ptx *p, const BinaryOperator *row, Constant x, Constant y)
{
    bool is_unsigned = x.is_unsigned || y.is_unsigned, is_float = x.value->type == IR_F64 && y.value->type == IR_F64;
    if (!is_float || row->float_op == IR_UNDEF) {
        uint64_t left = integer_bits(p, x), right = integer_bits(p, y);
        if (row->is_logical)
            return integer(p, row->signed_op == IR_AND ? left && right : left || right, false);
        if (!right && (row->signed_op == IR_SDIV || row->signed_op == IR_UREM))
            ptx_fail(p, "an expression divides by zero");
    }
    if (row->predicate) {
        bool is_order = row->predicate != IR_EQUAL && row->predicate != IR_NOT_EQUAL;
        uint32_t predicate = row->predicate | (is_order && !is_float && !is_unsigned ? IR_SIGNED : 0);
        return folded(p, emit_folded(ir_compare(&p->e->b, predicate, x.value, y.value)), false);
    }
    if (row->signed_op == IR_SHL || row->signed_op == IR_ASHR) {
        is_unsigned = x.is_unsigned;
        y.value = ptx_coerce(p->e, y.value, IR_I32);
    }
    IrOp integer_op = is_unsigned ? row->unsigned_op : row->signed_op;
    return folded(p, ptx_binary(p, is_float ? row->float_op : integer_op, x.value, y.value), is_unsigned);
}

static const BinaryOperator *next_operator(Ptx *p)
{
    char next = ptx_peek(p);
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (next == operators[i].text[0] && !strncmp(p->next, operators[i].text, strlen(operators[i].text)))
            return &operators[i];
    return NULL;
}

/* Takes the operators that bind more tightly than `precedence`. */
static Constant scan_binary(Ptx *p, int precedence, unsigned depth)
{
    Constant left = scan_unary(p, depth);
    for (const BinaryOperator *next; (next = next_operator(p)) && next->precedence > precedence;) {
        p->next += strlen(next->text);
        left = apply(p, next, left, scan_binary(p, next->precedence, depth));
    }
    return left;
}

static Constant scan_conditional(Ptx *p, unsigned depth)
{
    Constant condition = scan_binary(p, 0, depth);
    if (!ptx_accept(p, '?'))
        return condition;
    Constant if_true = scan_conditional(p, depth + 1);
    ptx_expect(p, ':');
    Constant if_false = scan_conditional(p, depth + 1);
    return integer_bits(p, condition) ? if_true : if_false;
}

bool ptx_is_at_constant(Ptx *p)
{
    ptx_peek(p);
    const char *start = p->next + strspn(p->next, "+-!~ \t");
    return isdigit((unsigned char)*start) || *start == '(' || *start == '.' ||
           !strncmp(start, "WARP_SZ", strlen("WARP_SZ"));
}

IrInst *ptx_scan_constant(Ptx *p)
{
    return scan_conditional(p, 0).value;
}

int64_t ptx_scan_integer(Ptx *p)
{
    return (int64_t)integer_bits(p, scan_unary(p, 0));
}

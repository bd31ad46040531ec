/* text.c - reads PTX: words, operands, and the statements that they make up. */
#include "front/ptx/text.h"

#include <ctype.h>
#include <stdlib.h>

char ptx_peek(Ptx *p)
{
    for (;;) {
        p->next += strspn(p->next, " \t\r\n");
        const char *end = !strncmp(p->next, "/*", 2) ? strstr(p->next + 2, "*/") : NULL;
        if (end)
            p->next = end + 2;
        else if (!strncmp(p->next, "//", 2))
            p->next += strcspn(p->next, "\n");
        else
            return *p->next;
    }
}

bool ptx_accept(Ptx *p, char c)
{
    bool is_next = ptx_peek(p) == c;
    p->next += is_next;
    return is_next;
}

void ptx_expect(Ptx *p, char c)
{
    if (!ptx_accept(p, c))
        ptx_fail(p, "expected '%c' before \"%.20s\"", c, p->next);
}

/* Letters, digits, and the characters of `others`. Only the first may be a percent sign. */
static const char *scan_run(Ptx *p, const char *others)
{
    ptx_peek(p);
    const char *start = p->next;
    p->next += *start == '%';
    while (isalnum((unsigned char)*p->next) || (*p->next && strchr(others, *p->next)) || !strncmp(p->next, "::", 2))
        p->next += *p->next == ':' ? 2 : 1;
    if (p->next == start)
        ptx_fail(p, "expected a name before \"%.20s\"", start);
    return arena_text(p->e->arena, start, (size_t)(p->next - start));
}

const char *ptx_scan_word(Ptx *p)
{
    return scan_run(p, "_$.");
}

/* Operands. */

static PtxOperand meaning_of(Ptx *p, const char *name)
{
    const PtxOperand *declared = ptx_find(p, name);
    if (declared)
        return *declared;
    if (name[0] == '%' && isdigit((unsigned char)name[1])) {
        char *end;
        unsigned long index = strtoul(name + 1, &end, 10);
        if (*end || index >= p->arguments.count)
            ptx_fail(p, "there is no operand %s", name);
        return p->arguments.items[index];
    }
    /* A label may be spelled like one of the program's variables. */
    IrInst *variable = name[0] == '%' || (p->opcode && ptx_is(p, "bra brx")) ? NULL : ptx_variable(p, name);
    if (variable)
        return (PtxOperand){.kind = PTX_VALUE, .value = variable};
    return (PtxOperand){.kind = strcmp(name, "_") ? PTX_NAME : PTX_SINK, .name = name};
}

static PtxOperand with_selector(Ptx *p, PtxOperand operand, const char *selector)
{
    if (operand.kind != PTX_VECTOR) {
        operand.selector = selector;
        return operand;
    }
    int position = ptx_position(selector, "x y z w r g b a");
    if (position < 0 || (uint32_t)position % 4 >= operand.parts.count)
        ptx_fail(p, "this vector has no '.%s'", selector);
    return operand.parts.items[position % 4];
}

static PtxOperand scan_simple_operand(Ptx *p)
{
    if (ptx_is_at_constant(p))
        return (PtxOperand){.kind = PTX_VALUE, .is_literal = true, .value = ptx_scan_constant(p)};
    bool is_negated = ptx_accept(p, '!'), has_minus = ptx_accept(p, '-');
    PtxOperand operand = meaning_of(p, scan_run(p, "_$"));
    if (*p->next == '.') {
        p->next++;
        operand = with_selector(p, operand, scan_run(p, ""));
    }
    operand.is_negated = is_negated;
    operand.has_minus = has_minus;
    return operand;
}

static void add_part(Ptx *p, PtxOperand *whole, PtxOperand part)
{
    VEC_PUSH(p->e->arena, &whole->parts, part);
}

static PtxOperand scan_vector_or_simple(Ptx *p)
{
    if (!ptx_accept(p, '{'))
        return scan_simple_operand(p);
    PtxOperand vector = {.kind = PTX_VECTOR};
    do
        add_part(p, &vector, scan_simple_operand(p));
    while (ptx_accept(p, ','));
    ptx_expect(p, '}');
    return vector;
}

/* The `+ 4` that may follow an address, or zero. */
static int64_t scan_offset(Ptx *p)
{
    if (ptx_peek(p) != '+' && ptx_peek(p) != '-')
        return 0;
    const IrInst *offset = ptx_is_at_constant(p) ? ptx_scan_constant(p) : NULL;
    if (!offset || offset->type != IR_I64)
        ptx_fail(p, "an address's offset must be an integer constant");
    return ir_signed_value(offset);
}

static PtxOperand scan_address(Ptx *p)
{
    PtxOperand address = {.kind = PTX_ADDRESS};
    add_part(p, &address, scan_simple_operand(p));
    if (ptx_accept(p, ','))
        add_part(p, &address, scan_vector_or_simple(p));
    else
        address.offset = scan_offset(p);
    ptx_expect(p, ']');
    return address;
}

static PtxOperand scan_operand(Ptx *p)
{
    if (ptx_accept(p, '['))
        return scan_address(p);
    PtxOperand operand = scan_vector_or_simple(p);
    if (operand.kind == PTX_VALUE && !operand.is_literal)
        operand.value =
            ptx_binary(p, IR_PTRADD, operand.value,
                       emit_const(p->e, ir_int_type(ir_type_bits(operand.value->type)), (uint64_t)scan_offset(p)));
    if (ptx_accept(p, '|')) {
        if (operand.kind == PTX_VECTOR || !ptx_is(p, "setp lop3 shfl match"))
            ptx_fail(p, "a second result after '|' is not supported");
        add_part(p, &operand, scan_simple_operand(p));
    }
    return operand;
}

/* Statements. */

static void scan_instruction(Ptx *p, const char *opcode)
{
    /* Spaces may stand between modifiers, and no operand starts with a dot and a letter. */
    while (ptx_peek(p) == '.' && isalpha((unsigned char)p->next[1]))
        opcode = arena_printf(p->e->arena, "%s%s", opcode, ptx_scan_word(p));
    ptx_begin(p, opcode);
    if (ptx_is(p, "call"))
        ptx_fail(p, "this instruction is not supported");
    while (ptx_peek(p) && ptx_peek(p) != ';' && (!p->operands.count || ptx_accept(p, ','))) {
        PtxOperand operand = scan_operand(p);
        VEC_PUSH(p->e->arena, &p->operands, operand);
    }
    if (ptx_peek(p))
        ptx_expect(p, ';');
    ptx_translate(p);
}

static void scan_guarded(Ptx *p)
{
    PtxOperand guard = scan_simple_operand(p);
    IrInst *condition = ptx_read_operand(p, &guard, IR_I1);
    IrBlock *taken = new_block(p->e), *after = new_block(p->e);
    emit_branch(p->e, condition, taken, after);
    start_block(p->e, taken);
    scan_instruction(p, ptx_scan_word(p));
    enter_block(p->e, after);
}

static void scan_labelled_or_instruction(Ptx *p)
{
    const char *word = ptx_scan_word(p);
    if (!ptx_accept(p, ':')) {
        scan_instruction(p, word);
        return;
    }
    ptx_place_label(p, word);
    if (ptx_peek(p) == '.')
        ptx_scan_directive(p, word);
}

void ptx_scan_statements(Ptx *p)
{
    while (ptx_peek(p)) {
        p->opcode = NULL;
        if (ptx_accept(p, '{'))
            ptx_open_scope(p);
        else if (ptx_accept(p, '}'))
            ptx_close_scope(p);
        else if (ptx_accept(p, '@'))
            scan_guarded(p);
        else if (ptx_peek(p) == '.')
            ptx_scan_directive(p, NULL);
        else if (!ptx_accept(p, ';'))
            scan_labelled_or_instruction(p);
    }
}

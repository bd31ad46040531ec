/* directive.c - the statements of PTX that start with a dot: declarations, jump tables and pragmas. */
#include "front/ptx/text.h"

enum { MOST_REGISTERS = 4096, LARGEST_VARIABLE = 1 << 24 };

/* What each name of a declaration is made of. */
typedef struct {
    IrType element;
    uint32_t count;
    uint64_t align; /* 0 if it is not said */
} Shape;

static Shape scan_shape(Ptx *p)
{
    Shape shape = {0};
    const char *words = p->opcode;
    for (;;) {
        if (ptx_is_at_constant(p) && ptx_peek(p) != '.')
            shape.align = (uint64_t)ptx_scan_integer(p);
        else if (ptx_peek(p) == '.')
            words = arena_printf(p->e->arena, "%s%s", words, ptx_scan_word(p));
        else
            break;
    }
    ptx_begin(p, words);
    if (ptx_has(p, "align") != (shape.align != 0) || shape.align > LARGEST_VARIABLE || shape.align & (shape.align - 1))
        ptx_fail(p, "an alignment is .align and a power of two");
    PtxData data = ptx_data(p);
    shape.element = data.type.ir;
    shape.count = data.count;
    return shape;
}

static PtxOperand new_registers(Ptx *p, Shape shape)
{
    if (shape.count == 1)
        return ptx_new_register(p, shape.element);
    PtxOperand vector = {.kind = PTX_VECTOR};
    for (uint32_t i = 0; i < shape.count; i++) {
        PtxOperand element = ptx_new_register(p, shape.element);
        VEC_PUSH(p->e->arena, &vector.parts, element);
    }
    return vector;
}

/* `r<3>` is r0, r1 and r2. */
static void declare_registers(Ptx *p, const char *name, Shape shape)
{
    if (!ptx_accept(p, '<')) {
        ptx_declare(p, name, new_registers(p, shape));
        return;
    }
    uint64_t count = (uint64_t)ptx_scan_integer(p);
    if (count > MOST_REGISTERS)
        ptx_fail(p, "it declares more than %d registers", MOST_REGISTERS);
    for (unsigned i = 0; i < count; i++)
        ptx_declare(p, arena_printf(p->e->arena, "%s%u", name, i), new_registers(p, shape));
    ptx_expect(p, '>');
}

static IrInst *new_shared_variable(Ptx *p, const char *name, uint32_t size, uint32_t align)
{
    Lowering *l = p->e->lowering;
    IrGlobal *global =
        ir_add_global(l->module, unique_symbol(l, arena_printf(l->arena, "ptx.%s", name)), IR_PTR_SHARED);
    global->source_name = arena_text(l->module->arena, name, strlen(name));
    global->loc = p->e->b.loc;
    global->linkage = IR_LINK_INTERNAL;
    global->size = size;
    global->align = align;
    return ir_global_address(p->e->b.fn, global);
}

static void declare_variable(Ptx *p, const char *name, Shape shape, bool is_shared)
{
    uint32_t size = ir_type_bytes(shape.element) * shape.count, align = MAX(size, (uint32_t)shape.align);
    while (ptx_accept(p, '[')) {
        const IrInst *length = ptx_scan_constant(p);
        if (length->type != IR_I64 || !length->as.bits || length->as.bits > LARGEST_VARIABLE / size)
            ptx_fail(p, "'%s' must take from 1 to %d bytes", name, LARGEST_VARIABLE);
        size *= (uint32_t)length->as.bits;
        ptx_expect(p, ']');
    }
    IrInst *address = is_shared ? new_shared_variable(p, name, size, align) : ir_alloca(&p->e->b, size, align);
    ptx_declare(p, name, (PtxOperand){.kind = PTX_VALUE, .value = address});
}

static void scan_declaration(Ptx *p)
{
    enum { REGISTER, LOCAL, SHARED };
    Shape shape = scan_shape(p);
    unsigned space = ptx_require(p, "reg local shared");
    ptx_require_all_used(p);
    do {
        const char *name = ptx_scan_word(p);
        if (space == REGISTER)
            declare_registers(p, name, shape);
        else
            declare_variable(p, name, shape, space == SHARED);
    } while (ptx_accept(p, ','));
}

static void scan_branch_targets(Ptx *p, const char *label)
{
    IrBlockVec targets = {0};
    do {
        IrBlock *target = ptx_label(p, ptx_scan_word(p));
        VEC_PUSH(p->e->arena, &targets, target);
    } while (ptx_accept(p, ','));
    ptx_declare_targets(p, label, targets);
}

/* Pragmas only advise NVIDIA's assembler, and PTX says that they never change what a program means. */
static void skip_pragma(Ptx *p)
{
    do {
        ptx_expect(p, '"');
        p->next += strcspn(p->next, "\"");
        ptx_expect(p, '"');
    } while (ptx_accept(p, ','));
}

void ptx_scan_directive(Ptx *p, const char *label)
{
    ptx_begin(p, ptx_scan_word(p));
    const char *directive = p->modifiers.items[0];
    if (ptx_position(directive, "reg local shared") >= 0)
        scan_declaration(p);
    else if (label && !strcmp(p->opcode, ".branchtargets"))
        scan_branch_targets(p, label);
    else if (!strcmp(p->opcode, ".pragma"))
        skip_pragma(p);
    else
        ptx_fail(p, "this directive is not supported");
    ptx_expect(p, ';');
}

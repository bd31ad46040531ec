/* Reads the text of an asm statement, and ties its operands to the C++ around it. */
#include "front/ptx/ptx.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

enum { REGISTER_ARRAY_LIMIT = 4096, NANOSECONDS_PER_TICK = 10 };

void ptx_fail(Ptx *p, const char *format, ...)
{
    Buffer text = {.arena = p->e->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    if (p->opcode)
        lower_error(p->e, "inline PTX '%s': %s", p->opcode, buffer_text(&text));
    else
        lower_error(p->e, "inline PTX: %s", buffer_text(&text));
    longjmp(p->on_error, 1);
}

/* Modifiers. */

static int position_among(const char *word, const char *choices)
{
    size_t length = strlen(word);
    for (int position = 0; *choices; position++) {
        size_t choice = strcspn(choices, " ");
        if (choice == length && !strncmp(choices, word, length))
            return position;
        choices += choice + (choices[choice] == ' ');
    }
    return -1;
}

int ptx_choose(Ptx *p, const char *choices)
{
    for (uint32_t i = 0; i < p->modifiers.count; i++) {
        int position = position_among(p->modifiers.items[i], choices);
        if (position >= 0) {
            VEC_REMOVE(&p->modifiers, i);
            return position;
        }
    }
    return -1;
}

bool ptx_has(Ptx *p, const char *modifier)
{
    return ptx_choose(p, modifier) >= 0;
}

PtxType ptx_type(Ptx *p)
{
    static const IrType types[] = {IR_I8, IR_I16, IR_I32, IR_I64, IR_I8,  IR_I16, IR_I32, IR_I64,
                                   IR_I8, IR_I16, IR_I32, IR_I64, IR_F32, IR_F64, IR_I1};
    int choice = ptx_choose(p, "s8 s16 s32 s64 u8 u16 u32 u64 b8 b16 b32 b64 f32 f64 pred");
    if (choice < 0 && p->modifiers.count)
        ptx_fail(p, "the type '.%s' is not supported", VEC_LAST(&p->modifiers));
    if (choice < 0)
        ptx_fail(p, "it needs a type");
    return (PtxType){types[choice], choice < 4};
}

bool ptx_dispatch(Ptx *p, const char *name, const PtxInstruction *table, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!strcmp(table[i].name, name)) {
            table[i].translate(p, table[i].detail);
            return true;
        }
    }
    return false;
}

/* Registers and operands. */

static PtxRegister *declare(Ptx *p, const char *name)
{
    PtxRegister *reg = ARENA_NEW(p->e->arena, PtxRegister);
    *reg = (PtxRegister){.name = name, .earlier = p->e->ptx_registers};
    return p->e->ptx_registers = reg;
}

static PtxRegister *with_slot(Ptx *p, PtxRegister *reg, IrType type)
{
    reg->type = type;
    reg->slot = ir_alloca(&p->e->b, ir_type_bytes(type), ir_type_bytes(type));
    return reg;
}

static PtxRegister *find(const Ptx *p, const char *name)
{
    PtxRegister *reg = p->e->ptx_registers;
    while (reg && !(reg->name && !strcmp(reg->name, name)))
        reg = reg->earlier;
    return reg;
}

PtxOperand ptx_carry(Ptx *p)
{
    if (!p->e->ptx_carry)
        p->e->ptx_carry = with_slot(p, ARENA_NEW(p->e->arena, PtxRegister), IR_I1);
    return (PtxOperand){.kind = PTX_REGISTER, .reg = p->e->ptx_carry};
}

IrBlock *ptx_label(Ptx *p, const char *name)
{
    PtxRegister *label = find(p, name);
    if (!label) {
        label = declare(p, name);
        label->block = new_block(p->e);
    }
    if (!label->block)
        ptx_fail(p, "'%s' is not a label", name);
    return label->block;
}

IrInst *ptx_coerce(Emitter *e, IrInst *value, IrType type)
{
    if (value->type == type)
        return value;
    if (type == IR_I1)
        return emit_is_nonzero(e, value);
    value = emit_convert(e, IR_BITCAST, ir_int_type(ir_type_bits(value->type)), value);
    return emit_convert(e, IR_BITCAST, type, emit_resize(e, value, ir_int_type(ir_type_bits(type)), false));
}

const PtxOperand *ptx_operand(Ptx *p, uint32_t index)
{
    if (index >= p->operands.count)
        ptx_fail(p, "it has too few operands");
    p->operands_used = MAX(p->operands_used, index + 1);
    return &p->operands.items[index];
}

static IrInst *launch_value(Emitter *e, IrOp op, uint32_t axis)
{
    IrInst *value = ir_build(&e->b, op, IR_I32, 0, NULL);
    value->as.index = axis;
    return value;
}

static IrInst *special_register(Ptx *p, const char *name)
{
    static const IrOp launch_ops[] = {IR_THREAD_ID, IR_BLOCK_DIM, IR_BLOCK_ID, IR_GRID_DIM};
    Emitter *e = p->e;
    int id = position_among(name, "%tid.x %tid.y %tid.z %ntid.x %ntid.y %ntid.z %ctaid.x %ctaid.y %ctaid.z %nctaid.x "
                                  "%nctaid.y %nctaid.z");
    if (id >= 0)
        return launch_value(e, launch_ops[id / 3], (uint32_t)id % 3);
    if (!strcmp(name, "WARP_SZ"))
        return emit_const(e, IR_I32, 32);
    if (!strcmp(name, "%laneid"))
        return launch_value(e, IR_LANE_ID, 0);
    int clock = position_among(name, "%clock %clock64 %globaltimer %globaltimer_lo");
    if (clock >= 0)
        return emit_binary_const(e, IR_MUL, ir_build(&e->b, IR_CLOCK, IR_I64, 0, NULL),
                                 clock < 2 ? 1 : NANOSECONDS_PER_TICK);
    if (!strcmp(name, "%warpid")) {
        IrInst *thread = launch_value(e, IR_THREAD_ID, 2);
        for (uint32_t axis = 2; axis-- > 0;) {
            thread = ir_binary(&e->b, IR_MUL, thread, launch_value(e, IR_BLOCK_DIM, axis));
            thread = ir_binary(&e->b, IR_ADD, thread, launch_value(e, IR_THREAD_ID, axis));
        }
        return emit_binary_const(e, IR_LSHR, thread, 5);
    }
    int mask = position_among(name, "%lanemask_eq %lanemask_ge %lanemask_gt %lanemask_lt %lanemask_le");
    if (mask < 0)
        ptx_fail(p, "'%s' is not a declared register or a supported special one", name);
    uint64_t pattern = !mask ? 1 : mask % 2 ? UINT32_MAX : UINT32_MAX - 1;
    IrInst *lanes = ir_binary(&e->b, IR_SHL, emit_const(e, IR_I32, pattern), launch_value(e, IR_LANE_ID, 0));
    return mask >= 3 ? emit_binary_const(e, IR_XOR, lanes, UINT32_MAX) : lanes;
}

static IrInst *read_vector(Ptx *p, PtxOperands parts, IrType type)
{
    Emitter *e = p->e;
    unsigned bits = ir_type_bits(type), part_bits = bits / parts.count;
    if ((parts.count != 2 && parts.count != 4) || part_bits < 8)
        ptx_fail(p, "this vector does not fit its type");
    IrInst *whole = emit_const(e, ir_int_type(bits), 0);
    for (uint32_t i = 0; i < parts.count; i++) {
        IrInst *part = ptx_coerce(e, ptx_read_operand(p, &parts.items[i], ir_int_type(part_bits)), whole->type);
        whole = emit_binary(e, IR_OR, emit_binary_const(e, IR_SHL, part, (uint64_t)i * part_bits), whole, 0);
    }
    return whole;
}

IrInst *ptx_read_operand(Ptx *p, const PtxOperand *operand, IrType type)
{
    Emitter *e = p->e;
    IrInst *value = operand->value;
    if (operand->kind == PTX_REGISTER) {
        IrType stored = MAX(operand->reg->type, IR_I8);
        value = ir_load(&e->b, stored, operand->reg->slot, ir_type_bytes(stored));
    } else if (operand->kind == PTX_NAME) {
        value = special_register(p, operand->name);
    } else if (operand->kind == PTX_VECTOR) {
        value = read_vector(p, operand->parts, type);
    } else if (operand->kind != PTX_VALUE) {
        ptx_fail(p, "an operand is not a value");
    } else if (operand->is_literal && ir_is_float(type)) {
        value = emit_convert(e, ir_is_float(value->type) ? IR_FCONVERT : IR_STOF, type, value);
    }
    value = ptx_coerce(e, value, type);
    return operand->is_negated && type == IR_I1 ? emit_binary_const(e, IR_XOR, value, 1) : value;
}

void ptx_write_operand(Ptx *p, const PtxOperand *operand, IrInst *value, bool is_signed)
{
    Emitter *e = p->e;
    if (operand->kind == PTX_VECTOR) {
        unsigned bits = ir_type_bits(value->type), part_bits = bits / operand->parts.count;
        if ((operand->parts.count != 2 && operand->parts.count != 4) || part_bits < 8)
            ptx_fail(p, "this vector does not fit its type");
        value = ptx_coerce(e, value, ir_int_type(bits));
        for (uint32_t i = 0; i < operand->parts.count; i++) {
            IrInst *part = emit_binary_const(e, IR_LSHR, value, (uint64_t)i * part_bits);
            ptx_write_operand(p, &operand->parts.items[i], ptx_coerce(e, part, ir_int_type(part_bits)), false);
        }
    } else if (operand->kind == PTX_REGISTER) {
        IrType stored = MAX(operand->reg->type, IR_I8);
        value = is_signed ? emit_resize(e, value, ir_int_type(ir_type_bits(stored)), true) : value;
        ir_store(&e->b, operand->reg->slot, ptx_coerce(e, value, stored), ir_type_bytes(stored));
    } else if (operand->kind != PTX_SINK) {
        ptx_fail(p, "its result must go to an output or a declared register");
    }
}

/* With .ftz, a denormal float counts as zero both going in and coming out. */
static IrInst *flushed(Ptx *p, IrInst *value)
{
    Emitter *e = p->e;
    if (!p->flushes || value->type != IR_F32)
        return value;
    IrInst *is_denormal =
        ir_build(&e->b, IR_FCLASS, IR_I1, 2, (IrInst *[]){value, emit_const(e, IR_I32, IR_CLASS_DENORMAL)});
    return ir_select(&e->b, is_denormal, ir_binary(&e->b, IR_COPYSIGN, emit_const(e, IR_F32, 0), value), value);
}

IrInst *ptx_read(Ptx *p, uint32_t index, IrType type)
{
    return flushed(p, ptx_read_operand(p, ptx_operand(p, index), type));
}

void ptx_write(Ptx *p, IrInst *value)
{
    ptx_write_operand(p, ptx_operand(p, 0), flushed(p, value), false);
}

/* The text. */

static char peek(Ptx *p)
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

static bool accept(Ptx *p, char c)
{
    bool is_next = peek(p) == c;
    p->next += is_next;
    return is_next;
}

static void expect(Ptx *p, char c)
{
    if (!accept(p, c))
        ptx_fail(p, "expected '%c' before \"%.20s\"", c, p->next);
}

static const char *read_word(Ptx *p)
{
    peek(p);
    p->next += !strncmp(p->next, "%%", 2);
    const char *start = p->next;
    while (isalnum((unsigned char)*p->next) || (*p->next && strchr("_$%.", *p->next)) || !strncmp(p->next, "::", 2))
        p->next += *p->next == ':' ? 2 : 1;
    if (p->next == start)
        ptx_fail(p, "expected a name before \"%.20s\"", start);
    return arena_text(p->e->arena, start, (size_t)(p->next - start));
}

static IrInst *read_number(Ptx *p)
{
    bool is_negative = accept(p, '-');
    peek(p);
    const char *start = p->next;
    char *end, form = (char)(*start == '0' ? tolower((unsigned char)start[1]) : 0);
    IrInst *value;
    if (form == 'f' || form == 'd') {
        IrType type = form == 'f' ? IR_F32 : IR_F64;
        value =
            emit_const(p->e, type, strtoull(start + 2, &end, 16) ^ (uint64_t)is_negative << (ir_type_bits(type) - 1));
    } else if (form != 'x' && start[strspn(start, "0123456789")] && strchr(".eE", start[strspn(start, "0123456789")])) {
        value = ir_float(p->e->b.fn, IR_F64, (is_negative ? -1 : 1) * strtod(start, &end));
    } else {
        uint64_t bits = form == 'b' ? strtoull(start + 2, &end, 2) : strtoull(start, &end, 0);
        value = emit_const(p->e, IR_I64, is_negative ? 0 - bits : bits);
    }
    if (end == start)
        ptx_fail(p, "expected a number before \"%.20s\"", start);
    p->next = end + (*end == 'U');
    return value;
}

static PtxOperand read_simple_operand(Ptx *p)
{
    if (peek(p) == '%' && isdigit((unsigned char)p->next[1])) {
        char *end;
        unsigned long index = strtoul(p->next + 1, &end, 10);
        if (index >= p->arguments.count)
            ptx_fail(p, "there is no operand %%%lu", index);
        p->next = end;
        return p->arguments.items[index];
    }
    if (isdigit((unsigned char)*p->next) || *p->next == '-')
        return (PtxOperand){.kind = PTX_VALUE, .is_literal = true, .value = read_number(p)};
    const char *name = read_word(p);
    const PtxRegister *reg = find(p, name);
    return (PtxOperand){.kind = reg && reg->slot    ? PTX_REGISTER
                                : strcmp(name, "_") ? PTX_NAME
                                                    : PTX_SINK,
                        .reg = reg,
                        .name = name};
}

static void read_part(Ptx *p, PtxOperand *whole)
{
    PtxOperand part = read_simple_operand(p);
    VEC_PUSH(p->e->arena, &whole->parts, part);
}

static PtxOperand read_operand(Ptx *p)
{
    PtxOperand operand = {.kind = PTX_VECTOR};
    if (accept(p, '{')) {
        do
            read_part(p, &operand);
        while (accept(p, ','));
        expect(p, '}');
    } else if (accept(p, '[')) {
        operand.kind = PTX_ADDRESS;
        read_part(p, &operand);
        while (accept(p, '+') || peek(p) == '-') {
            PtxOperand offset = read_simple_operand(p);
            if (!offset.is_literal)
                ptx_fail(p, "an address's offset must be a constant");
            operand.offset += ir_signed_value(offset.value);
        }
        expect(p, ']');
    } else {
        bool is_negated = accept(p, '!');
        operand = read_simple_operand(p);
        operand.is_negated = is_negated;
        if (accept(p, '|'))
            read_part(p, &operand);
    }
    return operand;
}

/* Makes it the current instruction, and returns what comes before its modifiers. */
static const char *split_opcode(Ptx *p, const char *opcode)
{
    Arena *arena = p->e->arena;
    p->modifiers.count = 0;
    for (const char *dot = strchr(opcode, '.'); dot; dot = strchr(dot + 1, '.'))
        VEC_PUSH(arena, &p->modifiers, arena_text(arena, dot + 1, strcspn(dot + 1, ".")));
    p->opcode = opcode;
    return arena_text(arena, opcode, strcspn(opcode, "."));
}

static void require_all_used(Ptx *p)
{
    if (p->modifiers.count)
        ptx_fail(p, "'.%s' is not supported", p->modifiers.items[0]);
    if (p->operands_used < p->operands.count)
        ptx_fail(p, "it has too many operands");
}

static void declare_registers(Ptx *p, const char *directive)
{
    while (peek(p) == '.')
        directive = arena_printf(p->e->arena, "%s%s", directive, read_word(p));
    split_opcode(p, directive);
    if (!ptx_has(p, "reg"))
        ptx_fail(p, "this directive is not supported");
    int halves = ptx_choose(p, "f16 f16x2");
    IrType type = halves < 0 ? ptx_type(p).ir : halves ? IR_I32 : IR_I16;
    require_all_used(p);
    do {
        const char *name = read_word(p);
        if (!accept(p, '<')) {
            with_slot(p, declare(p, name), type);
            continue;
        }
        uint64_t count = read_number(p)->as.bits;
        if (count > REGISTER_ARRAY_LIMIT)
            ptx_fail(p, "it declares more than %d registers", REGISTER_ARRAY_LIMIT);
        for (unsigned i = 0; i < count; i++)
            with_slot(p, declare(p, arena_printf(p->e->arena, "%s%u", name, i)), type);
        expect(p, '>');
    } while (accept(p, ','));
    expect(p, ';');
}

static void translate_instruction(Ptx *p, const char *opcode)
{
    const char *name = split_opcode(p, opcode);
    while (peek(p) && peek(p) != ';' && (!p->operands.count || accept(p, ','))) {
        PtxOperand operand = read_operand(p);
        VEC_PUSH(p->e->arena, &p->operands, operand);
    }
    if (peek(p))
        expect(p, ';');
    p->flushes = ptx_has(p, "ftz");
    if (!ptx_sync(p, name) && !ptx_matrix(p, name) && !ptx_half(p, name) && !ptx_arithmetic(p, name) &&
        !ptx_memory_or_control(p, name) && !ptx_video(p, name))
        ptx_fail(p, "this instruction is not supported");
    require_all_used(p);
}

static void translate_guarded(Ptx *p)
{
    PtxOperand guard = read_operand(p);
    IrBlock *taken = new_block(p->e), *after = new_block(p->e);
    emit_branch(p->e, ptx_read_operand(p, &guard, IR_I1), taken, after);
    start_block(p->e, taken);
    translate_instruction(p, read_word(p));
    enter_block(p->e, after);
}

static void place_label(Ptx *p, const char *name)
{
    IrBlock *block = ptx_label(p, name);
    PtxRegister *label = find(p, name);
    if (label->is_placed)
        ptx_fail(p, "the label '%s' is defined twice", name);
    label->is_placed = true;
    enter_block(p->e, block);
}

/* A label that has only been jumped to belongs to a scope further out. */
static void close_scope(Ptx *p)
{
    PtxRegister *reg = p->e->ptx_registers, *open_labels = NULL, **last = &open_labels;
    for (; reg && reg->name; reg = reg->earlier) {
        if (reg->block && !reg->is_placed) {
            *last = reg;
            last = &reg->earlier;
        }
    }
    if (!reg)
        ptx_fail(p, "'}' closes nothing");
    *last = reg->earlier;
    p->e->ptx_registers = open_labels;
}

static void translate_statement(Ptx *p)
{
    p->opcode = NULL;
    p->operands.count = p->operands_used = 0;
    if (accept(p, '{')) {
        declare(p, NULL);
    } else if (accept(p, '}')) {
        close_scope(p);
    } else if (accept(p, '@')) {
        translate_guarded(p);
    } else if (!accept(p, ';')) {
        const char *word = read_word(p);
        if (word[0] == '.')
            declare_registers(p, word);
        else if (accept(p, ':'))
            place_label(p, word);
        else
            translate_instruction(p, word);
    }
}

/* The asm statement. */

static IrType constraint_type(Ptx *p, const char *constraint)
{
    static const IrType types[] = {IR_I16, IR_I32, IR_I64, IR_F32, IR_F64, IR_I64};
    int kind = position_among(constraint + strspn(constraint, "=+&"), "h r l f d n");
    if (kind < 0)
        ptx_fail(p, "the constraint \"%s\" is not supported", constraint);
    return types[kind];
}

static void add_output(Ptx *p, const AsmOperand *output, Place *place)
{
    Emitter *e = p->e;
    const Type *type = output->value->type;
    IrType wanted = constraint_type(p, output->constraint);
    PtxRegister *reg = with_slot(p, ARENA_NEW(e->arena, PtxRegister),
                                 wanted == IR_I64 && ir_type_of(type) == IR_PTR ? IR_PTR : wanted);
    PtxOperand operand = {.kind = PTX_REGISTER, .reg = reg};
    *place = lower_place(e, output->value);
    if (strchr(output->constraint, '+'))
        ptx_write_operand(p, &operand, load_place(e, *place, type), is_signed(type));
    VEC_PUSH(e->arena, &p->arguments, operand);
}

/* Programs use their inputs as scratch registers, which nvcc allows. */
static PtxOperand in_own_register(Ptx *p, IrInst *value)
{
    PtxOperand operand = {.kind = PTX_REGISTER, .reg = with_slot(p, ARENA_NEW(p->e->arena, PtxRegister), value->type)};
    ptx_write_operand(p, &operand, value, false);
    return operand;
}

static void add_input(Ptx *p, const AsmOperand *input, uint32_t output_count)
{
    Emitter *e = p->e;
    bool has_sign = is_signed(input->value->type);
    PtxOperand operand = {.kind = PTX_VALUE, .is_literal = !strcmp(input->constraint, "n")};
    const Expr *constant = operand.is_literal ? consteval_scalar(e->lowering->unit, input->value, NULL) : NULL;
    if (operand.is_literal && !(constant && constant->kind == EXPR_INTEGER))
        ptx_fail(p, "an operand with the constraint \"n\" must be an integer constant");
    IrInst *value = lower_value(e, constant ? constant : input->value);
    unsigned long tied =
        isdigit((unsigned char)input->constraint[0]) ? strtoul(input->constraint, NULL, 10) : output_count;
    if (tied < output_count) {
        operand = p->arguments.items[tied];
        ptx_write_operand(p, &operand, value, has_sign);
    } else {
        IrType wanted = constraint_type(p, input->constraint);
        operand.value = ir_is_int(value->type) && ir_is_int(wanted) ? emit_resize(e, value, wanted, has_sign) : value;
        if (!operand.is_literal)
            operand = in_own_register(p, operand.value);
    }
    VEC_PUSH(e->arena, &p->arguments, operand);
}

static void translate(Ptx *p, const Assembly *assembly)
{
    Emitter *e = p->e;
    SourceLoc loc = e->b.loc;
    Place *outputs = ARENA_ARRAY(e->arena, Place, assembly->output_count);
    for (uint32_t i = 0; i < assembly->operands.count; i++) {
        const AsmOperand *operand = &assembly->operands.items[i];
        if (lives_in_memory(operand->value->type) || operand->value->type->kind == TYPE_VOID)
            ptx_fail(p, "an operand must be a scalar, not '%s'", type_text(e->arena, operand->value->type));
        if (i < assembly->output_count)
            add_output(p, operand, &outputs[i]);
        else
            add_input(p, operand, assembly->output_count);
    }
    e->b.loc = loc;
    if (assembly->clobbers_memory)
        ir_build(&e->b, IR_WARP_SYNC, IR_VOID, 0, NULL);
    while (peek(p))
        translate_statement(p);
    for (uint32_t i = 0; i < assembly->output_count; i++) {
        const Type *type = assembly->operands.items[i].value->type;
        store_place(e, outputs[i], type, ptx_read_operand(p, &p->arguments.items[i], ir_type_of(type)));
    }
}

static void try_to_translate(Ptx *p, const Assembly *assembly)
{
    if (!setjmp(p->on_error))
        translate(p, assembly);
}

void lower_assembly(Emitter *e, const Assembly *assembly)
{
    const Cleanup *outer = e->cleanups;
    Ptx p = {.e = e, .next = assembly->text};
    try_to_translate(&p, assembly);
    end_scope(e, outer);
}

void finish_assembly(Emitter *e)
{
    for (const PtxRegister *label = e->ptx_registers; label; label = label->earlier)
        if (label->block && !label->is_placed && label->block->preds.count)
            diag_error(e->lowering->unit->diags, label->block->preds.items[0]->last->loc,
                       "inline PTX: the label '%s' is not defined", label->name);
}

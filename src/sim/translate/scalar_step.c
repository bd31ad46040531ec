/* scalar_step.c - writes the code of a scalar instruction, from its row in scalar.def.
 *
 * Every value is kept in 64 bits, extended as its type says. A term at depth n is computed into the nth register. */
#include "sim/scalar.h"
#include "sim/translate/block.h"

enum { VARIABLE_A, VARIABLE_B, VARIABLE_SCC, VARIABLE_EXEC, VARIABLE_RESULT };
#define RESULT R11

static const Gpr registers[] = {RAX, RCX, RDX, RSI, RDI, R8, R9, R10};

static Meaning parse(Terms *terms, const ScalarFormula *formula)
{
    const Binding bindings[] = {{"a", term_variable(terms, TYPE_U64, VARIABLE_A)},
                                {"b", term_variable(terms, TYPE_U64, VARIABLE_B)},
                                {"scc", term_variable(terms, TYPE_U64, VARIABLE_SCC)},
                                {"exec", term_variable(terms, TYPE_U64, VARIABLE_EXEC)},
                                {"result", term_variable(terms, TYPE_U64, VARIABLE_RESULT)},
                                {NULL, UNKNOWN}};
    return (Meaning){true, term_parse(terms, formula->result, bindings), term_parse(terms, formula->flag, bindings)};
}

static Width width_of(Operand operand)
{
    return operand.width == 2 ? BITS_64 : BITS_32;
}

static void load_variable(Block *block, const IsaInst *inst, unsigned variable, Gpr gpr)
{
    const Operand sources[] = {inst->src[0], inst->src[1], operand_sgpr(SGPR_SCC, 1), operand_sgpr(SGPR_EXEC, 1)};
    Assembler *as = &block->as;
    if (variable == VARIABLE_RESULT) {
        x86_op(as, X86_MOV, BITS_64, gpr, in_register(RESULT));
    } else if (sources[variable].kind != OPERAND_SGPR) {
        x86_load_number(as, gpr, sources[variable].bits);
    } else {
        x86_op(as, X86_MOV, width_of(sources[variable]), gpr, sgpr_place(sources[variable].reg));
    }
}

static void set_if(Assembler *as, Condition condition, Gpr gpr)
{
    x86_op(as, X86_SET + condition, BITS_32, RAX, in_register(gpr));
    x86_op(as, X86_MOVZX_BYTE, BITS_32, gpr, in_register(gpr));
}

static void compare(Assembler *as, TermKind kind, bool is_signed, Gpr a, Gpr b)
{
    Condition below = is_signed ? IF_LESS : IF_BELOW, not_above = is_signed ? IF_NOT_GREATER : IF_NOT_ABOVE;
    if (kind == TERM_MIN)
        x86_op(as, X86_CMP, BITS_64, b, in_register(a));
    else
        x86_op(as, X86_CMP, BITS_64, a, in_register(b));
    switch (kind) {
    case TERM_EQUAL: set_if(as, IF_EQUAL, a); break;
    case TERM_NOT_EQUAL: set_if(as, IF_NOT_EQUAL, a); break;
    case TERM_LESS: set_if(as, below, a); break;
    case TERM_LESS_OR_EQUAL: set_if(as, not_above, a); break;
    default: x86_op(as, X86_CMOV + below, BITS_64, a, in_register(b)); break;
    }
}

/* Returns false if it runs out of registers, or meets anything but integers. */
static bool compute(Block *block, const IsaInst *inst, TermId id, unsigned depth)
{
    static const X86Op plain_ops[] = {[TERM_ADD] = X86_ADD, [TERM_SUBTRACT] = X86_SUB, [TERM_MULTIPLY] = X86_IMUL,
                                      [TERM_AND] = X86_AND, [TERM_OR] = X86_OR,        [TERM_XOR] = X86_XOR};
    const Term *term = &block->terms.items[id];
    Assembler *as = &block->as;
    if (!id || depth >= COUNT_OF(registers) || type_is_float(term->type) || term->kind > TERM_MAX)
        return false;
    for (unsigned i = 0; i < 3 && term->in[i]; i++)
        if (!compute(block, inst, term->in[i], depth + i))
            return false;
    const Gpr *in = &registers[depth];
    bool is_signed = type_is_signed(block->terms.items[term->in[0]].type);
    switch (term->kind) {
    case TERM_CONSTANT: x86_load_number(as, in[0], term->bits); return true;
    case TERM_VARIABLE: load_variable(block, inst, (unsigned)term->bits, in[0]); return true;
    case TERM_CONVERT: break;
    case TERM_SELECT:
        x86_op(as, X86_TEST, BITS_32, in[0], in_register(in[0]));
        x86_op(as, X86_MOV, BITS_64, in[0], in_register(in[1]));
        x86_op(as, X86_CMOV + IF_EQUAL, BITS_64, in[0], in_register(in[2]));
        return true;
    case TERM_SHIFT_LEFT: x86_shift(as, X86_SHLX, in[0], in[1]); break;
    case TERM_SHIFT_RIGHT: x86_shift(as, is_signed ? X86_SARX : X86_SHRX, in[0], in[1]); break;
    default:
        if (term->kind < COUNT_OF(plain_ops))
            x86_op(as, plain_ops[term->kind], BITS_64, in[0], in_register(in[1]));
        else
            compare(as, term->kind, is_signed, in[0], in[1]);
    }
    if (term->type == TYPE_I32)
        x86_op(as, X86_MOVSXD, BITS_64, in[0], in_register(in[0]));
    else if (term->type == TYPE_U32)
        x86_op(as, X86_MOV, BITS_32, in[0], in_register(in[0]));
    return true;
}

/* Vector instructions then take the constant itself. */
static bool move_constant(Block *block, const IsaInst *inst, const Term *result)
{
    if (result->kind != TERM_VARIABLE || result->bits != VARIABLE_A || inst->src[0].kind != OPERAND_CONSTANT)
        return false;
    for (unsigned i = 0; i < inst->dst[0].width; i++) {
        unsigned reg = inst->dst[0].reg + i;
        block->sgprs[reg].is_known = true;
        block->sgprs[reg].word = (uint32_t)(inst->src[0].bits >> 32 * i);
        x86_number_op(&block->as, X86_MOV_NUMBER, BITS_32, sgpr_place(reg), (int32_t)block->sgprs[reg].word);
    }
    return true;
}

bool scalar_step_translate(Block *block, const Step *step)
{
    const IsaInst *inst = step->inst;
    Assembler *as = &block->as;
    Meaning *meaning = &block->meanings[inst->op][0];
    if (!meaning->is_parsed)
        *meaning = parse(&block->terms, scalar_formulas[inst->op]);
    if (move_constant(block, inst, &block->terms.items[meaning->result]))
        return true;

    bool writes_exec = isa_has(inst->op, ISA_WRITES_EXEC);
    bool writes_scc =
        isa_has(inst->op, ISA_WRITES_SCC) && block_needs(block, block->now + 1, operand_sgpr(SGPR_SCC, 1));
    uint8_t *start = as->next;
    bool is_computed = compute(block, inst, meaning->result, 0);
    x86_op(as, X86_MOV, width_of(inst->dst[0]), RESULT, in_register(RAX));
    if (!is_computed || ((writes_exec || writes_scc) && !compute(block, inst, meaning->flag, 0))) {
        as->next = start;
        return false;
    }
    if (writes_exec)
        x86_op(as, X86_STORE, BITS_32, RAX, sgpr_place(SGPR_EXEC));
    if (inst->dst[0].kind == OPERAND_SGPR)
        x86_op(as, X86_STORE, width_of(inst->dst[0]), RESULT, sgpr_place(inst->dst[0].reg));
    if (writes_scc) {
        x86_op(as, X86_TEST, BITS_64, RAX, in_register(RAX));
        set_if(as, IF_NOT_EQUAL, RAX);
        x86_op(as, X86_STORE, BITS_32, RAX, sgpr_place(SGPR_SCC));
    }
    return true;
}

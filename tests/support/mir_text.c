/* The parser of machine IR. It takes a line at a time: the function's name, a block's label, or an instruction. */
#include "tests/support/mir_text.h"
#include "target/isa/codec.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    MirFunc *fn;
    const char *at;
    MirBlock *block;
    bool has_failed;
} Parser;

typedef VEC(Operand) OperandVec;

static bool accept(Parser *p, const char *text)
{
    p->at += strspn(p->at, " ");
    if (strncmp(p->at, text, strlen(text)) != 0)
        return false;
    p->at += strlen(text);
    return true;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool accept_word(Parser *p, const char *word)
{
    p->at += strspn(p->at, " ");
    return word && word_length(p->at) == word_length(word) && accept(p, word);
}

static void expect(Parser *p, const char *text)
{
    p->has_failed |= !accept(p, text);
}

static uint64_t number(Parser *p)
{
    char *end;
    uint64_t value = strtoull(p->at, &end, 0);
    p->has_failed |= end == p->at;
    p->at = end;
    return value;
}

/* Whether a letter and a number come next, as in a register or a label. */
static bool is_next(const Parser *p, char letter)
{
    const char *at = p->at + strspn(p->at, " ");
    return at[0] == letter && (isdigit((unsigned char)at[1]) || at[1] == '[');
}

static MirBlock *label(Parser *p)
{
    expect(p, "b");
    uint64_t index = number(p);
    while (!p->has_failed && p->fn->blocks.count <= index)
        mir_new_block(p->fn);
    return p->has_failed ? NULL : p->fn->blocks.items[index];
}

static Operand numbered_register(Parser *p, bool is_virtual)
{
    Operand operand = {.kind = *p->at++ == 's' ? OPERAND_SGPR : OPERAND_VGPR, .width = 1};
    bool is_run = accept(p, "[");
    operand.reg = (uint32_t)number(p);
    if (is_run) {
        expect(p, ":");
        operand.width = (uint8_t)(number(p) + 1 - operand.reg);
        expect(p, "]");
    }
    if (is_virtual) {
        operand.reg += FIRST_VIRTUAL;
        mir_claim_register(p->fn, operand);
    }
    return operand;
}

static Operand special_register(Parser *p)
{
    for (uint32_t reg = SGPR_COUNT; reg < FIRST_VIRTUAL; reg++) {
        for (unsigned width = 1; width <= 2; width++) {
            char name[ISA_MAX_TEXT];
            isa_print_operand(operand_sgpr(reg, width), ISA_B32, name);
            if (accept_word(p, name))
                return operand_sgpr(reg, reg == SGPR_SHARED_BASE || reg == SGPR_PRIVATE_BASE ? 2 : width);
        }
    }
    p->has_failed = true;
    return NO_OPERAND;
}

static Operand operand(Parser *p)
{
    unsigned modifiers = accept(p, "-") ? MODIFIER_NEG : 0;
    modifiers |= accept(p, "|") ? MODIFIER_ABS : 0;
    bool is_virtual = accept(p, "%");
    Operand result = NO_OPERAND;
    if (is_next(p, 's') || is_next(p, 'v')) {
        result = numbered_register(p, is_virtual);
    } else if (isdigit((unsigned char)*p->at)) {
        uint64_t bits = number(p);
        result = operand_constant(bits, accept(p, "L") ? 2 : 1);
    } else if (!accept_word(p, "off")) {
        result = special_register(p);
    }
    if (modifiers & MODIFIER_ABS)
        expect(p, "|");
    result.modifiers = (uint8_t)(modifiers | (accept(p, ".") ? number(p) : 0));
    return result;
}

static OperandVec operand_list(Parser *p)
{
    OperandVec list = {0};
    do {
        Operand next = operand(p);
        VEC_PUSH(p->fn->arena, &list, next);
    } while (accept(p, ","));
    return list;
}

static void operands_into(Parser *p, Operand *places, size_t count)
{
    OperandVec list = operand_list(p);
    p->has_failed |= list.count > count;
    memcpy(places, list.items, MIN(list.count, count) * sizeof *places);
}

static MirInst *operation(Parser *p)
{
    MirBuilder out = {p->fn, &p->block->insts, 0};
    for (MirKind kind = 0; kind < MIR_KIND_COUNT; kind++)
        if (accept_word(p, mir_pseudo_names[kind]))
            return mir_pseudo(&out, kind);
    IsaOp op = ISA_OP_COUNT - 1;
    while (op && !accept_word(p, isa_name(op, p->fn->processor->generation)))
        op--;
    p->has_failed |= !op;
    return mir_emit(&out, op, NO_OPERAND, NO_OPERAND, NO_OPERAND);
}

static bool attribute(Parser *p, MirInst *inst)
{
    const char *start = p->at;
    if (accept(p, "offset:") || accept(p, "slot:")) {
        inst->isa.imm = (int32_t)number(p);
    } else if (accept(p, "clamp:")) {
        inst->isa.clamp = number(p);
    } else if (accept(p, "omod:")) {
        inst->isa.omod = (uint8_t)number(p);
    } else if (accept(p, "lane_mask:")) {
        inst->is_lane_mask = number(p);
    } else if (accept(p, "dpp:") || accept(p, "dpp8:")) {
        inst->isa.dpp.kind = p->at[-2] == '8' ? DPP_8 : DPP_16;
        inst->isa.dpp.control = number(p) & 0xffffff;
    } else if (accept(p, "data:")) {
        inst->symbol = (HsacoSymbol){HSACO_DATA, (uint32_t)number(p)};
    } else if (accept(p, "function:")) {
        inst->symbol = (HsacoSymbol){HSACO_FUNCTION, (uint32_t)number(p)};
    } else if (is_next(p, 'b')) {
        inst->target = label(p);
    } else {
        p->at = start;
        return false;
    }
    return true;
}

static void instruction(Parser *p)
{
    IsaInst results = {0};
    if (strchr(p->at, '=')) {
        operands_into(p, results.dst, COUNT_OF(results.dst));
        expect(p, "=");
    }
    MirInst *inst = operation(p);
    memcpy(inst->isa.dst, results.dst, sizeof results.dst);
    if (inst->kind == MIR_PHI) {
        OperandVec incoming = operand_list(p);
        inst->incoming = incoming.items;
        p->has_failed |= incoming.count != p->block->preds.count;
    } else if (!attribute(p, inst) && *p->at) {
        operands_into(p, inst->isa.src, COUNT_OF(inst->isa.src));
    }
    while (!p->has_failed && attribute(p, inst))
        continue;
    inst->clobbers = p->fn->callees;
    p->fn->has_calls |= inst->kind == MIR_CALL;
}

static void edges(Parser *p)
{
    MirBlock *from = label(p);
    expect(p, ":");
    for (bool has_more = accept(p, "->"); has_more; has_more = accept(p, ",")) {
        MirBlock *to = label(p);
        if (!p->has_failed)
            mir_add_edge(p->fn, from, to);
    }
}

/* The labels go first, so that a phi can count its block's predecessors. */
static const char *parse_lines(MirFunc *fn, const char *text, bool wants_labels)
{
    Parser p = {.fn = fn};
    for (size_t length; *text; text += length + (text[length] != 0)) {
        length = strcspn(text, "\n");
        const char *line = p.at = arena_text(fn->arena, text, length);
        bool is_label = is_next(&p, 'b');
        if (accept(&p, ";") || !*p.at || (!is_label && (wants_labels || !p.block)))
            continue;
        if (!is_label)
            instruction(&p);
        else if (wants_labels)
            edges(&p);
        else
            p.block = label(&p);
        if (p.has_failed || (*p.at && is_label == wants_labels))
            return arena_printf(fn->arena, "cannot read '%s' in '%s'", p.at, line);
    }
    return NULL;
}

const char *mir_parse(MirFunc *fn, const char *text)
{
    fn->virtual_sgprs = fn->virtual_vgprs = FIRST_VIRTUAL;
    const char *fault = parse_lines(fn, text, true);
    fault = fault ? fault : parse_lines(fn, text, false);
    for (uint32_t b = 0; !fault && b < fn->blocks.count; b++)
        if (!fn->blocks.items[b]->insts.count)
            fault = arena_printf(fn->arena, "b%u is empty", b);
    if (!fault)
        mir_find_structure(fn);
    return fault;
}

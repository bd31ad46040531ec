/* print.c - instructions as text in the syntax of llvm-mc. */
#include "target/isa/counters.h"
#include "target/isa/fields.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    Generation generation;
    IsaFormat format;
    char *text;
    size_t length;
    const char *separator; /* before the next operand */
} Printer;

PRINTF_LIKE(2, 3) static void say(Printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(printer->text + printer->length, ISA_MAX_TEXT - printer->length, format, arguments);
    va_end(arguments);
    printer->length = MIN(printer->length + (size_t)MAX(length, 0), ISA_MAX_TEXT - 1);
}

static void begin_operand(Printer *printer)
{
    say(printer, "%s", printer->separator);
    printer->separator = ", ";
}

static const char *special_register_name(Operand operand)
{
    switch (operand.reg) {
    case SGPR_VCC: return operand.width == 1 ? "vcc_lo" : "vcc";
    case SGPR_VCC_HI: return "vcc_hi";
    case SGPR_NULL: return "null";
    case SGPR_M0: return "m0";
    case SGPR_EXEC: return operand.width == 1 ? "exec_lo" : "exec";
    case SGPR_EXEC_HI: return "exec_hi";
    case SGPR_SHARED_BASE: return "src_shared_base";
    case SGPR_PRIVATE_BASE: return "src_private_base";
    case SGPR_SCC: return "src_scc";
    default: return NULL;
    }
}

static void print_register(Printer *printer, Operand operand, IsaType type)
{
    bool is_vector = operand.kind == OPERAND_VGPR, is_ttmp = !is_vector && operand.reg >= SGPR_TTMP0;
    const char *scalar_file = is_ttmp ? "ttmp" : "s", *file = is_vector ? "v" : scalar_file;
    uint32_t first = operand.reg - (is_ttmp ? SGPR_TTMP0 : 0);
    if (!is_vector && special_register_name(operand))
        say(printer, "%s", special_register_name(operand));
    else if (operand.width > 1)
        say(printer, "%s[%" PRIu32 ":%" PRIu32 "]", file, first, first + operand.width - 1);
    else
        say(printer, "%s%" PRIu32, file, first);
    if (is_vector && is_half_type(type) && printer->format != FORMAT_VOP3P)
        say(printer, operand.modifiers & MODIFIER_HIGH_HALF ? ".h" : ".l");
}

static void print_constant(Printer *printer, uint64_t bits, IsaType type)
{
    static const char *const floats[] = {"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"};
    unsigned code = constant_code(type, bits);
    if (code == SOURCE_LITERAL)
        say(printer, "0x%" PRIx32, constant_to_literal(type, bits));
    else if (code < SOURCE_FIRST_FLOAT)
        say(printer, "%" PRId64, sign_extend(bits, isa_type(type)->bits));
    else
        say(printer, "%s%s", floats[code - SOURCE_FIRST_FLOAT],
            code == SOURCE_LAST_FLOAT && isa_type(type)->width[GFX11] > 1 ? "309189532" : "");
}

static void print_operand(Printer *printer, Operand operand, IsaType type, bool shows_sign)
{
    bool is_constant = operand.kind == OPERAND_CONSTANT;
    bool has_neg = shows_sign && operand.modifiers & MODIFIER_NEG, has_abs = operand.modifiers & MODIFIER_ABS;
    begin_operand(printer);
    if (has_neg)
        say(printer, is_constant ? "neg(" : "-");
    if (has_abs)
        say(printer, "|");
    /* Under a modifier, the assembler takes an f64 literal only if it is written as a float. */
    if (is_constant && type == ISA_F64 && operand.modifiers && constant_code(type, operand.bits) == SOURCE_LITERAL)
        say(printer, "%a", double_from_bits(operand.bits));
    else if (is_constant)
        print_constant(printer, operand.bits, type);
    else if (operand.kind == OPERAND_NONE)
        say(printer, "off");
    else
        print_register(printer, operand, type);
    say(printer, "%s%s", has_abs ? "|" : "", has_neg && is_constant ? ")" : "");
}

static void print_alu_operands(Printer *printer, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    bool shows_sign = printer->format != FORMAT_VOP3P || info->src[0] == ISA_MIX;
    for (unsigned i = 0; i < info->dst_count; i++)
        if (i == 0 || info->dst[i] == ISA_MASK)
            print_operand(printer, inst->dst[i], info->dst[i], false);
    for (unsigned i = 0; i < long_form_sources(info); i++)
        if (printer->format != FORMAT_VOPD || info->src[i] != ISA_MASK)
            print_operand(printer, inst->src[i], isa_source_type(inst, i), shows_sign);
}

/* Prints ` name:[0,1,0]`, unless `mask` is what goes without saying. */
static void print_bits(Printer *printer, const char *name, unsigned mask, unsigned count, unsigned usual)
{
    if (mask == usual)
        return;
    say(printer, " %s:", name);
    for (unsigned i = 0; i < count; i++)
        say(printer, "%c%u", i ? ',' : '[', mask >> i & 1);
    say(printer, "]");
}

static void print_packed_modifiers(Printer *printer, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    unsigned count = info->src_count, all = (unsigned)low_mask(count);
    print_bits(printer, "op_sel", sources_with(inst, count, MODIFIER_HIGH_HALF), count, 0);
    if (info->src[0] == ISA_MIX) {
        print_bits(printer, "op_sel_hi", sources_with(inst, count, MODIFIER_F16), count, 0);
        return;
    }
    print_bits(printer, "op_sel_hi", all ^ sources_with(inst, count, MODIFIER_HIGH_FROM_LOW), count, all);
    print_bits(printer, "neg_lo", sources_with(inst, count, MODIFIER_NEG), count, 0);
    print_bits(printer, "neg_hi", sources_with(inst, count, MODIFIER_NEG_HIGH), count, 0);
}

static void print_half_selects(Printer *printer, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    unsigned count = long_form_sources(info);
    if (is_permlane(inst->op)) {
        print_bits(printer, "op_sel", inst->dpp.fetch_inactive | inst->dpp.bound_control << 1, 2, 0);
        return;
    }
    /* A VGPR shows its half in its name, but an SGPR cannot. */
    bool is_needed = false;
    for (unsigned i = 0; i < count; i++)
        is_needed |= inst->src[i].kind == OPERAND_SGPR && inst->src[i].modifiers & MODIFIER_HIGH_HALF;
    unsigned result = inst->dst[0].modifiers & MODIFIER_HIGH_HALF ? 1 : 0;
    if (is_needed)
        print_bits(printer, "op_sel", sources_with(inst, count, MODIFIER_HIGH_HALF) | result << count, count + 1, 0);
}

static void print_lane_list(Printer *printer, const char *name, unsigned control, unsigned lanes, unsigned bits)
{
    say(printer, " %s:", name);
    for (unsigned lane = 0; lane < lanes; lane++)
        say(printer, "%c%u", lane ? ',' : '[', control >> bits * lane & (lanes - 1));
    say(printer, "]");
}

static void print_dpp(Printer *printer, const Dpp *dpp)
{
    static const char *const row_controls[] = {"shl", "shr", "ror", "", "", "share", "xmask"};
    unsigned control = dpp->control;
    if (dpp->kind == DPP_8)
        print_lane_list(printer, "dpp8", control, 8, 3);
    else if (control < DPP_ROW_SHL)
        print_lane_list(printer, "quad_perm", control, 4, 2);
    else if (control == DPP_ROW_MIRROR || control == DPP_ROW_HALF_MIRROR)
        say(printer, control == DPP_ROW_MIRROR ? " row_mirror" : " row_half_mirror");
    else
        say(printer, " row_%s:%u", row_controls[(control - DPP_ROW_SHL) / 16 % COUNT_OF(row_controls)], control % 16);
    if (dpp->kind == DPP_16)
        say(printer, " row_mask:0x%x bank_mask:0x%x%s", dpp->row_mask, dpp->bank_mask,
            dpp->bound_control ? " bound_ctrl:1" : "");
    if (dpp->fetch_inactive)
        say(printer, " fi:1");
}

static void print_vector(Printer *printer, const IsaInst *inst)
{
    static const char *const output_modifiers[] = {"", " mul:2", " mul:4", " div:2"};
    bool has_dpp = inst->dpp.kind != DPP_NONE, is_short = is_short_vector_format(printer->format);
    bool has_both_forms = isa_has_short_form(inst->op, printer->generation) && !isa_has(inst->op, ISA_SHORT_ONLY);
    if (!is_short && (has_both_forms || has_dpp))
        say(printer, "_e64");
    if (has_dpp)
        say(printer, "_dpp");
    else if (is_short && has_both_forms)
        say(printer, "_e32");
    print_alu_operands(printer, inst);
    if (printer->format == FORMAT_VOP3P)
        print_packed_modifiers(printer, inst);
    else if (printer->format == FORMAT_VOP3)
        print_half_selects(printer, inst);
    say(printer, "%s%s", inst->clamp ? " clamp" : "", output_modifiers[inst->omod & 3]);
    if (has_dpp)
        print_dpp(printer, &inst->dpp);
}

static void print_dual(Printer *printer, const IsaInst *pair)
{
    for (unsigned half = 0; half < 2; half++) {
        say(printer, "%sv_dual_%s", half ? " :: " : "", isa_name(pair[half].op, printer->generation) + strlen("v_"));
        printer->separator = " ";
        print_alu_operands(printer, &pair[half]);
    }
}

/* Returns false if the names cannot express the immediate. */
static bool print_counters(Printer *printer, const IsaInst *inst)
{
    CounterWait wait = counter_wait_of(inst);
    IsaInst again[COUNTER_COUNT];
    if (!counter_wait_instructions(GFX11, wait, again) || again[0].imm != inst->imm)
        return false;
    if (wait.limit[COUNTER_LOAD] != COUNTER_NO_WAIT)
        say(printer, " vmcnt(%u)", wait.limit[COUNTER_LOAD]);
    if (wait.limit[COUNTER_LDS] != COUNTER_NO_WAIT)
        say(printer, " lgkmcnt(%u)", wait.limit[COUNTER_LDS]);
    return true;
}

static void print_scalar(Printer *printer, const IsaInst *inst)
{
    IsaOp op = inst->op;
    bool is_setreg = op == ISA_s_setreg_b32 || op == ISA_s_setreg_imm32_b32;
    bool is_bare = op == ISA_s_endpgm || op == ISA_s_code_end || op == ISA_s_barrier || op == ISA_s_wait_idle ||
                   op == ISA_s_icache_inv;
    bool has_imm =
        (printer->format == FORMAT_SOPP && !is_bare) || printer->format == FORMAT_SOPK || returns_message(op);
    if (op == ISA_s_waitcnt && print_counters(printer, inst))
        return;
    if (!is_setreg)
        print_alu_operands(printer, inst);
    if (has_imm) {
        begin_operand(printer);
        if (isa_has(op, ISA_BRANCHES | ISA_SIGNED_IMMEDIATE) || (uint32_t)inst->imm < 64)
            say(printer, "%" PRId32, inst->imm);
        else
            say(printer, "0x%x", (uint16_t)inst->imm);
    }
    if (is_setreg)
        print_alu_operands(printer, inst);
}

static const char *gfx12_hint_name(const IsaInst *inst, unsigned cache)
{
    static const char *const loads[] = {"", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "RESERVED"};
    static const char *const stores[] = {"", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"};
    static const char *const atomics[] = {"",           "RETURN",   "NT",         "NT_RETURN",
                                          "CASCADE_RT", "RESERVED", "CASCADE_NT", "RESERVED"};
    unsigned hint = cache & CACHE_HINT_MASK;
    if (isa_has(inst->op, ISA_ATOMIC))
        return atomics[hint];
    if (hint == 3 && cache >> CACHE_SCOPE_SHIFT == CACHE_SCOPE_SYSTEM)
        return "BYPASS";
    return isa_has(inst->op, ISA_STORES) ? stores[hint] : loads[hint];
}

static void print_cache(Printer *printer, const IsaInst *inst)
{
    static const char *const scopes[] = {"", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"};
    unsigned cache = cache_bits_of(inst);
    if (printer->generation == GFX11) {
        say(printer, "%s%s%s", cache & CACHE_GLC ? " glc" : "", cache & CACHE_SLC ? " slc" : "",
            cache & CACHE_DLC ? " dlc" : "");
        return;
    }
    const char *direction = isa_has(inst->op, ISA_STORES) ? "STORE" : "LOAD";
    if (cache & CACHE_HINT_MASK)
        say(printer, " th:TH_%s_%s", isa_has(inst->op, ISA_ATOMIC) ? "ATOMIC" : direction,
            gfx12_hint_name(inst, cache));
    say(printer, "%s", scopes[cache >> CACHE_SCOPE_SHIFT & 3]);
}

static void print_offset(Printer *printer, const char *name, int32_t offset)
{
    if (offset)
        say(printer, " %s:%" PRId32, name, offset);
}

static void print_memory(Printer *printer, const IsaInst *inst)
{
    const IsaInfo *info = isa_info(inst->op);
    bool is_scalar_load = printer->format == FORMAT_SMEM && info->dst_count;
    bool has_lone_offset = is_scalar_load && inst->src[1].kind == OPERAND_NONE;
    if (inst->dst[0].kind != OPERAND_NONE)
        print_operand(printer, inst->dst[0], ISA_B32, false);
    for (unsigned i = 0; i < (has_lone_offset ? 1 : 3); i++)
        if (info->src[i] != ISA_VOID)
            print_operand(printer, inst->src[i], ISA_B32, false);
    if (has_lone_offset) {
        say(printer, ", %" PRId32, inst->imm);
    } else if (info->properties & ISA_TWO_OFFSETS) {
        print_offset(printer, "offset0", inst->imm & 255);
        print_offset(printer, "offset1", inst->imm >> 8);
    } else {
        print_offset(printer, "offset", inst->imm);
    }
    if (printer->format != FORMAT_DS)
        print_cache(printer, inst);
}

void isa_print(Generation generation, const IsaInst *inst, char text[ISA_MAX_TEXT])
{
    Printer printer = {generation, isa_encoded_format(inst, generation), text, 0, " "};
    if (printer.format == FORMAT_VOPD) {
        print_dual(&printer, inst);
        return;
    }
    say(&printer, "%s", isa_name(inst->op, generation));
    switch (isa_info(inst->op)->unit) {
    case UNIT_SALU: print_scalar(&printer, inst); break;
    case UNIT_VALU: print_vector(&printer, inst); break;
    default: print_memory(&printer, inst); break;
    }
}

void isa_print_operand(Operand operand, IsaType type, char text[ISA_MAX_TEXT])
{
    Printer printer = {.text = text, .separator = ""};
    operand.modifiers &= MODIFIER_HIGH_HALF;
    print_operand(&printer, operand, type, false);
}

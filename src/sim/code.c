/* code.c - decodes each instruction once, when a wave first reaches it. */
#include "sim/hooks.h"
#include "sim/translator.h"
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

struct Code {
    const IsaDecoder *decoder;
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
    pthread_mutex_t lock; /* held to add a step */
    Step *newest;
    Pages *pages;
    Step *steps[]; /* by dword */
};

Code *code_create(const IsaDecoder *decoder, uint64_t address, const uint8_t *bytes, size_t size)
{
    Code *code = calloc(1, sizeof *code + (size / 4 + 1) * sizeof(Step *));
    if (!code || pthread_mutex_init(&code->lock, NULL)) {
        free(code);
        return NULL;
    }
    code->decoder = decoder;
    code->address = address;
    code->bytes = bytes;
    code->size = size;
    return code;
}

void code_destroy(Code *code)
{
    if (!code)
        return;
    for (Step *step = code->newest, *older; step; step = older) {
        older = step->older;
        free(step->hooks);
        free(step);
    }
    translator_free_pages(code->pages);
    pthread_mutex_destroy(&code->lock);
    free(code);
}

static void note_vgprs(Step *step, const Operand *operand)
{
    if (operand->kind == OPERAND_VGPR)
        step->vgpr_end = MAX(step->vgpr_end, operand->reg + operand->width);
}

/* The null register reads as the constant 0, and what is written to it goes where nothing reads. */
static void prepare_operands(Step *step, IsaInst *inst)
{
    for (Operand *result = inst->dst; result < inst->dst + COUNT_OF(inst->dst); result++) {
        note_vgprs(step, result);
        if (result->kind == OPERAND_SGPR && result->reg == SGPR_NULL)
            result->reg = SGPR_DISCARD;
    }
    for (Operand *source = inst->src; source < inst->src + COUNT_OF(inst->src); source++) {
        note_vgprs(step, source);
        if (source->kind == OPERAND_SGPR && source->reg == SGPR_NULL) {
            source->kind = OPERAND_CONSTANT;
            source->bits = 0;
        }
    }
}

bool step_prepare(Step *step)
{
    static bool (*const preparers[])(Step *) = {
        [FAMILY_VECTOR] = vector_prepare,   [FAMILY_SCALAR] = scalar_prepare, [FAMILY_MEMORY] = memory_prepare,
        [FAMILY_CONTROL] = control_prepare, [FAMILY_LANES] = lanes_prepare,   [FAMILY_MATRIX] = matrix_prepare};
    prepare_operands(step, &step->inst[0]);
    if (step->inst[0].is_dual)
        prepare_operands(step, &step->inst[1]);
    for (unsigned family = 0; family < COUNT_OF(preparers); family++) {
        step->family = (Family)family;
        if (preparers[family](step))
            return true;
    }
    return false;
}

/* The lock is held. `wave` is for the monitor's sake, and may be NULL. */
static SimStatus decode(Code *code, Wave *wave, size_t offset)
{
    Step decoded = {.pc = code->address + offset, .code = code, .older = code->newest};
    decoded.size = (uint32_t)isa_decode(code->decoder, code->bytes + offset, code->size - offset, decoded.inst);
    if (!decoded.size || !step_prepare(&decoded))
        return SIM_ILLEGAL_INSTRUCTION;
    Step *step = malloc(sizeof *step);
    if (step)
        *step = decoded;
    if (!step || (wave && wave->launch->monitor && !hooks_prepare(wave, step))) {
        free(step);
        return SIM_OUT_OF_MEMORY;
    }
    code->newest = step;
    __atomic_store_n(&code->steps[offset / 4], step, __ATOMIC_RELEASE);
    return SIM_OK;
}

static SimStatus find_step(Code *code, Wave *wave, uint64_t pc, Step **step)
{
    uint64_t offset = code ? pc - code->address : 0;
    if (!code || pc % 4 || offset >= code->size || code->size - offset < 4)
        return SIM_BAD_ADDRESS;
    if ((*step = __atomic_load_n(&code->steps[offset / 4], __ATOMIC_ACQUIRE)))
        return SIM_OK;
    pthread_mutex_lock(&code->lock);
    SimStatus status = code->steps[offset / 4] ? SIM_OK : decode(code, wave, offset);
    *step = code->steps[offset / 4];
    pthread_mutex_unlock(&code->lock);
    return status;
}

Step *code_step_at(Code *code, Wave *wave, uint64_t pc)
{
    Step *step = NULL;
    uint32_t word;
    SimStatus status = find_step(code, wave, pc, &step);
    if (status == SIM_BAD_ADDRESS) {
        wave_fault(wave, pc, 0, status, "jump to 0x%" PRIx64 ", where there is no code", pc);
    } else if (status == SIM_ILLEGAL_INSTRUCTION) {
        memcpy(&word, code->bytes + (pc - code->address), sizeof word);
        wave_fault(wave, pc, 0, status, "illegal or unknown instruction 0x%08" PRIx32, word);
    } else if (status) {
        wave_fault(wave, pc, 0, status, "the host is out of memory");
    }
    return step;
}

Step *code_step_after(const Step *step)
{
    Step *next = NULL;
    find_step(step->code, NULL, step->pc + step->size, &next);
    return next;
}

Pages **code_pages(Code *code)
{
    return &code->pages;
}

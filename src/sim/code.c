/* code.c - decodes each instruction once, when a wave first reaches it. */
#include "sim/hooks.h"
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
    prepare_operands(step, &step->inst[0]);
    if (step->inst[0].is_dual)
        prepare_operands(step, &step->inst[1]);
    return vector_prepare(step) || scalar_prepare(step) || memory_prepare(step) || control_prepare(step) ||
           lanes_prepare(step) || matrix_prepare(step);
}

static Step *decode(Code *code, Wave *wave, uint64_t pc, size_t offset)
{
    Step decoded = {.pc = pc, .code = code, .older = code->newest};
    decoded.size = (uint32_t)isa_decode(code->decoder, code->bytes + offset, code->size - offset, decoded.inst);
    if (!decoded.size || !step_prepare(&decoded)) {
        uint32_t word;
        memcpy(&word, code->bytes + offset, sizeof word);
        wave_fault(wave, pc, 0, SIM_ILLEGAL_INSTRUCTION, "illegal or unknown instruction 0x%08" PRIx32, word);
        return NULL;
    }
    Step *step = malloc(sizeof *step);
    if (step)
        *step = decoded;
    if (!step || (wave->launch->monitor && !hooks_prepare(wave, step))) {
        free(step);
        wave_fault(wave, pc, 0, SIM_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    code->newest = step;
    __atomic_store_n(&code->steps[offset / 4], step, __ATOMIC_RELEASE);
    return step;
}

Step *code_step_at(Code *code, Wave *wave, uint64_t pc)
{
    uint64_t offset = code ? pc - code->address : 0;
    if (!code || pc % 4 || offset >= code->size || code->size - offset < 4) {
        wave_fault(wave, pc, 0, SIM_BAD_ADDRESS, "jump to 0x%" PRIx64 ", where there is no code", pc);
        return NULL;
    }
    Step *step = __atomic_load_n(&code->steps[offset / 4], __ATOMIC_ACQUIRE);
    if (step)
        return step;
    pthread_mutex_lock(&code->lock);
    step = code->steps[offset / 4] ? code->steps[offset / 4] : decode(code, wave, pc, offset);
    pthread_mutex_unlock(&code->lock);
    return step;
}

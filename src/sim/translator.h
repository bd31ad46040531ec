/* translator.h - turns a block of steps that runs often into the host's machine code. translate/block.h says how.
 *
 * A translation does to a wave, bit for bit, what its steps would. It stops where they would stop the wave's turn, so
 * waves also take their turns in the same order. */
#ifndef BARRACUDA_SIM_TRANSLATOR_H
#define BARRACUDA_SIM_TRANSLATOR_H
#include "sim/wave.h"

/* It never changes once it is shared. */
struct Translation {
    Flow (*run)(Wave *wave); /* returns the flow of the last step, or a fault */
    Step *last;
    const Translation *other; /* from the same step, with another key */
    uint32_t key, vgpr_end;
};

/* What a translation takes for granted: the float mode, and whether every lane is active. */
static inline uint32_t translation_key(const Wave *wave)
{
    return (wave->mode & (MODE_FLOAT_MASK | MODE_DX10_CLAMP | MODE_IEEE)) << 1 | (wave_exec(wave) == UINT32_MAX);
}

static inline const Translation *translation_for(const Step *step, const Wave *wave)
{
    const Translation *translation = __atomic_load_n(&step->translation, __ATOMIC_ACQUIRE);
    while (translation && (translation->key != translation_key(wave) || translation->vgpr_end > wave->launch->vgprs))
        translation = translation->other;
    return translation;
}

/* NULL if the host is no x86-64 with AVX2, or without memory. */
Translator *translator_create(void);
void translator_destroy(Translator *translator);
/* Adds to the step's translations one for this wave's key. It does nothing if the system refuses executable memory. */
void translator_translate(Translator *translator, const Wave *wave, Step *first);

/* Frees the memory that holds one region's translations. */
void translator_free_pages(Pages *pages);
#endif

/* card.c - finds the card for a processor, and works out its peaks. */
#include "sim/timing/card.h"

static const Card cards[] = {
#define CARD(...) {__VA_ARGS__},
#include "sim/timing/cards.def"
};

static Generation generation_of(const Card *card)
{
    return processor_named(card->processor)->generation;
}

const Card *card_for(const Processor *processor)
{
    for (const Card *card = cards; card < cards + COUNT_OF(cards); card++)
        if (!strcmp(card->processor, processor->name))
            return card;
    const Card *card = cards;
    while (generation_of(card) != processor->generation)
        card++;
    return card;
}

static uint64_t gigaflops(const Card *card, unsigned per_simd_cycle)
{
    return (uint64_t)card->wgps * SIMDS_PER_WGP * per_simd_cycle * card->megahertz / 1000;
}

uint64_t card_vector_gigaflops(const Card *card)
{
    return gigaflops(card, 2 * 2 * WAVE_LANES);
}

uint64_t card_matrix_gigaflops(const Card *card)
{
    return gigaflops(card, MATRIX_OPERATIONS / matrix_cycles(generation_of(card), 16));
}

unsigned matrix_cycles(Generation generation, unsigned element_bits)
{
    if (generation == GFX12)
        return element_bits == 16 ? 16 : 8;
    return element_bits == 4 ? 16 : 32;
}

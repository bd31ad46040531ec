/* The routes between the two layouts of layout.h, and conversions by exchanges between lanes. */
#include "back/matrix/layout.h"

enum { HALF_SUM_WORDS = 4 };
/* The bits of the lane's id that change their meaning in the sums. */
enum { LOW_COLUMN_BIT = 2, HIGH_COLUMN_BIT = 3 };
/* Selectors for IR_PERMUTE. */
enum { BOTH_LOW_HALVES = 0x05040100, BOTH_HIGH_HALVES_CROSSED = 0x03020706 };

static uint64_t bit_of(uint64_t number, unsigned bit)
{
    return number >> bit & 1;
}

static uint64_t with_bit(uint64_t number, unsigned bit, uint64_t value)
{
    return (number & ~((uint64_t)1 << bit)) | value << bit;
}

uint32_t layout_word_count(Generation generation, const Tile *tile)
{
    /* GFX11 gives a half a register to itself, and wants each line of a factor in both of its lanes. */
    return tile->form != FORM_SUMS && generation == GFX11 ? 2 * tile->count : tile->count;
}

/* The line of a factor that an AMD lane holds. Those of A follow from where WMMA puts each row of the sums. */
static uint64_t line_in(Generation generation, Form form, uint32_t lane)
{
    if (form == FORM_B)
        return bit_of(lane, 2) + 2 * (uint64_t)(lane % QUAD) + 8 * bit_of(lane, 3);
    if (generation == GFX11)
        return (lane >> 1 & 3) + 4 * bit_of(lane, 0) + 8 * bit_of(lane, 3);
    return (lane & 3) + 4 * bit_of(lane, 3) + 8 * bit_of(lane, 2);
}

Route layout_route(Generation generation, const Tile *tile, uint32_t word)
{
    Route route;
    EACH_LANE(lane) {
        if (tile->form == FORM_SUMS) {
            route.picks.of[lane] =
                bit_of(lane, LOW_COLUMN_BIT) + 2 * bit_of(word, 2) + 4 * bit_of(lane, HIGH_COLUMN_BIT);
            route.sources.of[lane] =
                with_bit(with_bit(lane, LOW_COLUMN_BIT, bit_of(word, 0)), HIGH_COLUMN_BIT, bit_of(word, 1));
            continue;
        }
        /* On GFX12 the second half of the wave has the second half of each line. */
        uint64_t line = line_in(generation, tile->form, lane);
        uint64_t depth = word + (generation == GFX12 ? bit_of(lane, 4) * tile->count : 0);
        if (tile->interleaves)
            depth = depth / 2 + depth % 2 * QUAD;
        route.picks.of[lane] = line / 8 + 2 * (depth / QUAD);
        route.sources.of[lane] = QUAD * (line % 8) + depth % QUAD;
    }
    return route;
}

static IrInst *from_neighbour(Maker *m, IrInst *value, unsigned lane_bit)
{
    LaneTable sources;
    EACH_LANE(lane)
        sources.of[lane] = lane ^ 1u << lane_bit;
    return make_shuffle(m, value, &sources);
}

/* Lets a bit of the word's number and a bit of the lane's id change places. That takes one instruction a word. */
static void swap_bits(Maker *m, Tile *tile, unsigned word_bit, unsigned lane_bit)
{
    for (uint32_t i = 0; i < tile->count; i++) {
        if (bit_of(i, word_bit))
            continue;
        IrInst **low = &tile->words[i], **high = &tile->words[i + (1u << word_bit)], *x = *low, *y = *high;
        *low = make_by_lane_bit(m, lane_bit, false, x, from_neighbour(m, y, lane_bit));
        *high = make_by_lane_bit(m, lane_bit, true, y, from_neighbour(m, x, lane_bit));
    }
}

IrInst *layout_swap_halves(Maker *m, IrInst *word, unsigned lane_bit)
{
    if (word->op == IR_CONST && word->as.bits >> 16 == (word->as.bits & UINT16_MAX))
        return word;
    IrInst *selectors = make_by_lane_bit(m, lane_bit, false, ir_const(m->fn, IR_I32, BOTH_LOW_HALVES),
                                         ir_const(m->fn, IR_I32, BOTH_HIGH_HALVES_CROSSED));
    return make_permute(m, from_neighbour(m, word, lane_bit), word, selectors);
}

/* Exchanges bits 1 and 2 of the words' numbers if there are eight, or bits 0 and 1 if there are four. */
static void renumber(Tile *tile)
{
    uint32_t step = tile->count / 4;
    for (uint32_t i = step; i < 2 * step; i++)
        SWAP(IrInst *, tile->words[i], tile->words[i + step]);
}

/* This is its own inverse, once the words are renumbered. */
static void transpose_sums(Maker *m, Tile *tile)
{
    if (tile->form == FORM_SUMS) {
        swap_bits(m, tile, 0, LOW_COLUMN_BIT);
        swap_bits(m, tile, 2, HIGH_COLUMN_BIT);
    } else {
        for (uint32_t i = 0; i < tile->count; i++)
            tile->words[i] = layout_swap_halves(m, tile->words[i], LOW_COLUMN_BIT);
        swap_bits(m, tile, 1, HIGH_COLUMN_BIT);
    }
}

/* Where the route's words are after swap_bits has run on the same bit of both. */
static void follow_swap(Route *route, unsigned bit)
{
    EACH_LANE(lane) {
        uint64_t pick = route->picks.of[lane], source = route->sources.of[lane];
        route->picks.of[lane] = with_bit(pick, bit, bit_of(source, bit));
        route->sources.of[lane] = with_bit(source, bit, bit_of(pick, bit));
    }
}

/* A shuffle reads one register in all lanes. So the words first move within their quads, until each route does. */
static Tile convert_factor(Maker *m, Generation generation, Tile tile)
{
    Tile result = {tile.form, layout_word_count(generation, &tile), {0}, false};
    bool swaps[] = {tile.words[0] != tile.words[1] || tile.words[2] != tile.words[3],
                    generation == GFX12 && tile.count > 2 && !tile.interleaves};
    for (unsigned bit = 0; bit < COUNT_OF(swaps); bit++)
        if (swaps[bit])
            swap_bits(m, &tile, bit, bit);
    for (uint32_t i = 0; i < result.count; i++) {
        Route route = layout_route(generation, &tile, i);
        for (unsigned bit = 0; bit < COUNT_OF(swaps); bit++)
            if (swaps[bit])
                follow_swap(&route, bit);
        result.words[i] = make_shuffle(m, tile.words[route.picks.of[0]], &route.sources);
    }
    return result;
}

Tile layout_to_amd(Maker *m, Generation generation, Tile tile)
{
    if (tile.form == FORM_A || tile.form == FORM_B)
        return convert_factor(m, generation, tile);
    transpose_sums(m, &tile);
    renumber(&tile);
    Tile result = {tile.form, layout_word_count(generation, &tile), {0}, false};
    if (result.count == tile.count)
        return tile;
    for (uint32_t i = 0; i < result.count; i++)
        result.words[i] = make_binary(m, IR_LSHR, tile.words[i / 2], ir_const(m->fn, IR_I32, i % 2 ? 16 : 0));
    return result;
}

Tile layout_to_nvidia(Maker *m, Generation generation, Tile tile)
{
    if (tile.form == FORM_HALF_SUMS && generation == GFX11) {
        tile.count = HALF_SUM_WORDS;
        for (size_t i = 0; i < HALF_SUM_WORDS; i++)
            tile.words[i] =
                make_permute(m, tile.words[2 * i + 1], tile.words[2 * i], ir_const(m->fn, IR_I32, BOTH_LOW_HALVES));
    }
    renumber(&tile);
    transpose_sums(m, &tile);
    return tile;
}

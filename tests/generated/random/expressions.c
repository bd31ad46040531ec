/* expressions.c - expands patterns, and picks the expressions that fill them. */
#include "tests/generated/random/generator.h"
#include "tests/support/check.h"
#include <inttypes.h>

const char *const type_names[TYPE_COUNT] = {"bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
static const unsigned type_bits[TYPE_COUNT] = {1, 8, 8, 16, 16, 32, 32, 64, 64, 32, 64};

enum {
    NARROW = 1 << I8 | 1 << U8 | 1 << I16 | 1 << U16,
    SIGNED = 1 << I32 | 1 << I64,
    UNSIGNED = 1 << U32 | 1 << U64,
    INTEGER = NARROW | SIGNED | UNSIGNED,
    FLOAT = 1 << F32 | 1 << F64,
    NUMBER = INTEGER | FLOAT,
    ANY = NUMBER | 1 << BOOL
};

/* A product of floats is an intrinsic, or is exact, so that contraction into an FMA changes nothing. */
static const struct {
    unsigned types;
    const char *pattern;
} patterns[] = {
    {ANY, "$a"},
    {ANY, "$c ? $e : $e"},
    {ANY, "in[$u & 511]"},
    {ANY, "(in + 256)[$x]"},
    {ANY, "((const i8 *)in)[1024 + $x]"},
    {ANY, "((const u16 *)in + 512)[$x]"},
    {ANY, "((const u64 *)in)[$u & 255]"},
    {ANY, "__ldg(in + 256 + $x)"},
    {ANY, "((const uint4 *)in)[$u & 127].z"},
    {ANY, "table[$u & 7]"},
    {NUMBER, "$c"},
    {NUMBER, "$v < $w ? $v : $w"},
    {NUMBER, "$v >= $w ? $v : $w"},
    {NUMBER, "$v > $w ? $v : $e"},
    {INTEGER, "($U)$e + ($U)$e"},
    {INTEGER, "($U)$e - ($U)$e"},
    {INTEGER, "($U)$e * ($U)$e"},
    {INTEGER, "($U)$e + ($U)$k"},
    {INTEGER, "($U)$e * ($U)$k + ($U)$a"},
    {INTEGER, "($U)$u * ($U)$u + ($U)$e"},
    {INTEGER, "($U)$v + ($U)$e - ($U)$v"},
    {INTEGER, "-($U)$e"},
    {INTEGER, "$v < 0 ? -($U)$v : ($U)$v"},
    {INTEGER, "~$e"},
    {INTEGER, "$e & $e"},
    {INTEGER, "$e & $k"},
    {INTEGER, "$e | $e"},
    {INTEGER, "$e ^ $e"},
    {INTEGER, "($e & $v) | ($e & ~$v)"},
    {INTEGER, "($U)$e << ($a & $m)"},
    {INTEGER, "($U)$e << $s"},
    {INTEGER, "(($U)$e << $s) + ($U)$e"},
    {INTEGER, "(($U)$e << $s) | ($U)$e"},
    {INTEGER, "$e >> ($a & $m)"},
    {INTEGER, "$e >> $s"},
    {INTEGER, "$e >> $s & $k"},
    {INTEGER, "($T)(($U)$e << $s) >> $s"},
    {INTEGER, "$l >> 32"},
    {INTEGER, "$e / $n"},
    {INTEGER, "$e % $n"},
    {INTEGER, "$e / (($e & 0x7f) + 1)"},
    {INTEGER, "$w > 0 || $w < -($T)2 ? ($w ? $e % $w : 0) : $e"},
    {INTEGER, "$w > 0 ? $e / $w : $e"},
    {INTEGER, "($u & 0xffffff) * ($u >> 8)"},
    {INTEGER, "(i16)$a * (i16)$a"},
    {INTEGER, "(i64)$i * $i"},
    {INTEGER, "(i64)($i >> 8) * ($i >> 8) + $i"},
    {INTEGER, "__popc($u) + __popcll($l)"},
    {INTEGER, "__clz($i) + __ffs($i)"},
    {INTEGER, "__clzll((i64)$l) - __ffsll((i64)$l)"},
    {INTEGER, "__brev($u)"},
    {INTEGER, "__umulhi($u, $u)"},
    {INTEGER, "__mulhi($i, $i)"},
    {INTEGER, "__byte_perm($u, $u, $u & 0x7777)"},
    {INTEGER, "bits32($f)"},
    {INTEGER, "bits64($d)"},
    {INTEGER, "(i32)within32($f, -0x1p31f, 0x1p31f)"},
    {INTEGER, "(u32)within32($f, -1, 0x1p32f)"},
    {INTEGER, "(i64)within32($f, -0x1p63f, 0x1p63f)"},
    {INTEGER, "(u64)within32($f, -1, 0x1p64f)"},
    {INTEGER, "(i16)within64($d, -32769, 32768)"},
    {INTEGER, "(u32)within64($d, -1, 0x1p32)"},
    {INTEGER, "(i64)within64($d, -0x1p63, 0x1p63)"},
    {INTEGER, "(u64)within64($d, -1, 0x1p64)"},
    {NARROW, "$e + $e"},
    {NARROW, "$e - $e"},
    {SIGNED, "($e >> 1) + ($e >> 1)"},
    {SIGNED, "($e >> 2) - $e / 2"},
    {SIGNED, "($e >> 4) * $7 - $9"},
    /* Each has a sum or product that cannot overflow where it runs, beside the same one that can. */
    {SIGNED, "($v > -999 && $v < 999 ? $v * 4097 / 8 : $e) ^ ($T)(($U)$v * 4097) / 8"},
    {SIGNED, "($v < 0 ? $v + 0x7fffff00 > $w : $c) + 2 * (($T)(($U)$v + 0x7fffff00) > $v)"},
    {SIGNED, "($v >= 0 && $v < 99 ? (i64)($v << 20) : 0) + (($T)(($U)$v << 20) >> 20)"},
    {SIGNED, "$v >= 0 && $v < $w ? $w - $v : $e"},
    {INTEGER, "$v < $k ? $k : $v > $k ? $k : $v"},
    {INTEGER, "(u64)(u32)($v + 0u - $9) + (i64)(i32)($v + 0x7ffffffau)"},
    {INTEGER, "$v >> 8 & 0xff | ($v & 0xff) << 8 | $w & 0xffff0000"},
    {INTEGER, "(u8)($v >> 8 * $3 - 8) | (u8)($u >> 8 * $3) << 8 | (u32)(u16)($w >> 8) << 16"},
    {INTEGER, "((u32)$v & 0xffff) + ((u32)$v >> 16 << 16) ^ ((u32)$w >> 24 | (u32)(i8)$w << 8 * $3)"},
    {INTEGER, "($U)$e + $c - ($U)!$c"},
    {INTEGER, "$c ? ($U)$v + 1 : ($U)$v"},
    {SIGNED, "$w < -1 ? $e / $w : $e"},
    {UNSIGNED, "$v << ($w & $m) | $v >> (-$w & $m)"},
    {UNSIGNED, "$e / ($e | 1)"},
    {UNSIGNED, "$v + $w < $v"},
    {SIGNED | UNSIGNED, "min($e, $e)"},
    {SIGNED | UNSIGNED, "max($e, max($e, $e))"},
    {SIGNED | UNSIGNED, "min(max($e, $k), $k)"},
    {INTEGER, "__umul24($u, $u) + __mul24($i, $i)"},
    {INTEGER, "gcd($u, $u & 255)"},
    {INTEGER, "octaves($u) + octaves($9 << 20)"},
    {INTEGER, "__usad($u, $u, $u)"},
    {INTEGER, "__funnelshift_l($u, $u, $u)"},
    {INTEGER, "__funnelshift_r($u, $u, $9)"},
    {INTEGER, "__dp4a($u, $u, $u)"},
    {1 << U64, "(u64)$u << 32 | $u"},
    {1 << U64, "__umul64hi($e, $e)"},
    {FLOAT, "$e + $e"},
    {FLOAT, "$e - $e"},
    {FLOAT, "$e + $k"},
    {FLOAT, "-$e"},
    {FLOAT, "$e / $e"},
    {FLOAT, "($T)(i8)$a * (i16)$a + $e"},
    {FLOAT, "$e / ($T)(1 << $4)"},
    {FLOAT, "$e / $k"},
    {FLOAT, "$e / ($T)($9 * $9)"},
    {FLOAT, "$e / $v - $e / $v"},
    {FLOAT, "($T)(u8)($u >> 8 * $3)"},
    {1 << F32, "fmaxf(fminf($e, $e), $e)"},
    {1 << F32, "sqrtf($e + $k)"},
    {1 << F64, "sqrt((f64)$f)"},
    {FLOAT, "-($e - $k)"},
    {1 << F32, "__saturatef($e)"},
    {1 << F32, "fminf(fmaxf($e, $k), $k)"},
    {1 << F32, "fmaf(-$e, fabsf($e), $k)"},
    {1 << F32, "__fmul_rn($e, $k)"},
    {FLOAT, "$e - ($T)(i8)$a * (i16)$a"},
    {FLOAT, "-(($T)(i8)$a * (i16)$a) - $k"},
    {FLOAT, "$f"},
    {FLOAT, "$d"},
    {1 << F32, "__fmul_rn($e, $e)"},
    {1 << F32, "fmaf($e, $e, $e)"},
    {1 << F32, "fabsf($e)"},
    {1 << F32, "sqrtf($e)"},
    {1 << F32, "fminf($e, $e)"},
    {1 << F32, "fmaxf($e, $e)"},
    {1 << F32, "floorf($e) - ceilf($e)"},
    {1 << F32, "truncf($e) + rintf($e)"},
    {1 << F32, "copysignf($e, (f32)$i)"},
    {1 << F32, "float32($u)"},
    {1 << F64, "__dmul_rn($e, $e)"},
    {1 << F64, "fma($e, $e, $e)"},
    {1 << F64, "fabs($e)"},
    {1 << F64, "sqrt($e)"},
    {1 << F64, "fmin($e, $e)"},
    {1 << F64, "fmax($e, $e)"},
    {1 << F64, "floor($e) - rint($e)"},
    {1 << F64, "float64($l)"},
    {1 << BOOL, "!$c"},
    {1 << BOOL, "$c && $c"},
    {1 << BOOL, "$c || $c"},
    {1 << BOOL, "$c & $c"},
    {1 << BOOL, "$c != $c"},
    {1 << BOOL, "$a >> $4 & 1"},
    {1 << BOOL, "$u % 3 == 1"},
    {1 << BOOL, "($u & 15) < $9"},
    {1 << BOOL, "$f"},
    {1 << BOOL, "fabs($d) <= $9 || -$d > 0.1 * $9"},
};

uint32_t choose(Generator *generator, uint32_t count)
{
    return random_below(&generator->seed, count);
}

bool one_in(Generator *generator, uint32_t count)
{
    return choose(generator, count) == 0;
}

bool likes(const Generator *generator, const char *feature)
{
    uint64_t state = generator->taste;
    for (; *feature; feature++)
        state = state * 131 + (uint8_t)*feature;
    return random_below(&state, 3) != 0;
}

static Type choose_integer_type(Generator *generator)
{
    Type type = I8 + choose(generator, U64);
    return likes(generator, type_names[type]) && !one_in(generator, 4) ? type : I32 + choose(generator, 2);
}

Type choose_type(Generator *generator)
{
    Type type = choose(generator, TYPE_COUNT);
    return (type == BOOL || type >= F32) && likes(generator, type_names[type]) ? type : choose_integer_type(generator);
}

void add_place(Generator *generator, Place place)
{
    generator->places.count = generator->context.place_count++;
    VEC_PUSH(generator->arena, &generator->places, place);
}

void add_record(Generator *generator, const char *pattern)
{
    generator->records.count = generator->context.record_count++;
    VEC_PUSH(generator->arena, &generator->records, pattern);
}

/* The latest are the likeliest. */
const Place *choose_place(Generator *generator, bool (*accepts)(const Generator *, const Place *))
{
    uint32_t count = generator->context.place_count;
    for (unsigned tries = 0; tries < 20; tries++) {
        uint32_t back = choose(generator, one_in(generator, 2) ? count : MIN(count, 6));
        const Place *place = &generator->places.items[count - 1 - back];
        if (accepts(generator, place))
            return place;
    }
    return NULL;
}

static bool is_readable(const Generator *generator, const Place *place)
{
    return place->spread <= generator->context.spread;
}

static bool is_readable_counter(const Generator *generator, const Place *place)
{
    return place->is_counter && is_readable(generator, place);
}

/* A float is never read as an integer, which it might not fit. */
static const char *choose_value(Generator *generator, Type type, bool must_be_fixed)
{
    for (unsigned tries = 0; tries < 8; tries++) {
        const Place *place = choose_place(generator, is_readable);
        if (!place || (strchr(place->pattern, '$') && (must_be_fixed || generator->expression_depth == 0)))
            continue;
        if (place->type == type && !strstr(place->pattern, ".bits"))
            return place->pattern;
        if (place->type < F32 && tries >= 2)
            return arena_printf(generator->arena, "(%s)%s", type_names[type], place->pattern);
    }
    return arena_printf(generator->arena, "(%s)salt", type_names[type]);
}

static uint64_t choose_bits(Generator *generator, unsigned bits)
{
    uint64_t power = (uint64_t)1 << choose(generator, bits), small = choose(generator, 70);
    uint64_t kinds[] = {small % 3,
                        small,
                        -small,
                        power,
                        power - 1,
                        -power,
                        power + 1,
                        low_mask(bits - 1) + small % 3,
                        random_next(&generator->seed),
                        random_next(&generator->seed) & (power - 1)};
    return kinds[choose(generator, COUNT_OF(kinds))] & low_mask(bits);
}

static void emit_constant(Generator *generator, Type type, bool is_divisor)
{
    static const char *const floats[] = {"0.0", "-0.0", "1.0",  "-1.0",       "0.5",   "2.0",  "-4.0", "3.0",
                                         "0.1", "-2.5", "1e10", "16777217.0", "1e-30", "3e38", "1e-40"};
    if (type >= F32) {
        emit(generator, type, "($T)%s", floats[choose(generator, COUNT_OF(floats))]);
        return;
    }
    uint64_t bits = choose_bits(generator, type_bits[type]);
    if (is_divisor && (bits == 0 || bits == low_mask(type_bits[type])))
        bits = 7;
    emit(generator, type, bits < 100 ? "($T)%" PRIu64 : "($T)0x%" PRIx64, bits);
}

static void emit_operation(Generator *generator, Type type)
{
    static const char *const relations[] = {"==", "!=", "<", "<=", ">", ">="};
    if (type == BOOL && one_in(generator, 2)) {
        Type compared = choose_type(generator);
        const char *relation = relations[choose(generator, COUNT_OF(relations))];
        emit(generator, compared, "($e %s %s)", relation, one_in(generator, 3) ? "$k" : "$e");
        return;
    }
    for (unsigned tries = 0;; tries++) {
        uint32_t row = choose(generator, COUNT_OF(patterns));
        if (patterns[row].types >> type & 1 && (likes(generator, patterns[row].pattern) || tries > 200)) {
            emit(generator, type, "($T)(%s)", patterns[row].pattern);
            return;
        }
    }
}

static void emit_expression(Generator *generator, Type type)
{
    const char *one = arena_printf(generator->arena, type == I32 ? "1" : "(%s)1", type_names[type]);
    uint32_t piece = program_open(&generator->program, type, one, NULL), depth = generator->expression_depth;
    generator->expression_depth = depth ? depth - 1 : 0;
    if (depth && (type == BOOL || !one_in(generator, 3)))
        emit_operation(generator, type);
    else if (type != BOOL && one_in(generator, 6))
        emit_constant(generator, type, false);
    else
        emit(generator, type, "%s", choose_value(generator, type, false));
    generator->expression_depth = depth;
    program_close(&generator->program, piece);
}

static void emit_index(Generator *generator)
{
    const Place *counter = choose_place(generator, is_readable_counter);
    emit(generator, I32, "%d", (int)choose(generator, 41) - 20);
    const char *stride = one_in(generator, 3) ? "(int)(salt & 3)" : "$3";
    if (counter)
        emit(generator, I32, " %c %s * (int)%s", "+-"[choose(generator, 2)], stride, counter -> pattern);
    if (generator->context.spread == VARYING && !one_in(generator, 3))
        emit(generator, I32, " %c t", "++-"[choose(generator, 3)]);
}

static void emit_strip_index(Generator *generator)
{
    const Place *counter = choose_place(generator, is_readable_counter);
    if (counter && !one_in(generator, 4))
        emit(generator, I32, one_in(generator, 4) ? "$4 + 20 - %s" : "%s + $4", counter->pattern);
    else
        emit(generator, I32, one_in(generator, 4) ? "($u & 15) + $9" : "$9 - 1");
}

static void expand(Generator *generator, Type type, char code, const char *variables[2])
{
    static const char *const strips[] = {"rows[t]", "lines[blockIdx.x * 64 + t]", "w", "strip"};
    static const char codes[] = "ucilfd";
    static const Type coded_types[] = {U32, BOOL, I32, U64, F32, F64};
    Buffer *text = &generator->program.text;
    bool is_wide = type_bits[type] == 64;
    switch (code) {
    case 'T': buffer_puts(text, type_names[type]); break;
    case 'U': buffer_puts(text, is_wide ? "u64" : "u32"); break;
    case 'm': buffer_puts(text, is_wide ? "63" : "31"); break;
    case 'e': emit_expression(generator, type); break;
    case 'a': emit_expression(generator, choose_integer_type(generator)); break;
    case 'k':
    case 'n': emit_constant(generator, type, code == 'n'); break;
    case 's':
        buffer_printf(text, "%u",
                      one_in(generator, 3) ? 8 * choose(generator, is_wide ? 8 : 4)
                                           : choose(generator, type_bits[type]));
        break;
    case 'x': emit_index(generator); break;
    case 'R':
        emit(generator, type, "%s", generator->records.items[choose(generator, generator->context.record_count)]);
        break;
    case 'y': emit_strip_index(generator); break;
    case 'S':
        buffer_puts(text, strips[generator->taste % 2 ? choose(generator, COUNT_OF(strips))
                                                      : generator->taste / 2 % 3 + choose(generator, 2)]);
        break;
    case 'M': buffer_puts(text, generator->context.mask); break;
    case 'v':
    case 'w':
        if (!variables[code - 'v'])
            variables[code - 'v'] = choose_value(generator, type, true);
        buffer_puts(text, variables[code - 'v']);
        break;
    default:
        if (code >= '1' && code <= '9')
            buffer_printf(text, "%u", 1 + choose(generator, (uint32_t)(code - '0')));
        else
            emit_expression(generator, coded_types[strchr(codes, code) - codes]);
    }
}

void emit(Generator *generator, Type type, const char *format, ...)
{
    Buffer pattern = {.arena = generator->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&pattern, format, arguments);
    va_end(arguments);
    const char *variables[2] = {NULL, NULL};
    for (const char *at = buffer_text(&pattern); *at; at++) {
        if (*at == '$')
            expand(generator, type, *++at, variables);
        else
            buffer_putc(&generator->program.text, *at);
    }
}

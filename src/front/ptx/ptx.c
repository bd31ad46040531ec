/* ptx.c - the current instruction: its modifiers and types, and the way to its handler. */
#include "front/ptx/ptx.h"

#include <stdarg.h>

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

int ptx_position(const char *word, const char *choices)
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

bool ptx_is(const Ptx *p, const char *names)
{
    return ptx_position(p->name, names) >= 0;
}

int ptx_choose(Ptx *p, const char *choices)
{
    for (uint32_t i = 0; i < p->modifiers.count; i++) {
        int position = ptx_position(p->modifiers.items[i], choices);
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

unsigned ptx_require(Ptx *p, const char *choices)
{
    int position = ptx_choose(p, choices);
    if (position >= 0)
        return (unsigned)position;
    Buffer list = {.arena = p->e->arena};
    for (const char *c = choices; *c; c++) {
        if (*c == ' ')
            buffer_puts(&list, strchr(c + 1, ' ') ? ", ." : " or .");
        else
            buffer_putc(&list, *c);
    }
    ptx_fail(p, "it needs .%s", buffer_text(&list));
}

void ptx_take_ftz(Ptx *p)
{
    p->flushes = ptx_has(p, "ftz");
}

PtxRounding ptx_rounding(Ptx *p)
{
    static const PtxRounding modes[] = {PTX_ROUND_NEAREST, PTX_ROUND_ZERO, PTX_ROUND_DOWN, PTX_ROUND_UP};
    int choice = ptx_choose(p, "rn rz rm rp");
    return choice < 0 ? PTX_ROUND_UNSAID : modes[choice];
}

/* Types. */

static const PtxType *type_named(const char *name)
{
    static const struct {
        const char *names;
        PtxType type;
    } types[] = {
        {"u32 b32", {.ir = IR_I32, .kind = PTX_INTEGER}},
        {"u64 b64", {.ir = IR_I64, .kind = PTX_INTEGER}},
        {"u16 b16", {.ir = IR_I16, .kind = PTX_INTEGER}},
        {"u8 b8", {.ir = IR_I8, .kind = PTX_INTEGER}},
        {"s32", {.ir = IR_I32, .kind = PTX_INTEGER, .is_signed = true}},
        {"s64", {.ir = IR_I64, .kind = PTX_INTEGER, .is_signed = true}},
        {"s16", {.ir = IR_I16, .kind = PTX_INTEGER, .is_signed = true}},
        {"s8", {.ir = IR_I8, .kind = PTX_INTEGER, .is_signed = true}},
        {"pred", {.ir = IR_I1, .kind = PTX_PREDICATE}},
        {"f32", {.ir = IR_F32, .kind = PTX_FLOAT}},
        {"f64", {.ir = IR_F64, .kind = PTX_FLOAT}},
        {"f16", {.ir = IR_I16, .kind = PTX_HALF}},
        {"f16x2", {.ir = IR_I32, .kind = PTX_HALF, .is_pair = true}},
        {"bf16", {.ir = IR_I16, .kind = PTX_BFLOAT}},
        {"bf16x2", {.ir = IR_I32, .kind = PTX_BFLOAT, .is_pair = true}},
        {"tf32", {.ir = IR_I32, .kind = PTX_TF32}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (ptx_position(name, types[i].names) >= 0)
            return &types[i].type;
    return NULL;
}

PtxType ptx_any_type(Ptx *p)
{
    for (uint32_t i = 0; i < p->modifiers.count; i++) {
        const PtxType *type = type_named(p->modifiers.items[i]);
        if (type) {
            VEC_REMOVE(&p->modifiers, i);
            return *type;
        }
    }
    if (p->modifiers.count)
        ptx_fail(p, "a type is missing, or is not supported");
    ptx_fail(p, "it needs a type");
}

PtxType ptx_type(Ptx *p)
{
    PtxType type = ptx_any_type(p);
    if (type.kind == PTX_HALF || type.kind == PTX_BFLOAT || type.kind == PTX_TF32)
        ptx_fail(p, "this type is not supported");
    return type;
}

PtxType ptx_integer_type(Ptx *p)
{
    PtxType type = ptx_any_type(p);
    if (type.kind != PTX_INTEGER || type.ir == IR_I8)
        ptx_fail(p, "it needs an integer type of 16 bits or more");
    return type;
}

PtxData ptx_data(Ptx *p)
{
    if (ptx_has(p, "b128"))
        return (PtxData){*type_named("b64"), 2};
    int vector = ptx_choose(p, "v2 v4");
    return (PtxData){ptx_any_type(p), vector < 0 ? 1 : 2u << vector};
}

bool ptx_last_type_is(const Ptx *p, PtxKind kind)
{
    for (uint32_t i = p->modifiers.count; i--;) {
        const PtxType *type = type_named(p->modifiers.items[i]);
        if (type)
            return type->kind == kind;
    }
    return false;
}

/* Instructions. */

void ptx_begin(Ptx *p, const char *opcode)
{
    Arena *arena = p->e->arena;
    p->modifiers.count = p->operands.count = p->operands_used = 0;
    for (const char *dot = strchr(opcode, '.'); dot; dot = strchr(dot + 1, '.'))
        VEC_PUSH(arena, &p->modifiers, arena_text(arena, dot + 1, strcspn(dot + 1, ".")));
    p->opcode = opcode;
    p->name = arena_text(arena, opcode, strcspn(opcode, "."));
    p->flushes = false;
}

void ptx_require_all_used(Ptx *p)
{
    if (p->modifiers.count)
        ptx_fail(p, "'.%s' is not supported", p->modifiers.items[0]);
    if (p->operands_used < p->operands.count)
        ptx_fail(p, "it has too many operands");
}

bool ptx_dispatch(Ptx *p, const PtxInstruction *table, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (ptx_is(p, table[i].names)) {
            table[i].translate(p);
            return true;
        }
    }
    return false;
}

void ptx_translate(Ptx *p)
{
    /* Where kinds share a name, as with `add` and `cp`, the one that looks at the modifiers comes first. */
    static bool (*const kinds[])(Ptx *) = {ptx_half,    ptx_approximation, ptx_float,    ptx_integer, ptx_bits,
                                           ptx_compare, ptx_convert,       ptx_mbarrier, ptx_memory,  ptx_control,
                                           ptx_sync,    ptx_matrix,        ptx_video,    ptx_texture};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i](p)) {
            ptx_require_all_used(p);
            return;
        }
    }
    ptx_fail(p, "this instruction is not supported");
}

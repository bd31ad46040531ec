/* texture.c - PTX on texture and surface objects, as calls into the library that tex2D and surf2Dread stand on. */
#include "front/ptx/ptx.h"

enum { AXES = 3, CHANNELS = 4 };

typedef struct {
    const char *name; /* that of the library's functions */
    uint32_t axes;
    bool is_layered; /* the layer comes before the other coordinates */
} Geometry;

/* `[object, {x, y}]`, with zeros for what the geometry lacks. */
typedef struct {
    IrInst *object, *layer, *at[AXES];
} Location;

static Geometry take_geometry(Ptx *p, const char *choices)
{
    static const Geometry geometries[] = {{"2d", 2, false}, {"1d", 1, false},   {"3d", 3, false}, {"1d", 1, true},
                                          {"2d", 2, true},  {"cube", 3, false}, {"cube", 3, true}};
    return geometries[ptx_require(p, choices)];
}

static IrInst *read_object(Ptx *p, uint32_t index, uint32_t part_count)
{
    const PtxOperand *operand = ptx_operand(p, index);
    if (operand->kind != PTX_ADDRESS || operand->parts.count != part_count || operand->offset)
        ptx_fail(p, "it needs an object%s in brackets", part_count > 1 ? " and coordinates" : "");
    return ptx_read_operand(p, operand->parts.items, IR_I64);
}

/* Skips `first` elements. The vector may be padded. */
static void read_axes(Ptx *p, const PtxOperand *vector, uint32_t first, uint32_t axes, IrType type, IrInst **values)
{
    bool is_vector = vector->kind == PTX_VECTOR;
    uint32_t count = is_vector ? vector->parts.count : 1;
    if (count < first + axes)
        ptx_fail(p, "it has too few coordinates");
    const PtxOperand *elements = is_vector ? vector->parts.items : vector;
    for (uint32_t i = 0; i < AXES; i++)
        values[i] = i < axes ? ptx_read_operand(p, &elements[first + i], type) : emit_const(p->e, type, 0);
}

static Location read_location(Ptx *p, uint32_t index, Geometry geometry, IrType type)
{
    Location location = {.object = read_object(p, index, 2)};
    const PtxOperand *coordinates = &ptx_operand(p, index)->parts.items[1];
    read_axes(p, coordinates, geometry.is_layered, geometry.axes, type, location.at);
    location.layer = geometry.is_layered ? ptx_read_operand(p, coordinates->parts.items, IR_I32) : ptx_word(p, 0);
    return location;
}

/* Textures. */

static IrInst *new_texel(Ptx *p)
{
    return emit_generic(p->e, ir_alloca(&p->e->b, 4 * CHANNELS, 4));
}

static void write_texel(Ptx *p, IrInst *texel)
{
    const PtxOperand *results = ptx_elements(p, 0, CHANNELS);
    for (uint32_t i = 0; i < CHANNELS; i++) {
        IrInst *channel = ir_binary_const(&p->e->b, IR_PTRADD, texel, 4 * (uint64_t)i);
        ptx_write_operand(p, &results[i], ir_load(&p->e->b, IR_I32, channel, 4), false);
    }
}

/* A channel's bits are the same whichever of these it is called. */
static void take_channels(Ptx *p)
{
    ptx_require(p, "v4");
    ptx_require(p, "u32 s32 f32");
}

static IrInst *level_of_gradients(Ptx *p, IrInst *object, Geometry geometry)
{
    IrInst *dx[AXES], *dy[AXES];
    if (!strcmp(geometry.name, "cube"))
        ptx_fail(p, "gradients on a cube are not supported");
    read_axes(p, ptx_operand(p, 2), 0, geometry.axes, IR_F32, dx);
    read_axes(p, ptx_operand(p, 3), 0, geometry.axes, IR_F32, dy);
    return PTX_CALL(p, "__ptx_tex_level_for", object, dx[0], dx[1], dx[2], dy[0], dy[1], dy[2]);
}

static void translate_fetch(Ptx *p)
{
    enum { BASE, LEVEL, GRADIENTS };
    Geometry geometry = take_geometry(p, "2d 1d 3d a1d a2d cube acube");
    int choice_of_level = ptx_choose(p, "base level grad");
    take_channels(p);
    IrType type = ptx_require(p, "s32 f32") ? IR_F32 : IR_I32;
    Location where = read_location(p, 1, geometry, type);
    IrInst *texel = new_texel(p);
    if (type == IR_I32) {
        if (choice_of_level > BASE || !strcmp(geometry.name, "cube"))
            ptx_fail(p, "this form needs coordinates that are .f32");
        PTX_CALL(p, arena_printf(p->e->arena, "__ptx_tex_whole_%s", geometry.name), texel, where.object, where.at[0],
                 where.at[1], where.at[2], where.layer);
    } else {
        IrInst *level = emit_const(p->e, IR_F32, 0);
        if (choice_of_level > BASE)
            level = choice_of_level == LEVEL ? ptx_read(p, 2, IR_F32) : level_of_gradients(p, where.object, geometry);
        PTX_CALL(p, arena_printf(p->e->arena, "__ptx_tex_%s", geometry.name), texel, where.object, where.at[0],
                 where.at[1], where.at[2], where.layer, ptx_word(p, choice_of_level > BASE), level);
    }
    write_texel(p, texel);
}

static void translate_gather(Ptx *p)
{
    IrInst *channel = ptx_word(p, ptx_require(p, "r g b a")), *texel = new_texel(p);
    Location where = read_location(p, 1, take_geometry(p, "2d"), IR_F32);
    take_channels(p);
    ptx_require(p, "f32");
    PTX_CALL(p, "__ptx_tld4", texel, where.object, where.at[0], where.at[1], channel);
    write_texel(p, texel);
}

/* The third size counts the layers, if there are any. */
static void translate_query(Ptx *p)
{
    unsigned axis = ptx_require(p, "width height depth array_size");
    ptx_require(p, "b32");
    ptx_write(p, PTX_CALL(p, "__ptx_txq", read_object(p, 1, 1), ptx_word(p, MIN(axis, AXES - 1))));
}

/* Surfaces. */

static void access_texel(Ptx *p, PtxData data, Place texel, bool is_load)
{
    const PtxOperand *elements = ptx_elements(p, !is_load, data.count);
    for (uint32_t i = 0; i < data.count; i++) {
        Place place = place_offset(p->e, texel, (int64_t)i * ir_type_bytes(data.type.ir));
        if (is_load)
            ptx_write_operand(p, &elements[i], ir_load(&p->e->b, data.type.ir, place.address, place.align), false);
        else
            ir_store(&p->e->b, place.address, ptx_read_operand(p, &elements[i], data.type.ir), place.align);
    }
}

/* The library gives null where a store is to be dropped and a load gives zeros. */
static void translate_surface(Ptx *p)
{
    Emitter *e = p->e;
    bool is_load = ptx_is(p, "suld");
    ptx_require(p, "b");
    ptx_has(p, "ca cg cs cv wb wt");
    Geometry geometry = take_geometry(p, "2d 1d 3d a1d a2d");
    IrInst *mode = ptx_word(p, ptx_require(p, "zero clamp trap"));
    PtxData data = ptx_data(p);
    uint32_t size = data.count * ir_type_bytes(data.type.ir);
    if (data.type.kind != PTX_INTEGER || size > 16)
        ptx_fail(p, "this type is not supported");
    Location where = read_location(p, is_load, geometry, IR_I32);
    IrInst *address = PTX_CALL(p, "__ptx_suld_address", where.object, where.at[0], where.at[1],
                               geometry.is_layered ? where.layer : where.at[2], ptx_word(p, size), mode);

    IrBlock *inside = new_block(e), *outside = new_block(e), *done = new_block(e);
    emit_branch(e, emit_is_nonzero(e, address), inside, outside);
    start_block(e, inside);
    access_texel(p, data, (Place){address, size, NULL}, is_load);
    ir_jump(&e->b, done);
    start_block(e, outside);
    for (uint32_t i = 0; is_load && i < data.count; i++)
        ptx_write_operand(p, &ptx_elements(p, 0, data.count)[i], emit_const(e, data.type.ir, 0), false);
    enter_block(e, done);
}

bool ptx_texture(Ptx *p)
{
    static const PtxInstruction instructions[] = {{"tex", translate_fetch},
                                                  {"tld4", translate_gather},
                                                  {"txq suq", translate_query},
                                                  {"suld sust", translate_surface}};
    return ptx_dispatch(p, instructions, COUNT_OF(instructions));
}

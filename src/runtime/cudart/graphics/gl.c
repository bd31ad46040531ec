/* gl.c - OpenGL's side of a shared resource. Its numbers are written here, so that building needs none of its headers.
 */
#include "runtime/cudart/graphics/gl.h"

#include "runtime/cudart/arrays.h"

#include <dlfcn.h>
#include <stddef.h>

enum {
    GL_MAJOR_VERSION = 0x821b,
    GL_MINOR_VERSION = 0x821c,
    GL_BUFFER_SIZE = 0x8764,
    GL_BUFFER_MAPPED = 0x88bc,
    GL_BUFFER_ACCESS_FLAGS = 0x911f,
    GL_MAP_PERSISTENT_BIT = 0x40,
    GL_TEXTURE_2D = 0x0de1,
    GL_TEXTURE_3D = 0x806f,
    GL_TEXTURE_RECTANGLE = 0x84f5,
    GL_TEXTURE_CUBE_MAP = 0x8513,
    GL_TEXTURE_2D_ARRAY = 0x8c1a,
    GL_RENDERBUFFER = 0x8d41,
    GL_TEXTURE_WIDTH = 0x1000,
    GL_TEXTURE_HEIGHT = 0x1001,
    GL_TEXTURE_INTERNAL_FORMAT = 0x1003,
    GL_TEXTURE_DEPTH = 0x8071,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_NEAREST = 0x2600,
    GL_RENDERBUFFER_SAMPLES = 0x8cab,
    GL_RENDERBUFFER_WIDTH = 0x8d42,
    GL_RENDERBUFFER_HEIGHT = 0x8d43,
    GL_RENDERBUFFER_INTERNAL_FORMAT = 0x8d44,
    GL_BYTE = 0x1400,
    GL_UNSIGNED_BYTE,
    GL_SHORT,
    GL_UNSIGNED_SHORT,
    GL_INT,
    GL_UNSIGNED_INT,
    GL_FLOAT,
    GL_HALF_FLOAT = 0x140b
};

static struct {
#define GL_CALL(result, name, parameters) result(*name) parameters; /* NOLINT(bugprone-macro-parentheses) */
#include "runtime/cudart/graphics/gl_calls.def"
#undef GL_CALL
    bool is_complete;
} gl;

static bool find_call(void *library, const char *name, void *pointer)
{
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(pointer, (const void *)&address, sizeof address);
    return address != NULL;
}

/* This library passes each call to the current context, be that of GLX or of EGL. */
static void open_library(void)
{
    void *library = dlopen("libGL.so.1", RTLD_LAZY);
    gl.is_complete = true;
#define GL_CALL(result, name, parameters) gl.is_complete &= find_call(library, "gl" #name, (void *)&gl.name);
#include "runtime/cudart/graphics/gl_calls.def"
#undef GL_CALL
}

/* Without a context, OpenGL's calls do nothing, so this gives 0. */
static int state(unsigned which)
{
    int value = 0;
    gl.GetIntegerv(which, &value);
    return value;
}

cudaError_t gl_enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_library);
    bool will_do = gl.is_complete && 10 * state(GL_MAJOR_VERSION) + state(GL_MINOR_VERSION) >= 45;
    return will_do ? cudaSuccess : cudaErrorInvalidGraphicsContext;
}

/* The formats that CUDA shares: each layout of channels, with each kind of channel. */
enum { CHANNEL_KINDS = 11, FIRST_INTEGER_KIND = 5 };

static const struct {
    int bits;
    enum cudaChannelFormatKind kind;
    unsigned pixel_type;
} channels[CHANNEL_KINDS] = {{8, cudaChannelFormatKindUnsigned, GL_UNSIGNED_BYTE},
                             {8, cudaChannelFormatKindUnsigned, GL_UNSIGNED_BYTE},
                             {16, cudaChannelFormatKindUnsigned, GL_UNSIGNED_SHORT},
                             {16, cudaChannelFormatKindFloat, GL_HALF_FLOAT},
                             {32, cudaChannelFormatKindFloat, GL_FLOAT},
                             {8, cudaChannelFormatKindUnsigned, GL_UNSIGNED_BYTE},
                             {16, cudaChannelFormatKindUnsigned, GL_UNSIGNED_SHORT},
                             {32, cudaChannelFormatKindUnsigned, GL_UNSIGNED_INT},
                             {8, cudaChannelFormatKindSigned, GL_BYTE},
                             {16, cudaChannelFormatKindSigned, GL_SHORT},
                             {32, cudaChannelFormatKindSigned, GL_INT}};

/* The internal formats are in the order: no size, 8, 16, 16F, 32F, 8UI, 16UI, 32UI, 8I, 16I, 32I. */
static const struct {
    int channel_count;
    unsigned pixel_format, integer_pixel_format;
    int internal_formats[CHANNEL_KINDS];
} layouts[] = {
    /* red */
    {1, 0x1903, 0x8d94, {0x1903, 0x8229, 0x822a, 0x822d, 0x822e, 0x8232, 0x8234, 0x8236, 0x8231, 0x8233, 0x8235}},
    /* red and green */
    {2, 0x8227, 0x8228, {0x8227, 0x822b, 0x822c, 0x822f, 0x8230, 0x8238, 0x823a, 0x823c, 0x8237, 0x8239, 0x823b}},
    /* RGBA */
    {4, 0x1908, 0x8d99, {0x1908, 0x8058, 0x805b, 0x881a, 0x8814, 0x8d7c, 0x8d76, 0x8d70, 0x8d8e, 0x8d88, 0x8d82}},
    /* alpha */
    {1, 0x1906, 0x8d97, {0x1906, 0x803c, 0x803e, 0x881c, 0x8816, 0x8d7e, 0x8d78, 0x8d72, 0x8d90, 0x8d8a, 0x8d84}},
    /* luminance */
    {1, 0x1909, 0x8d9c, {0x1909, 0x8040, 0x8042, 0x881e, 0x8818, 0x8d80, 0x8d7a, 0x8d74, 0x8d92, 0x8d8c, 0x8d86}},
    /* luminance and alpha */
    {2, 0x190a, 0x8d9d, {0x190a, 0x8045, 0x8048, 0x881f, 0x8819, 0x8d81, 0x8d7b, 0x8d75, 0x8d93, 0x8d8d, 0x8d87}},
    /* intensity, which travels as red */
    {1, 0x1903, 0x8d94, {0x8049, 0x804b, 0x804d, 0x881d, 0x8817, 0x8d7f, 0x8d79, 0x8d73, 0x8d91, 0x8d8b, 0x8d85}}};

static cudaError_t read_format(int internal_format, GlShape *shape)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        for (int kind = 0; kind < CHANNEL_KINDS; kind++) {
            if (layouts[i].internal_formats[kind] != internal_format)
                continue;
            shape->format = format_with_channels(layouts[i].channel_count, channels[kind].bits, channels[kind].kind);
            shape->internal_format = (unsigned)internal_format;
            shape->pixel_format = kind < FIRST_INTEGER_KIND ? layouts[i].pixel_format : layouts[i].integer_pixel_format;
            shape->pixel_type = channels[kind].pixel_type;
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidValue;
}

static int64_t of_buffer(unsigned name, unsigned which)
{
    int64_t value = 0;
    gl.GetNamedBufferParameteri64v(name, which, &value);
    return value;
}

static int of_renderbuffer(unsigned name, unsigned which)
{
    int value = 0;
    gl.GetNamedRenderbufferParameteriv(name, which, &value);
    return value;
}

static int of_level(unsigned name, unsigned level, unsigned which)
{
    int value = 0;
    gl.GetTextureLevelParameteriv(name, (int)level, which, &value);
    return value;
}

static cudaError_t describe_buffer(unsigned name, GlShape *shape)
{
    if (!gl.IsBuffer(name))
        return cudaErrorInvalidValue;
    if (of_buffer(name, GL_BUFFER_MAPPED) && !(of_buffer(name, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT))
        return cudaErrorAlreadyMapped;
    shape->extent.width = (size_t)of_buffer(name, GL_BUFFER_SIZE);
    return shape->extent.width ? cudaSuccess : cudaErrorInvalidValue;
}

static cudaError_t describe_renderbuffer(unsigned name, GlShape *shape)
{
    if (!gl.IsRenderbuffer(name) || of_renderbuffer(name, GL_RENDERBUFFER_SAMPLES))
        return cudaErrorInvalidValue;
    shape->extent.width = (size_t)of_renderbuffer(name, GL_RENDERBUFFER_WIDTH);
    shape->extent.height = (size_t)of_renderbuffer(name, GL_RENDERBUFFER_HEIGHT);
    return read_format(of_renderbuffer(name, GL_RENDERBUFFER_INTERNAL_FORMAT), shape);
}

/* OpenGL lets each level be of any size and format. Only those that continue the mipmap count. */
static bool has_level(GlObject texture, struct cudaExtent base, unsigned level)
{
    size_t depth = texture.target == GL_TEXTURE_3D ? base.depth : 0;
    return texture.target != GL_TEXTURE_RECTANGLE && level < bit_length(base.width | base.height | depth) &&
           (size_t)of_level(texture.name, level, GL_TEXTURE_WIDTH) == MAX(base.width >> level, 1) &&
           (size_t)of_level(texture.name, level, GL_TEXTURE_HEIGHT) == MAX(base.height >> level, 1) &&
           (size_t)of_level(texture.name, level, GL_TEXTURE_DEPTH) ==
               (texture.target == GL_TEXTURE_2D_ARRAY ? base.depth : MAX(depth >> level, 1)) &&
           of_level(texture.name, level, GL_TEXTURE_INTERNAL_FORMAT) ==
               of_level(texture.name, 0, GL_TEXTURE_INTERNAL_FORMAT);
}

/* Binding is the one way to ask that works in every profile. A wrong target leaves an error in the context. */
static bool is_of_its_target(GlObject texture)
{
    static const unsigned bindings[][2] = {{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
                                           {GL_TEXTURE_3D, 0x806a},
                                           {GL_TEXTURE_RECTANGLE, 0x84f6},
                                           {GL_TEXTURE_CUBE_MAP, 0x8514},
                                           {GL_TEXTURE_2D_ARRAY, 0x8c1d}};
    size_t i = 0;
    while (i < COUNT_OF(bindings) && bindings[i][0] != texture.target)
        i++;
    if (i == COUNT_OF(bindings) || !gl.IsTexture(texture.name))
        return false;
    unsigned programs = (unsigned)state(bindings[i][1]);
    gl.BindTexture(texture.target, texture.name);
    bool is_bound = (unsigned)state(bindings[i][1]) == texture.name;
    gl.BindTexture(texture.target, programs);
    return is_bound;
}

static cudaError_t describe_texture(GlObject texture, GlShape *shape)
{
    unsigned target = texture.target;
    if (!is_of_its_target(texture))
        return cudaErrorInvalidValue;
    shape->extent.width = (size_t)of_level(texture.name, 0, GL_TEXTURE_WIDTH);
    shape->extent.height = (size_t)of_level(texture.name, 0, GL_TEXTURE_HEIGHT);
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        shape->extent.depth = (size_t)of_level(texture.name, 0, GL_TEXTURE_DEPTH);
    if (target == GL_TEXTURE_2D_ARRAY)
        shape->array_flags = cudaArrayLayered;
    if (target == GL_TEXTURE_CUBE_MAP) {
        shape->extent.depth = 6;
        shape->array_flags = cudaArrayCubemap;
    }
    while (has_level(texture, shape->extent, shape->level_count))
        shape->level_count++;
    return read_format(of_level(texture.name, 0, GL_TEXTURE_INTERNAL_FORMAT), shape);
}

cudaError_t gl_describe(GlObject object, GlShape *shape)
{
    *shape = (GlShape){.level_count = 1};
    switch (object.target) {
    case TARGET_BUFFER: return describe_buffer(object.name, shape);
    case GL_RENDERBUFFER: return describe_renderbuffer(object.name, shape);
    default: return describe_texture(object, shape);
    }
}

/* What says where pixels lie in memory: for reading images (packing), and then for writing them. The settings are
 * the alignment, the swapping of bytes, the length of a row, the height of an image, and the rows, pixels and images to
 * skip. */
enum { PIXEL_SETTINGS = 7 };
static const struct {
    unsigned buffer_target, buffer_binding, settings[PIXEL_SETTINGS];
} pixel_states[] = {{0x88eb, 0x88ed, {0x0d05, 0x0d00, 0x0d02, 0x806c, 0x0d03, 0x0d04, 0x806b}},
                    {0x88ec, 0x88ef, {0x0cf5, 0x0cf0, 0x0cf2, 0x806e, 0x0cf3, 0x0cf4, 0x806d}}};

typedef struct {
    int buffer, settings[PIXEL_SETTINGS];
} PixelState;

static PixelState exchange_pixel_state(bool is_writing, PixelState wanted)
{
    PixelState old = {.buffer = state(pixel_states[is_writing].buffer_binding)};
    gl.BindBuffer(pixel_states[is_writing].buffer_target, (unsigned)wanted.buffer);
    for (int i = 0; i < PIXEL_SETTINGS; i++) {
        old.settings[i] = state(pixel_states[is_writing].settings[i]);
        gl.PixelStorei(pixel_states[is_writing].settings[i], wanted.settings[i]);
    }
    return old;
}

static void move_texture(unsigned name, const GlShape *shape, GlContents contents, bool is_writing)
{
    int level = (int)contents.level, width = (int)contents.extent.width, height = (int)contents.extent.height;
    PixelState programs = exchange_pixel_state(is_writing, (PixelState){.settings = {1}});
    if (!is_writing)
        gl.GetTextureImage(name, level, shape->pixel_format, shape->pixel_type, (int)contents.size, contents.bytes);
    else if (contents.extent.depth)
        gl.TextureSubImage3D(name, level, 0, 0, 0, width, height, (int)contents.extent.depth, shape->pixel_format,
                             shape->pixel_type, contents.bytes);
    else
        gl.TextureSubImage2D(name, level, 0, 0, width, height, shape->pixel_format, shape->pixel_type, contents.bytes);
    exchange_pixel_state(is_writing, programs);
}

/* Only the older call can make a texture whose format names no size. Copying needs one that could be sampled. */
static unsigned create_texture_like(const GlShape *shape)
{
    unsigned texture = 0, programs_texture = (unsigned)state(GL_TEXTURE_BINDING_2D);
    PixelState programs = exchange_pixel_state(true, (PixelState){.settings = {1}});
    gl.CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, (int)shape->internal_format, (int)shape->extent.width, (int)shape->extent.height, 0,
                  shape->pixel_format, shape->pixel_type, NULL);
    gl.BindTexture(GL_TEXTURE_2D, programs_texture);
    exchange_pixel_state(true, programs);
    return texture;
}

/* The host can reach a renderbuffer only through a texture. */
static void move_renderbuffer(unsigned name, const GlShape *shape, GlContents contents, bool is_writing)
{
    int width = (int)contents.extent.width, height = (int)contents.extent.height;
    unsigned texture = create_texture_like(shape);
    if (!is_writing)
        gl.CopyImageSubData(name, GL_RENDERBUFFER, 0, 0, 0, 0, texture, GL_TEXTURE_2D, 0, 0, 0, 0, width, height, 1);
    move_texture(texture, shape, contents, is_writing);
    if (is_writing)
        gl.CopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, name, GL_RENDERBUFFER, 0, 0, 0, 0, width, height, 1);
    gl.DeleteTextures(1, &texture);
}

/* A buffer may have been made so that only another buffer can be copied to it. */
static void write_buffer(unsigned name, GlContents contents)
{
    unsigned stage = 0;
    gl.CreateBuffers(1, &stage);
    gl.NamedBufferStorage(stage, (ptrdiff_t)contents.size, contents.bytes, 0);
    gl.CopyNamedBufferSubData(stage, name, 0, 0, (ptrdiff_t)contents.size);
    gl.DeleteBuffers(1, &stage);
}

void gl_move(GlObject object, const GlShape *shape, GlContents contents, bool is_writing)
{
    if (object.target == GL_RENDERBUFFER)
        move_renderbuffer(object.name, shape, contents, is_writing);
    else if (object.target != TARGET_BUFFER)
        move_texture(object.name, shape, contents, is_writing);
    else if (is_writing)
        write_buffer(object.name, contents);
    else
        gl.GetNamedBufferSubData(object.name, 0, (ptrdiff_t)contents.size, contents.bytes);
}

/* gl.h - reading and writing OpenGL's buffers and images, in the calling thread's context.
 *
 * The library is opened when first needed. These calls leave the context's state, and its pending errors, as they were.
 */
#ifndef BARRACUDA_CUDART_GL_H
#define BARRACUDA_CUDART_GL_H
#include "runtime/cudart/context.h"

/* The target of a buffer, which unlike an image has none of its own. */
enum { TARGET_BUFFER = 0 };

typedef struct {
    unsigned name, target;
} GlObject;

/* A buffer has only a width, in bytes. */
typedef struct {
    struct cudaExtent extent;
    struct cudaChannelFormatDesc format;
    unsigned level_count, array_flags;
    unsigned internal_format, pixel_format, pixel_type; /* in OpenGL's terms */
} GlShape;

/* One level of an image, or a whole buffer, with no gaps. */
typedef struct {
    unsigned level;
    struct cudaExtent extent;
    void *bytes;
    size_t size;
} GlContents;

/* Whether the thread has a context that will do. All the rest need one. */
cudaError_t gl_enter(void);
cudaError_t gl_describe(GlObject object, GlShape *shape);
/* Reads the contents from the object, or writes them to it. An image's must be under 2 GiB. */
void gl_move(GlObject object, const GlShape *shape, GlContents contents, bool is_writing);
#endif

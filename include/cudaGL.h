/* cudaGL.h - sharing OpenGL's buffers and images, through the driver API. */
#ifndef CUDAGL_H
#define CUDAGL_H
#include "cuda.h"

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif
#endif

/* cuda_gl_interop.h - sharing OpenGL's buffers and images, through the runtime API. */
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__
#include "cuda_runtime_api.h"

/* Programs count on this, but kernels alone must compile without it. */
#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif
#endif

#include "front/pp/refused.h"

const RefusedLibrary refused_libraries[] = {
    {"thrust/", "Thrust", ""},
    {"cuda/", "this part of libcu++", ""},
    {"cub/", "this part of CUB", ""},
    {"cublasXt.h", "cuBLASXt", ""},
    {"cublas.h", "the legacy cuBLAS interface", "cublas.h"},
    {"cudnn", "cuDNN", "cudnn.h"},
    {"cufft", "cuFFT", ""},
    {"curand.h", "cuRAND's host library", "curand.h"},
    {"cusolver", "cuSOLVER", "cusolverDn.h cusolverSp.h"},
    {"cusparse", "cuSPARSE", "cusparse.h cusparse_v2.h"},
    {"cutensor", "cuTENSOR", ""},
    {"cupti", "CUPTI", ""},
    {"nccl.h", "NCCL", "nccl.h"},
    {"npp", "NPP", ""},
    {"nvjpeg", "nvJPEG", ""},
    {"nvml.h", "NVML", "nvml.h"},
    {"nvrtc.h", "NVRTC", "nvrtc.h"},
    {"cuda_gl_interop.h", "graphics interoperation", "cuda_gl_interop.h"},
    {"cuda_egl_interop.h", "graphics interoperation", "cuda_egl_interop.h"},
    {"cudaGL.h", "graphics interoperation", "cudaGL.h"},
    {"cudaEGL.h", "graphics interoperation", "cudaEGL.h"},
    {"cuda_awbarrier", "split barriers", ""},
    {"cuda_device_runtime_api.h", "dynamic parallelism", ""},
    {NULL, NULL, NULL},
};

bool refused_explain(Diags *diags, SourceLoc loc, const char *header)
{
    const RefusedLibrary *library = refused_libraries;
    while (library->prefix && strncmp(header, library->prefix, strlen(library->prefix)) != 0)
        library++;
    if (library->prefix)
        diag_note(diags, loc, "barracuda does not provide %s, which <%s> belongs to", library->name, header);
    return library->prefix != NULL;
}

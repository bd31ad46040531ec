#include "host/refused.h"
#include "front/pp/library.h"

/* The first row that starts a header's name counts. */
static const char *const libraries[][2] = {
    {"thrust/", "Thrust"},
    {"cuda/", "this part of libcu++"},
    {"cub/", "this part of CUB"},
    {"cublasXt.h", "cuBLASXt"},
    {"cublas.h", "the legacy cuBLAS interface"},
    {"cudnn", "cuDNN"},
    {"cufft", "cuFFT"},
    {"curand.h", "cuRAND's host library"},
    {"cusolver", "cuSOLVER"},
    {"cusparse", "cuSPARSE"},
    {"cutensor", "cuTENSOR"},
    {"cupti", "CUPTI"},
    {"nccl.h", "NCCL"},
    {"npp", "NPP"},
    {"nvjpeg", "nvJPEG"},
    {"nvml.h", "NVML"},
    {"nvrtc.h", "NVRTC"},
    {"cuda_gl_interop.h", "graphics interoperation"},
    {"cuda_egl_interop.h", "graphics interoperation"},
    {"cudaGL.h", "graphics interoperation"},
    {"cudaEGL.h", "graphics interoperation"},
    {"cuda_awbarrier", "split barriers"},
    {"cuda_device_runtime_api.h", "dynamic parallelism"},
};

static bool explain(Driver *driver, SourceLoc loc, const char *header)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (!strncmp(header, libraries[i][0], strlen(libraries[i][0]))) {
            diag_note(driver->diags, loc, "barracuda does not provide %s, which <%s> belongs to", libraries[i][1],
                      header);
            return true;
        }
    }
    return false;
}

/* NULL unless the line includes a header. */
static const char *included_by(Arena *arena, const char *line)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return NULL;
    line += strcspn(line, "<\"\n");
    return *line && *line != '\n' ? arena_text(arena, line + 1, strcspn(line + 1, ">\"\n")) : NULL;
}

void refused_explain_sources(Driver *driver)
{
    const Sources *sources = driver->diags->sources;
    for (uint32_t i = 0; i < sources->files.count; i++) {
        const SourceFile *file = sources->files.items[i];
        for (size_t at = 0; !file->is_library && at < file->size; at += strcspn(file->text + at, "\n") + 1) {
            const char *header = included_by(driver->arena, file->text + at);
            if (header && !library_find_header(&device_library, header) &&
                explain(driver, file->start + (SourceLoc)at, header))
                return;
        }
    }
}

void refused_explain_rule(Driver *driver, const char *rule)
{
    while ((rule = strchr(rule, ' '))) {
        rule++;
        if (explain(driver, 0, arena_text(driver->arena, rule, strcspn(rule, " \n"))))
            return;
    }
}

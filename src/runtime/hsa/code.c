/* code.c - loading code objects through ROCr. */
#include "runtime/hsa/gpu.h"

#include <stdlib.h>

/* Places in the ELF header, and what the first holds for a code object of version 5. */
enum { ELF_ABI_VERSION_OFFSET = 8, ELF_FLAGS_OFFSET = 48, ABI_VERSION_OF_5 = 3 };

typedef struct {
    HsaHandle agent, reader, executable;
    uint8_t file[]; /* ROCr's reader keeps pointing into it */
} Image;

void hsa_unload(Backend *backend, void *handle)
{
    const HsaApi *api = &((Hsa *)backend)->api;
    Image *image = handle;
    if (image->executable.handle)
        api->executable_destroy(image->executable);
    if (image->reader.handle)
        api->code_object_reader_destroy(image->reader);
    free(image);
}

static BarracudaStatus fill_image(const Gpu *gpu, Image *image, size_t size)
{
    const HsaApi *api = &gpu->hsa->api;
    BarracudaStatus status = ROCR_CALL(api, code_object_reader_create_from_memory, image->file, size, &image->reader);
    if (!status)
        status = ROCR_CALL(api, executable_create_alt, gpu->profile, ROCR_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                           &image->executable);
    if (!status)
        status =
            ROCR_CALL(api, executable_load_agent_code_object, image->executable, gpu->agent, image->reader, NULL, NULL);
    return status ? status : ROCR_CALL(api, executable_freeze, image->executable, NULL);
}

/* ROCr up to 6.3 refuses generic processors, and version 6, which adds nothing but those. So it is told that the code
 * is of version 5 and for this very GPU. */
BarracudaStatus hsa_load(Backend *backend, unsigned device, const Hsaco *object, void **handle)
{
    const Gpu *gpu = &((Hsa *)backend)->gpus[device];
    BarracudaStatus status = backend_check_processor(object, gpu->processor);
    if (status)
        return status;
    Image *image = calloc(1, sizeof *image + object->file_size);
    if (!image)
        return FAIL_NO_MEMORY();
    image->agent = gpu->agent;
    memcpy(image->file, object->file, object->file_size);
    image->file[ELF_ABI_VERSION_OFFSET] = ABI_VERSION_OF_5;
    memcpy(image->file + ELF_FLAGS_OFFSET, &gpu->processor->elf_flags, sizeof gpu->processor->elf_flags);
    status = fill_image(gpu, image, object->file_size);
    if (status)
        hsa_unload(backend, image);
    else
        *handle = image;
    return status;
}

BarracudaStatus hsa_locate(Backend *backend, void *handle, const HsacoDefinition *definition, uint64_t *address)
{
    const HsaApi *api = &((Hsa *)backend)->api;
    const Image *image = handle;
    HsaHandle symbol;
    uint32_t attribute = hsaco_is_descriptor(definition) ? ROCR_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT
                                                         : ROCR_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS;
    BarracudaStatus status =
        ROCR_CALL(api, executable_get_symbol_by_name, image->executable, definition->name, &image->agent, &symbol);
    return status ? status : ROCR_CALL(api, executable_symbol_get_info, symbol, attribute, address);
}

/* Readers, executables and symbols. */
#include "tests/unit/runtime/hsa_double/double.h"

#include "target/hsaco/bundle.h"

typedef struct {
    const void *bytes;
    size_t size;
    unsigned users;
} Reader;

typedef struct {
    uint64_t address;
    bool is_kernel;
} Symbol;

typedef struct {
    Reader *reader;
    Hsaco object;
    Span *image;
    Symbol *symbols; /* one for each definition */
    bool is_frozen;
} Executable;

hsa_status_t hsa_code_object_reader_create_from_memory(const void *code_object, size_t size,
                                                       hsa_code_object_reader_t *code_object_reader)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    Reader *reader = object_create(sizeof *reader);
    *reader = (Reader){code_object, size, 0};
    code_object_reader->handle = (uintptr_t)reader;
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t code_object_reader)
{
    Reader *reader = object_of(code_object_reader.handle);
    enter();
    REQUIRE(reader->users == 0);
    object_destroy(reader);
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t profile,
                                       hsa_default_float_rounding_mode_t default_float_rounding_mode,
                                       const char *options, hsa_executable_t *executable)
{
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(profile == HSA_PROFILE_BASE && default_float_rounding_mode == HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT &&
            !options);
    executable->handle = (uintptr_t)object_create(sizeof(Executable));
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t executable, hsa_agent_t agent,
                                                   hsa_code_object_reader_t code_object_reader, const char *options,
                                                   hsa_loaded_code_object_t *loaded_code_object)
{
    Executable *self = object_of(executable.handle);
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(agent.handle == AGENT_GPU && !self->reader && !self->is_frozen && !options && !loaded_code_object);
    self->reader = object_of(code_object_reader.handle);
    self->reader->users++;
    /* ROCr may crash on a file that is not valid. */
    REQUIRE(!hsaco_read(&self->object, self->reader->bytes, self->reader->size));
    REQUIRE(runs_on(self->object.processor, processor_named(gpu_name())));
    self->symbols = object_create((self->object.definition_count + 1) * sizeof(Symbol));
    self->image = span_create(SPAN_IMAGE, NULL, self->object.image_size);
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_executable_freeze(hsa_executable_t executable, const char *options)
{
    Executable *self = object_of(executable.handle);
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(self->image && !self->is_frozen && !options);
    char *base = self->image->base;
    expose_device_memory();
    hsaco_load_image(&self->object, (uint8_t *)base, (uintptr_t)base);
    for (uint32_t i = 0; i < self->object.segment_count; i++) {
        const HsacoSegment *segment = &self->object.segments[i];
        unsigned access = SIM_READ | (segment->is_executable ? SIM_EXECUTE : SIM_WRITE);
        REQUIRE(sim_map(state.sim, base + segment->address, segment->size, access));
    }
    hide_device_memory();
    self->is_frozen = true;
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_executable_destroy(hsa_executable_t executable)
{
    Executable *self = object_of(executable.handle);
    for (uint32_t i = 0; self->is_frozen && i < self->object.segment_count; i++)
        sim_unmap(state.sim, self->image->base + self->object.segments[i].address);
    enter();
    if (self->reader) {
        REQUIRE(!memcmp(self->reader->bytes, self->object.file, self->reader->size));
        self->reader->users--;
        span_destroy(self->image);
        object_destroy(self->symbols);
        hsaco_free(&self->object);
    }
    object_destroy(self);
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t executable, const char *symbol_name,
                                               const hsa_agent_t *agent, hsa_executable_symbol_t *symbol)
{
    Executable *self = object_of(executable.handle);
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(self->is_frozen && agent && agent->handle == AGENT_GPU);
    const HsacoDefinition *definition = hsaco_find_object(&self->object, symbol_name);
    if (!definition)
        return leave(HSA_STATUS_ERROR_INVALID_SYMBOL_NAME);
    Symbol *found = &self->symbols[definition - self->object.definitions];
    *found = (Symbol){(uintptr_t)self->image->base + definition->address, hsaco_is_descriptor(definition)};
    symbol->handle = (uintptr_t)found;
    return leave(HSA_STATUS_SUCCESS);
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t executable_symbol,
                                            hsa_executable_symbol_info_t attribute, void *value)
{
    const Symbol *symbol = object_of(executable_symbol.handle);
    if (!enter_fallible())
        return HSA_STATUS_ERROR;
    REQUIRE(attribute == (symbol->is_kernel ? HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT
                                            : HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS));
    *(uint64_t *)value = symbol->address;
    return leave(HSA_STATUS_SUCCESS);
}

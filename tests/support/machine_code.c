#include "tests/support/machine_code.h"
#include "back/emit/pass.h"
#include "driver/generate.h"
#include "target/hsaco/read.h"
#include "target/isa/codec.h"
enum { SPARE_STACK_BYTES = 1024 };

static Diags diags;
static Driver driver;

Options *code_options(void)
{
    return &driver.options;
}

EmitModule *code_begin(Arena *arena, const char *processor)
{
    static const HsacoArgument pointer = {0, 8, ARGUMENT_GLOBAL_BUFFER};
    EmitModule *module = ARENA_NEW(arena, EmitModule);
    *module = (EmitModule){.arena = arena, .object.processor = processor_named(processor)};
    diags = (Diags){0};
    driver = (Driver){.arena = arena, .diags = &diags, .options.verify = true};
    VEC_PUSH(arena, &module->functions, ((EmitFunction){.name = "kernel", .is_kernel = true}));
    HsacoKernelInput kernel = {.arguments = &pointer,
                               .argument_count = 1,
                               .vgprs = 64,
                               .sgprs = SGPR_COUNT,
                               .max_block_threads = WAVE_LANES,
                               .user_sgprs = 15,
                               .workgroup_ids = 1,
                               .workitem_dimensions = 1};
    VEC_PUSH(arena, &module->object.kernels, kernel);
    return module;
}

void code_begin_function(EmitModule *module, const char *name)
{
    VEC_PUSH(module->arena, &module->functions, (EmitFunction){.name = name});
}

EmitInst *code_add_pseudo(EmitModule *module, EmitKind kind)
{
    EmitCode *code = &VEC_LAST(&module->functions).code;
    VEC_PUSH(module->arena, code, (EmitInst){.kind = (uint8_t)kind});
    return &VEC_LAST(code);
}

EmitInst *code_add(EmitModule *module, IsaOp op, const Operand operands[6])
{
    const IsaInfo *info = isa_info(op);
    EmitInst *added = code_add_pseudo(module, EMIT_INST);
    IsaInst *inst = &added->isa;
    inst->op = (uint16_t)op;
    for (unsigned i = 0; i < info->dst_count + info->src_count; i++) {
        bool is_result = i < info->dst_count;
        Operand *operand = is_result ? &inst->dst[i] : &inst->src[i - info->dst_count];
        IsaType type = is_result ? info->dst[i] : info->src[i - info->dst_count];
        *operand = operands[i];
        if (operand->kind != OPERAND_NONE && (type != ISA_ADDRESS || info->format == FORMAT_FLAT))
            operand->width = isa_type(type)->width[module->object.processor->generation];
    }
    if (isa_has(op, ISA_TIED))
        inst->src[info->src_count - 1] = inst->dst[0];
    return added;
}

static void use_label(EmitModule *module, EmitInst *inst, uint32_t label)
{
    EmitFunction *function = &VEC_LAST(&module->functions);
    inst->label = label;
    function->label_count = MAX(function->label_count, label + 1);
}

void code_add_label(EmitModule *module, uint32_t label)
{
    use_label(module, code_add_pseudo(module, EMIT_LABEL), label);
}

void code_add_branch(EmitModule *module, IsaOp op, uint32_t label)
{
    use_label(module, code_add(module, op, (Operand[6]){{0}}), label);
}

void code_encode(EmitModule *module)
{
    generate_bytes(&driver, module);
}

const char *code_finish(EmitModule *module)
{
    code_encode(module);
    Buffer line = {.arena = module->arena};
    const EmitCode *code = &module->functions.items[0].code;
    for (uint32_t i = 0; i < code->count; i += emit_span(&code->items[i])) {
        char text[ISA_MAX_TEXT];
        IsaInst pair[2];
        if (code->items[i].kind == EMIT_LABEL)
            continue;
        isa_print(module->object.processor->generation, emit_gather(&code->items[i], pair), text);
        buffer_printf(&line, "%s%s", line.size ? "; " : "", text);
    }
    return buffer_text(&line);
}

bool code_run(const EmitModule *module, void *memory, size_t size)
{
    return code_launch(module, (CodeLaunch){memory, size, {(uintptr_t)memory}, WAVE_LANES, NULL});
}

bool code_launch(const EmitModule *module, CodeLaunch launch)
{
    Buffer file = hsaco_write(module->arena, &module->object);
    Hsaco object;
    if (hsaco_read(&object, file.data, file.size))
        return false;
    uint8_t *image = arena_alloc(module->arena, object.image_size + HSACO_ENTRY_ALIGNMENT);
    image += -(uintptr_t)image % HSACO_ENTRY_ALIGNMENT;
    hsaco_load_image(&object, image, (uintptr_t)image);
    const KernelDescriptor *descriptor = &object.kernels[0].descriptor;
    SimDispatch dispatch = {(uintptr_t)image + object.kernels[0].descriptor_address,
                            (uintptr_t)launch.arguments,
                            {launch.threads, 1, 1},
                            {launch.threads, 1, 1},
                            descriptor->lds_bytes,
                            descriptor->scratch_bytes + SPARE_STACK_BYTES};
    SimFault fault;
    Sim *sim = sim_create(object.processor, 1);
    if (sim && launch.monitor)
        sim_attach(sim, launch.monitor);
    bool has_run = sim && sim_map(sim, image, object.image_size, SIM_READ | SIM_WRITE | SIM_EXECUTE) &&
                   sim_map(sim, launch.arguments, sizeof launch.arguments, SIM_READ) &&
                   sim_map(sim, launch.memory, launch.size, SIM_READ | SIM_WRITE) &&
                   sim_run(sim, &dispatch, (TaskOrder){0}, &fault) == SIM_OK;
    if (sim)
        sim_destroy(sim);
    hsaco_free(&object);
    return has_run;
}

#include "tests/support/ir_text.h"
#include "middle/ir/text.h"
#include "middle/ir/verify.h"

IrModule *module_from_text(Arena *arena, const char *text)
{
    Sources sources = {.arena = arena};
    Diags diags = {.sources = &sources};
    IrModule *module = ARENA_NEW(arena, IrModule);
    module->arena = arena;
    text = arena_printf(arena, "ir %d\n%s", IR_TEXT_VERSION, text);
    if (!ir_parse(module, sources_add(&sources, "test.ir", text, (uint32_t)strlen(text)), &diags))
        internal_error("a test's IR does not parse");
    const char *fault = ir_verify_module(module, arena);
    if (fault)
        internal_error("a test's IR is invalid: %s\n%s", fault, text);
    return module;
}

const char *module_to_text(Arena *arena, const IrModule *module)
{
    Buffer text = {.arena = arena};
    ir_print_module(&text, module, NULL);
    const char *rest = strchr(buffer_text(&text), '\n');
    return rest + strspn(rest, "\n");
}

const char *func_to_text(Arena *arena, const IrFunc *fn)
{
    Buffer text = {.arena = arena};
    ir_print_func(&text, fn, NULL);
    return buffer_text(&text);
}

IrFunc *func_named(const IrModule *module, const char *name)
{
    for (uint32_t i = 0; i < module->funcs.count; i++)
        if (!strcmp(module->funcs.items[i]->name, name))
            return module->funcs.items[i];
    internal_error("a test's IR has no function '%s'", name);
}

uint32_t count_op(const IrFunc *fn, IrOp op)
{
    uint32_t count = 0;
    IR_EACH_BLOCK(block, fn)
        IR_EACH_INST(inst, block)
            count += inst->op == op;
    return count;
}

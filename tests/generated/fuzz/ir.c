/* IR text: whatever verifies must print, read back as itself, and link. */
#include "middle/ir/link.h"
#include "middle/ir/text.h"
#include "middle/ir/verify.h"
#include "tests/generated/fuzz/target.h"

static IrModule *parse(Trial *trial, const char *text)
{
    IrModule *module = ARENA_NEW(&trial->arena, IrModule);
    module->arena = &trial->arena;
    return ir_parse(module, trial_add_file(trial, "input.ir", text), &trial->diags) ? module : NULL;
}

static const char *print(Trial *trial, const IrModule *module, Sources *sources)
{
    Buffer text = {.arena = &trial->arena};
    ir_print_module(&text, module, sources);
    return buffer_text(&text);
}

static IrModule *read_back(Trial *trial, const IrModule *module, Sources *sources)
{
    const char *text = print(trial, module, sources);
    IrModule *again = parse(trial, text);
    EXPECT(again, "printed IR does not parse:\n%s%s", text, buffer_text(&trial->messages));
    const char *fault = ir_verify_module(again, &trial->arena);
    EXPECT(!fault, "printed IR does not verify: %s\n%s", fault, text);
    const char *second = print(trial, again, sources);
    EXPECT(!strcmp(text, second), "printed IR reads back as another:\n%s\n%s", text, second);
    return again;
}

bool fuzz_ir(Trial *trial)
{
    IrModule *module = parse(trial, trial->text);
    EXPECT(module || trial->diags.error_count, "IR was refused without a message");
    if (!module || ir_verify_module(module, &trial->arena))
        return false;
    IrModule *again = read_back(trial, module, trial->size % 2 ? &trial->sources : NULL);
    IrLinkInput inputs[] = {{module, "a.o", false}, {again, "b.a", trial->size % 4 != 0}};
    IrModule linked = {.arena = &trial->arena};
    if (ir_link(&linked, inputs, COUNT_OF(inputs), &trial->diags)) {
        const char *fault = ir_verify_module(&linked, &trial->arena);
        EXPECT(!fault, "linking gave invalid IR: %s", fault);
    }
    return true;
}

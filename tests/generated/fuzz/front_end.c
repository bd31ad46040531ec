/* The targets that read CUDA for the device. */
#include "front/lower/lower.h"
#include "front/parse/parse.h"
#include "front/pp/pp.h"
#include "front/sema/print.h"
#include "middle/ir/verify.h"
#include "tests/generated/fuzz/target.h"

#define HEADERS "tests/generated/fuzz/headers"

static bool is_our_header(const char *path)
{
    return !strncmp(path, HEADERS "/", sizeof HEADERS) && !strstr(path, "..");
}

static uint32_t answer(void *context, const PpQuestion *question)
{
    (void)context;
    return parse_answer(question);
}

static Preprocessed preprocess_input(Trial *trial, PpOptions options)
{
    options.may_read = is_our_header;
    options.answer = answer;
    VEC_PUSH(&trial->arena, &options.question_operators, "__has_attribute");
    VEC_PUSH(&trial->arena, &options.question_operators, "__has_builtin");
    VEC_PUSH(&trial->arena, &options.question_operators, "__has_cpp_attribute");
    VEC_PUSH(&trial->arena, &options.include_folders, HEADERS);
    VEC_PUSH(&trial->arena, &options.system_folders, HEADERS "/next");
    return preprocess(&trial->names, &trial->diags, &options, trial_add_file(trial, HEADERS "/input.cu", trial->text));
}

static void expect_same_when_read_back(Trial *trial, const Token *tokens)
{
    Buffer text = {.arena = &trial->arena};
    pp_print_source(&text, tokens);
    for (const Token *token = tokens; token->kind != TOKEN_END; token++)
        if (token->kind >= TOKEN_STRAY && token->kind <= TOKEN_PRAGMA_END)
            return;
    const SourceFile *file = trial_add_file(trial, "printed.cu", buffer_text(&text));
    const Token *again = pp_tokenize_for_parser(&trial->names, &trial->diags, file).items;
    do
        EXPECT(again++->name == tokens->name, "'%s' reads back as '%s'", tokens->name->text, again[-1].name->text);
    while (tokens++->kind != TOKEN_END);
}

/* The library takes most of the time of a short input, so only those that name it get it. */
bool fuzz_preprocessor(Trial *trial)
{
    PpOptions options = {.library = strstr(trial->text, "<cuda") ? &device_library : NULL,
                         .keeps_every_pragma = trial->size % 2};
    Preprocessed program = preprocess_input(trial, options);
    const Token *tokens = program.tokens.items + program.first_user_token;
    if (trial->diags.error_count)
        return false;
    expect_same_when_read_back(trial, tokens);
    Buffer listing = {.arena = &trial->arena};
    pp_print_tokens(&listing, &trial->sources, tokens);
    return true;
}

bool fuzz_parser(Trial *trial)
{
    Preprocessed program =
        preprocess_input(trial, (PpOptions){.library = &device_library, .definitions = "#define __CUDA_ARCH__ 800\n"});
    if (trial->diags.error_count)
        return false;
    /* Relocatable code keeps the functions that no kernel calls, so more of the input counts. */
    bool is_relocatable = trial->size % 2;
    Unit *unit =
        parse_unit(&trial->names, &trial->diags, program.tokens, &(ParseOptions){.is_relocatable = is_relocatable});
    if (trial->diags.error_count)
        return false;
    if (trial->size % 8 == 0)
        print_unit(&(Buffer){.arena = &trial->arena}, unit, true, &(IndexVec){0});
    IrModule module = {.arena = &trial->arena};
    if (!lower_unit(unit, (LowerOptions){.is_relocatable = is_relocatable}, &module) || trial->diags.error_count) {
        EXPECT(trial->diags.error_count, "lowering failed without a message");
        return false;
    }
    const char *fault = ir_verify_module(&module, &trial->arena);
    EXPECT(!fault, "lowering gave invalid IR: %s", fault);
    return true;
}

#include "tests/generated/fuzz/target.h"

static const FuzzTarget targets[] = {{"preprocessor", fuzz_preprocessor, true},
                                     {"parser", fuzz_parser, true},
                                     {"ir", fuzz_ir, true},
                                     {"rewriter", fuzz_rewriter, true},
                                     {"demangler", fuzz_demangler, true},
                                     {"code-object", fuzz_code_object, false},
                                     {"decoder", fuzz_decoder, false}};

const FuzzTarget *fuzz_target_at(size_t index)
{
    return index < COUNT_OF(targets) ? &targets[index] : NULL;
}

const FuzzTarget *fuzz_target_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (!strcmp(targets[i].name, name))
            return &targets[i];
    return NULL;
}

SourceFile *trial_add_file(Trial *trial, const char *path, const char *text)
{
    return sources_add(&trial->sources, path, text, (uint32_t)strlen(text));
}

bool fuzz_run(const FuzzTarget *target, Arena *room, const void *bytes, size_t size)
{
    enum { SHOWN_ERRORS = 30, MOST_KEPT_BYTES = 4 << 20 };
    Trial trial = {.arena = *room, .size = size};
    Arena *arena = trial.names.arena = trial.sources.arena = trial.messages.arena = &trial.arena;
    trial.diags = (Diags){.sources = &trial.sources, .capture = &trial.messages, .error_limit = SHOWN_ERRORS};
    trial.bytes = arena_copy(arena, bytes, size);
    trial.text = arena_text(arena, bytes, size ? strnlen(bytes, size) : 0);
    bool is_accepted = target->run(&trial);
    arena_reset(arena);
    if (arena->left > MOST_KEPT_BYTES)
        arena_free(arena);
    *room = *arena;
    return is_accepted;
}

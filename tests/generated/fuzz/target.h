/* target.h - the entry points of the fuzzers. Each takes any bytes, and ends the process if it finds a fault. */
#ifndef BARRACUDA_TESTS_FUZZ_TARGET_H
#define BARRACUDA_TESTS_FUZZ_TARGET_H
#include "base/diag.h"
#include "base/names.h"

/* One input, and what a compilation of it needs. */
typedef struct {
    Arena arena;
    Names names;
    Sources sources;
    Buffer messages;
    Diags diags;
    const uint8_t *bytes; /* with nothing after them */
    size_t size;
    const char *text; /* the same up to any zero byte, which the compiler refuses in a text */
} Trial;

typedef struct {
    const char *name;
    bool (*run)(Trial *trial); /* returns whether the input was accepted */
    bool is_text;
} FuzzTarget;

/* These return NULL where there is no such target. */
const FuzzTarget *fuzz_target_at(size_t index);
const FuzzTarget *fuzz_target_named(const char *name);
/* `room` is reused from one input to the next, and is the caller's to free. */
bool fuzz_run(const FuzzTarget *target, Arena *room, const void *bytes, size_t size);

#define EXPECT(condition, ...) ((condition) ? (void)0 : internal_error(__VA_ARGS__))
SourceFile *trial_add_file(Trial *trial, const char *path, const char *text);

bool fuzz_preprocessor(Trial *trial);
bool fuzz_parser(Trial *trial);
bool fuzz_ir(Trial *trial);
bool fuzz_rewriter(Trial *trial);
bool fuzz_demangler(Trial *trial);
bool fuzz_code_object(Trial *trial);
bool fuzz_decoder(Trial *trial);
#endif

/* grammar.h - random text from rules. README.md describes how rules are written. */
#ifndef BARRACUDA_TESTS_CHOICES_GRAMMAR_H
#define BARRACUDA_TESTS_CHOICES_GRAMMAR_H
#include "base/text_map.h"

typedef struct {
    Arena *arena;
    TextMap rules;
} Grammar;

/* Reads each file that matches the pattern. A mistake in a rule ends the process. */
Grammar grammar_read(Arena *arena, const char *pattern);
const char *grammar_expand(const Grammar *grammar, Arena *arena, const char *rule, uint64_t seed);
#endif

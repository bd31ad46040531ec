/* check.h - assertions for the C tests. tests/run.sh counts the lines that they print. */
#ifndef BARRACUDA_TESTS_CHECK_H
#define BARRACUDA_TESTS_CHECK_H
#include "base/base.h"

#define RUN(test) (check_begin(), test(), check_end(#test))
#define CHECK(condition) check_that((condition), __FILE__, __LINE__, "%s", #condition)
#define CHECK_MSG(condition, ...) check_that((condition), __FILE__, __LINE__, __VA_ARGS__)
#define CHECK_EQ(got, want) check_equal((uint64_t)(got), (uint64_t)(want), __FILE__, __LINE__, #got)
#define CHECK_TEXT(got, want) check_text((got), (want), __FILE__, __LINE__)

void check_begin(void);
void check_end(const char *name);
/* Counts the current test as skipped. `remedy` is the command that installs what it lacks. */
void check_skip(const char *remedy);
/* What main returns. */
int check_status(void);

bool check_that(bool condition, const char *file, int line, const char *format, ...) PRINTF_LIKE(4, 5);
bool check_equal(uint64_t got, uint64_t want, const char *file, int line, const char *expression);
bool check_text(const char *got, const char *want, const char *file, int line);

/* SplitMix64, so that a seed means the same on every machine. */
uint64_t random_next(uint64_t *state);
uint32_t random_below(uint64_t *state, uint32_t bound);
#endif

/* stdlib.h - <stdlib.h> and <cstdlib>. abs is with the math functions. */
#pragma once
#include <barracuda/device/heap.h>
#include <stddef.h>

#define _STDLIB_H 1
#define RAND_MAX 2147483647
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
void *calloc(size_t, size_t);
int rand();
void exit(int);
void abort();
namespace std { using ::malloc; using ::free; using ::calloc; using ::rand; using ::exit; using ::abort; }

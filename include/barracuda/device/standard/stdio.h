/* stdio.h - <stdio.h> and <cstdio>. Apart from printf, the functions are declared for the sake of messages. */
#pragma once
#include <barracuda/device/output.h>
#include <stddef.h>

#define _STDIO_H 1
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define stdin stdin
#define stdout stdout
#define stderr stderr

typedef struct _IO_FILE FILE;
extern FILE *stdin, *stdout, *stderr;
int fprintf(FILE *, const char *, ...);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int puts(const char *);
int fflush(FILE *);
namespace std { using ::FILE; using ::printf; using ::fprintf; using ::sprintf; using ::snprintf; using ::puts; }

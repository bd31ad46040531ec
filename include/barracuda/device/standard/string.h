/* string.h - <string.h> and <cstring>. As in CUDA, only memcpy and memset are for device code. */
#pragma once
#include <barracuda/device/c_library.h>

#define _STRING_H 1
void *memmove(void *, const void *, size_t);
int memcmp(const void *, const void *, size_t);
size_t strlen(const char *);
int strcmp(const char *, const char *);
char *strcpy(char *, const char *);
namespace std { using ::memcpy; using ::memset; using ::memmove; using ::memcmp; }
namespace std { using ::strlen; using ::strcmp; using ::strcpy; }

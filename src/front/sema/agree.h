/* agree.h - compares the layouts that a type has in two readings of one file: the device's and the host's.
 *
 *     struct S {
 *     #ifdef __CUDA_ARCH__
 *         int a; float b;
 *     #else
 *         float b; int a;     // same size, but 'a' is at offset 4
 *     #endif
 *     };
 *
 * Members are paired by name, and followed through bases, arrays and pointers. One that only one side has is no fault,
 * if all else stays in place. A class that either side could not read, or never completed, is passed over. */
#ifndef BARRACUDA_SEMA_AGREE_H
#define BARRACUDA_SEMA_AGREE_H
#include "front/sema/unit.h"

/* What flags such as -fshort-enums and -fpack-struct made of the host compiler's rules. */
typedef struct {
    uint32_t pack; /* the most that a member is aligned to, or 0 */
    uint32_t small_enum_bytes, wchar_bytes, long_double_bytes;
} HostLayoutRules;

bool agree_rules_are_usual(const HostLayoutRules *rules);

/* Start one with the first three fields. */
typedef struct {
    Diags *diags;
    Unit *host;
    HostLayoutRules rules;
    Map compared; /* the device's classes, so that each is looked at once */
} Agreement;

/* Reports the first difference, as an error at `loc` about `subject`, such as "parameter 1 of 'k'". */
bool agree_on_type(Agreement *agreement, const Type *device, const Type *host, SourceLoc loc, const char *subject);
#endif

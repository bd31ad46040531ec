/* outline.h - which declarations of a program's own files are for the host, which for the device, and which tokens
 * run on the host alone. Names count by their spelling, whatever their scope. */
#ifndef BARRACUDA_HOST_OUTLINE_H
#define BARRACUDA_HOST_OUTLINE_H
#include "host/editor.h"

typedef enum {
    ROLE_KERNEL,
    ROLE_DEVICE_FUNCTION,  /* that the host cannot run */
    ROLE_HOST_FUNCTION,    /* that it can */
    ROLE_DEVICE_VARIABLE,  /* __device__, __constant__ or __shared__, and not __managed__ */
    ROLE_KERNEL_ELSEWHERE, /* declared with no body */
    ROLE_DEVICE_ELSEWHERE, /* likewise; its definition need not say __device__ again */
    ROLE_USED_WHOLE        /* host code names it, other than to index it */
} Role;

typedef struct {
    Skimmed parts;
    Role role;              /* one of the first four */
    const Token *qualifier; /* the first of CUDA's, or NULL */
    bool is_only_for_host;  /* a function with a body that the device never runs */
} Outlined;

typedef struct {
    const HostText *text;
    VEC(Outlined) declarations;
    uint8_t *roles;      /* by Name.id, a bit for each Role */
    uint32_t name_count; /* of those */
    bool *runs_on_host;  /* by token: it is evaluated, in a function that is only for the host */
} Outline;

/* Also reports the declarations that CUDA does not allow where they stand. */
Outline outline_read(Diags *diags, const HostText *text);
bool outline_has_role(const Outline *outline, const Name *name, Role role);
/* Whether host code may hand a device variable of this name to the runtime. */
bool outline_may_take_address(const Outline *outline, const char *name);
#endif

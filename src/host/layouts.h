/* layouts.h - checks that the two halves of a file lay out alike whatever passes between them: the parameters of the
 * kernels, the device variables, and all that those point to.
 *
 * The host compiler tells the size and alignment of each parameter, and which rules of layout it follows. For the rest,
 * our front end reads the declarations in the host compiler's preprocessed text, and sema/agree.h compares the two
 * readings. That is left out when the halves have the same tokens wherever a layout could depend on them. */
#ifndef BARRACUDA_HOST_LAYOUTS_H
#define BARRACUDA_HOST_LAYOUTS_H
#include "front/parse/parse.h"
#include "host/half.h"

/* Start one with the first three fields. */
typedef struct {
    const HostHalf *half;
    const Token *device_tokens;
    ParseOptions options;
    Unit *host_unit; /* NULL unless the host's text has been read */
    Diags silent;
    Arena arena; /* of that reading, until the check is done */
} LayoutCheck;

/* What can be done while the host compiler runs. */
void layouts_prepare(LayoutCheck *check);
/* `kernels` has the device's kernel for each of the half's instances. */
void layouts_check(LayoutCheck *check, Unit *device, Function *const *kernels);
#endif

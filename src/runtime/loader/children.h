/* children.h - dynamic parallelism, in the form of include/barracuda/common/children_format.h. */
#ifndef BARRACUDA_RUNTIME_CHILDREN_H
#define BARRACUDA_RUNTIME_CHILDREN_H
#include "barracuda/common/children_format.h"
#include "runtime/loader/command.h"

/* Each of a backend's threads steers one command at a time, and no backend has more threads than there are nurseries.
 */
enum { MAX_NURSERIES = 64 };
/* A launch from the host may have this many descendants waiting at once, or more if the program asks. */
enum { MIN_PENDING_LAUNCHES = 1 << 16, MAX_PENDING_LAUNCHES = 1 << 22 };

typedef struct __barracuda_device_answers DeviceAnswers;

/* A device's. Nothing is allocated until a module needs it. */
typedef struct {
    char *table; /* on the device */
    struct Nursery *nurseries[MAX_NURSERIES];
    /* If set, it says what the API above the loader knows of the device, and gives the limit on pending launches. */
    size_t (*answer)(const void *owner, DeviceAnswers *answers);
    const void *owner;
} Children;

BarracudaStatus children_table(BarracudaDevice *device, char **address);
/* The blocks go with the device's other memory. */
void children_close(Children *children);
/* Acts on a variable of the module, if it is a kernel's handle or marks a parent. */
BarracudaStatus children_connect(BarracudaModule *module, const char *name, char *variable);
/* Steers the launch of a parent, whose kernel is the subject: runs it, and then all its descendants. */
BarracudaStatus children_steer(const Command *launch, Runner *runner);
#endif

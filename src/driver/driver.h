/* driver.h - the state of one run of the compiler. */
#ifndef BARRACUDA_DRIVER_DRIVER_H
#define BARRACUDA_DRIVER_DRIVER_H
#include "driver/options.h"

typedef struct {
    const char *name;
    double seconds;
} StageTime;

typedef struct {
    Arena *arena;
    Diags *diags;
    Options options;
    const char *program; /* argv[0] */
    VEC(StageTime) times;
    double stage_start;
    Host *host;                  /* see driver_host */
    struct HostSurvey *survey;   /* once the host compiler's own headers are read */
    struct Explainer *explainer; /* under --explain */
    bool uses_small_cccl;        /* a file asked for Thrust, CUB or libcu++, and the machine has none */
    int run_status;              /* of the program that --run ran */
} Driver;

/* For --time-passes: charges the time since the last call to this stage. */
void driver_end_stage(Driver *driver, const char *name);
void driver_print_times(const Driver *driver);

/* These report a failure, and return NULL or false. */
static inline const SourceFile *driver_read_source(Driver *driver, const char *path)
{
    return io_read_source(driver->diags, path);
}

static inline bool driver_write(Driver *driver, const char *path, const Buffer *contents)
{
    return io_write(driver->diags, path, contents);
}

/* By -x, or else by its name. */
Language driver_language_of(const Driver *driver, const char *path);
/* What the options say about host code. It is made on first use. */
Host *driver_host(Driver *driver);
#endif

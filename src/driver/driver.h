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
    const char *temporary_folder;
    TextVec temporaries;
    struct HostSurvey *survey;   /* once the host compiler's own headers are read */
    struct Explainer *explainer; /* under --explain */
    int run_status;              /* of the program that --run ran */
} Driver;

/* For --time-passes: charges the time since the last call to this stage. */
void driver_end_stage(Driver *driver, const char *name);
void driver_print_times(const Driver *driver);

/* These report a failure, and return NULL or false. */
const SourceFile *driver_read_source(Driver *driver, const char *path);
bool driver_write(Driver *driver, const char *path, const Buffer *contents);

/* By -x, or else by its name: "cu", "c++", "c", "ir", or "" for an object, a library or anything else. */
const char *driver_language_of(const Driver *driver, const char *path);
#endif

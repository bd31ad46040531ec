/* brevity.h - which commands are likely to take less time than waking a thread to run them.
 *
 * A launch is brief if the same kernel last ended soon, with at least as many threads. A wrong guess costs only time.
 */
#ifndef BARRACUDA_RUNTIME_BREVITY_H
#define BARRACUDA_RUNTIME_BREVITY_H
#include "runtime/loader/command.h"

enum { BRIEF_KERNELS = 251, BRIEF_MICROSECONDS = 40, BRIEF_TRANSFER_BYTES = 128 << 10 };

/* A zeroed one knows no kernel. */
typedef struct {
    struct {
        uint64_t descriptor;
        double threads;
    } kernels[BRIEF_KERNELS];
} Brevity;

static inline double dispatch_threads(const Dispatch *dispatch)
{
    return (double)dispatch->grid[0] * dispatch->grid[1] * dispatch->grid[2];
}

static inline void brevity_record(Brevity *brevity, const Dispatch *dispatch, double seconds)
{
    size_t slot = dispatch->descriptor % BRIEF_KERNELS;
    brevity->kernels[slot].descriptor = seconds < BRIEF_MICROSECONDS * 1e-6 ? dispatch->descriptor : 0;
    brevity->kernels[slot].threads = dispatch_threads(dispatch);
}

static inline bool brevity_expects(const Brevity *brevity, const Command *command)
{
    if (command->steering.steer)
        return false;
    if (command->kind == COMMAND_LAUNCH) {
        const Dispatch *dispatch = &command->as.dispatch;
        size_t slot = dispatch->descriptor % BRIEF_KERNELS;
        return brevity->kernels[slot].descriptor == dispatch->descriptor &&
               dispatch_threads(dispatch) <= brevity->kernels[slot].threads;
    }
    const Transfer *box = &command->as.transfer;
    return command->kind != COMMAND_CALL && box->width * box->height * box->depth <= BRIEF_TRANSFER_BYTES;
}
#endif

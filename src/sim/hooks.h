/* hooks.h - where the simulator calls its observers. Only a launch that has a monitor comes here. */
#ifndef BARRACUDA_SIM_HOOKS_H
#define BARRACUDA_SIM_HOOKS_H
#include "sim/observer.h"

void monitor_lock(Monitor *monitor);
void monitor_unlock(Monitor *monitor);

/* Does launch_share between the hooks of a launch. It holds the lock all the while, except inside hooks_pause. Under a
 * concurrent monitor, only the hooks that need the lock take it. */
void hooks_run_launch(Launch *launch);
void hooks_pause(Launch *launch);

/* Returns `Workgroup.thread_state`; NULL, after a fault, without memory. */
char *hooks_start_thread(Launch *launch);
void hooks_end_thread(Launch *launch, char *state);

/* The bytes of `Workgroup.state`, which holds its waves' too. */
size_t hooks_group_bytes(const Launch *launch);
void hooks_start_group(Workgroup *group);
void hooks_end_turn(Wave *wave, Flow flow);
void hooks_end_group(Workgroup *group);

/* Puts the hooks that observers want around a new step. Fails without memory. */
bool hooks_prepare(Wave *wave, Step *step);
#endif

/* trial.h - lets a checked launch use every core, and still find just what it would on one.
 *
 * On one thread, a launch's blocks run one after another. Most launches have no fault, and their blocks do not hear of
 * each other, so any order gives the same. A launch is therefore first tried on all threads. At anything that another
 * order could have changed, any finding above all, the trial is given up: the observers undo what it wrote, and the
 * launch runs again on one thread. So only that second run ever reports.
 *
 * A block that does communicate, as by an atomic whose result it uses, first waits until all before it have ended. It
 * then sees what it would have seen on one thread.
 *
 * The launch's own thread holds the monitor's lock for the whole trial, on behalf of the others. */
#ifndef BARRACUDA_SIM_TRIAL_H
#define BARRACUDA_SIM_TRIAL_H
#include "sim/observer.h"

/* Sets `Launch.trial`, if one is possible and likely to pay. */
bool trial_start(Launch *launch);
/* Returns whether it was given up. The launch is then ready to run from its start. */
bool trial_end(Launch *launch);

/* Ends the launch's trial, and returns true; or does nothing, if it is in none, or is NULL. */
bool trial_give_up(Launch *launch);
/* Waits until every earlier block has ended. Fails if the trial ends first. Outside a trial, it succeeds at once. */
bool trial_await_turn(const Workgroup *group);
void trial_end_group(const Workgroup *group);
/* After a fault, the thread may leave blocks that others wait for. */
void trial_end_thread(const Launch *launch);
/* Whether any block has had to wait for its turn. Neighbouring blocks should then go to different threads. */
bool trial_takes_turns(const Launch *launch);

/* For the little that the threads of a trial share. Outside a trial these do nothing. */
void trial_lock(const Launch *launch);
void trial_unlock(const Launch *launch);
#endif

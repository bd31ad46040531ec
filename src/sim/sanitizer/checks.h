/* checks.h - the parts of the sanitizer, which sanitizer.c calls as the simulator runs. docs/sanitizer.md has the
 * rules. */
#ifndef BARRACUDA_SIM_SANITIZER_CHECKS_H
#define BARRACUDA_SIM_SANITIZER_CHECKS_H
#include "sim/sanitizer/state.h"

/* wording.c: names things for a report. */

enum { NAME_BYTES = 300 };

/* A variable or an allocation, or all of a space. */
typedef struct {
    uint64_t start, size;
    char name[NAME_BYTES];
} Extent;

/* `launch` may be NULL. */
Extent wording_allocation(const Monitor *monitor, const Launch *launch, const Allocation *allocation, uint64_t address);
/* What the access was meant for, as far as is known. */
Extent wording_extent(const Touch *touch, const Allocation *allocation, uint64_t address);
/* Such as "volatile read". */
const char *wording_access(AccessKind kind, Strength strength);
const char *wording_touch(const Touch *touch);
const char *wording_plural(uint64_t count);
/* At the first of `lanes`, and counting them all. */
Finding wording_finding(const Touch *touch, const char *check, const char *kind, uint32_t lanes);
/* Says so, and ends the launch if there is one. */
void wording_out_of_memory(Monitor *monitor, Launch *launch);

/* access.c */

void access_check(Wave *wave, const Step *step, const Instruction *instruction, MemoryAccess *access);

/* bounds.c: the mem check. */

/* Where the variable that the address is derived from lies, or else the whole space. False if that is global memory. */
bool bounds_of(const Touch *touch, uint64_t *start, uint64_t *size);
/* Sets the span of the touch, and what else follows from the addresses of these lanes. */
void bounds_measure(Touch *touch, uint32_t lanes);
/* Takes from `*lanes` some that are valid and lie in one allocation, and makes `touch` theirs; returns false once none
 * is left. Invalid lanes are reported, and added to `*skipped` unless the simulator should fault on them. */
bool bounds_take(Touch *touch, uint32_t *lanes, uint32_t *skipped);
void bounds_report_leaks(Monitor *monitor);

/* init.c */

/* Fails without memory. */
bool init_start_allocation(Allocation *allocation);
/* `source` is NULL for memory that is not the device's. */
void init_transfer(Allocation *target, uint64_t to, const Allocation *source, uint64_t from, uint64_t size);
void init_check(const Touch *touch);

/* order.c: which accesses of a launch happen before which. */

void order_start_launch(Launch *launch, LaunchChecks *checks);
void order_end_launch(LaunchChecks *checks);
void order_start_block(const Workgroup *group, BlockChecks *block);
void order_end_block(const Workgroup *group, BlockChecks *block);
/* Readies the block to communicate with others, which in a trial means waiting for its turn. Fails if the trial ends.
 */
bool order_go_public(const Wave *wave);
/* Learns of a barrier that has opened. The functions below need this first. */
void order_catch_up(Wave *wave);
void order_meet(Wave *wave, uint32_t lanes);
void order_fence(Wave *wave, DebugScope scope);
/* For an atomic or volatile access. */
void order_communicate(const Touch *touch);
/* Whether the block has read this address atomically, or as volatile. It then comes after the atomic and volatile
 * writes that it saw there, fence or no fence: so the last block of a reduction may reset the counter with a plain
 * write. */
bool order_has_observed(const BlockChecks *block, uint64_t address);
/* Whether a fence, a flag or a meeting of some lanes puts another thread's access before what this lane does now. */
bool order_is_known(const WaveChecks *checks, Plane plane, Cell earlier, Cell now);

/* race.c */

void race_check(const Touch *touch);
void race_end_block(BlockChecks *block);

/* conflict.c: judges two accesses that nothing orders, and reports those that race. */

typedef struct {
    unsigned lane;
    uint64_t address, size; /* of the piece */
    Cell earlier;
    Plane plane;
} Conflict;

/* In PLANE_WRITE, whose accesses are all plain: several threads wrote this one value. */
#define CELL_AGREED ((Cell)1 << CELL_STRENGTH_SHIFT)

bool conflict_is_in_block(const Touch *touch, Cell earlier);
/* Whether a store leaves the piece as the earlier write did. */
bool conflict_writes_same_value(const Touch *touch, const Conflict *conflict, Cell now);
void conflict_judge(const Touch *touch, const Conflict *conflict, Cell now);

/* tasks.c and streams.c: races between launches and copies that nothing orders. */

void tasks_note_access(const Touch *touch);
/* A write with no values is a fill. */
void tasks_note_row(HostTransfer *transfer, const Allocation *allocation, Mark mark);
/* Leaves the footprint empty. `launch` is NULL for a copy. */
void tasks_end(Monitor *monitor, Launch *launch, TaskOrder order, Footprint *footprint);
void tasks_forget(Sanitizer *sanitizer);
/* With the tasks that have ended before it. */
void streams_compare(Monitor *monitor, const Task *task);

/* isolation.c and undo.c: trials. */

/* Every access to global memory comes here first, with no allocation if it lies in none. Fails if it ends the trial. */
bool isolation_admit(const Touch *touch);
void undo_save(const Touch *touch);
void undo_end_trial(const LaunchChecks *launch, bool has_succeeded);

/* failures.c */

void failures_drop_all(Monitor *monitor, bool is_ignored);

/* sync.c: barriers and masks. */

/* `note` is NULL in code without lines. */
void sync_arrive(Wave *wave, const Step *step, const DebugNote *note);
void sync_end_turn(Wave *wave);
void sync_warp_operation(Wave *wave, const Step *step, const DebugNote *note, const Row *masks);
void sync_rejoin(Wave *wave, const DebugNote *note);

/* spin.c: launches that can never end. */

void spin_note_loop(Wave *wave, const Step *step);
void spin_note_access(const Touch *touch);
/* The wave does something that its registers do not show. */
void spin_note_effect(WaveChecks *checks);
void spin_end_turn(Wave *wave);
#endif

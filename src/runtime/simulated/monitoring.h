/* monitoring.h - the monitors that the environment asks for, and the exit status that their errors give the process. */
#ifndef BARRACUDA_RUNTIME_MONITORING_H
#define BARRACUDA_RUNTIME_MONITORING_H
#include "runtime/loader/status.h"
#include "sim/monitor.h"

/* Reads BARRACUDA_CHECK and BARRACUDA_PROFILE into MONITOR_ bits. `variable` names the one that asks for any, for
 * messages. */
BarracudaStatus monitoring_wanted(unsigned *wanted, const char **variable);
/* The monitor is finished when it is closed, or else when the process exits. Work that is still queued then gets a
 * while to end, until `is_idle(data)`. NULL without memory. */
Monitor *monitoring_open(unsigned wanted, bool (*is_idle)(void *), void *data);
void monitoring_close(Monitor *monitor);
#endif

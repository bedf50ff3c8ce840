/* Lets the oracles use every core on a large case. */
#ifndef CLASSAY_PARALLEL_H
#define CLASSAY_PARALLEL_H

#include <classay/status.h>

#include <stddef.h>

typedef classay_status parallel_task(void *user, size_t index, classay_error *error);

/* Runs tasks 0 to count - 1, as many at once as the cores and half the memory allow.
 * Returns the first failure. */
classay_status run_in_parallel(parallel_task *task, void *user, size_t count, double bytes_each,
                               classay_error *error);

/* The memory of the machine, or of the container if that is less. */
double host_memory_bytes(void);

#endif

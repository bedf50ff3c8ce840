/* The memory that a case needs, and the time that it is given. */
#ifndef CLASSAY_ALLOWANCE_H
#define CLASSAY_ALLOWANCE_H

#include "trial.h"

/* `device` is NULL for --device ref. Returns why the case cannot run, or NULL. */
const char *lack_of_memory(const trial *plan, const classay_device *device, bool on_device);

/* For each step of a case, in seconds. Its first run in a worker has kernels to compile. */
double time_limit(const trial *plan, const classay_device *device, bool is_first_of_its_flavour);

/* Limits are multiplied by a slowness, which grows from 1 when a call comes near its limit. */
double slowness_after(double slowness, double seconds, double limit);

#endif

/* What a device can do at best, and how near a timing comes to that. */
#ifndef CLASSAY_DEVICE_LIMITS_H
#define CLASSAY_DEVICE_LIMITS_H

#include "trial.h"

#include <jansson.h>

/* The results' "limits". After a failure it has only a "problem". */
json_t *measure_limits(const classay_device *device);

/* `limits` may be NULL. */
void add_share_of_limit(json_t *timing, const json_t *limits, const trial *timed,
                        bool counts_transfers);

#endif

#ifndef CLASSAY_HEAT_H
#define CLASSAY_HEAT_H

#include <classay/handle.h>
#include <classay/ref/heat.h>

CLASSAY_BEGIN_API

/* Steps the temperatures `before` into `after`, which may not overlap them. Kinds are bytes.
 * The result has the oracle's bits if the device keeps subnormals and divides exactly.
 * Kinds stay on the device unchecked: a conductor in the first or last row, or a cell of an
 * unknown kind, counts as fixed. */
classay_status classay_heat(classay_handle *handle, const classay_heat_problem *problem,
                            classay_buffer kinds, classay_buffer before, classay_buffer after,
                            const classay_events *events, classay_error *error);

/* Steps in place, and refuses what classay_heat_check refuses. */
classay_status classay_heat_host(classay_handle *handle, const classay_heat_problem *problem,
                                 const uint8_t *kinds, float *temperatures, classay_error *error);

/* The same, and calls `watch` every so often during a long run. */
typedef void classay_heat_watcher(void *user, uint32_t steps_done);
classay_status classay_heat_host_watched(classay_handle *handle,
                                         const classay_heat_problem *problem, const uint8_t *kinds,
                                         float *temperatures, classay_heat_watcher *watch,
                                         void *user, classay_error *error);

CLASSAY_END_API

#endif

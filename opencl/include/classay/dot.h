#ifndef CLASSAY_DOT_H
#define CLASSAY_DOT_H

#include <classay/handle.h>
#include <classay/ref/dot.h>

CLASSAY_BEGIN_API

/* Writes one element of the routine's result type. The same call gives the same bits each time. */
classay_status classay_dot(classay_handle *handle, const classay_dot_problem *problem,
                           classay_buffer x, classay_buffer y, classay_buffer result,
                           const classay_events *events, classay_error *error);

/* Writes batch->count results, one after another, for the cost of one launch. */
classay_status classay_dot_batched(classay_handle *handle, const classay_dot_problem *problem,
                                   const classay_dot_batch *batch, classay_buffer x,
                                   classay_buffer y, classay_buffer results,
                                   const classay_events *events, classay_error *error);

/* Waits, and gives the results on the host. `batch` may be NULL for one dot. Here and below, a
 * complex result takes two doubles. */
classay_status classay_dot_read(classay_handle *handle, const classay_dot_problem *problem,
                                const classay_dot_batch *batch, classay_buffer x, classay_buffer y,
                                double *results, const classay_events *events,
                                classay_error *error);

classay_status classay_dot_host(classay_handle *handle, const classay_dot_problem *problem,
                                const void *x, const void *y, double *result, classay_error *error);

CLASSAY_END_API

#endif

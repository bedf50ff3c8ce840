#ifndef CLASSAY_REDUCE_H
#define CLASSAY_REDUCE_H

#include <classay/handle.h>
#include <classay/ref/reduce.h>

CLASSAY_BEGIN_API

/* The outputs need room for n elements and may not overlap the inputs; only the first `count`
 * (a cl_ulong) are written. The same call gives the same bits each time. */
classay_status classay_reduce(classay_handle *handle, const classay_reduce_problem *problem,
                              classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                              classay_buffer out_values, classay_buffer count,
                              const classay_events *events, classay_error *error);

/* Waits, and gives the count on the host. */
classay_status classay_reduce_read(classay_handle *handle, const classay_reduce_problem *problem,
                                   classay_buffer keys, classay_buffer values,
                                   classay_buffer out_keys, classay_buffer out_values,
                                   uint64_t *count, const classay_events *events,
                                   classay_error *error);

classay_status classay_reduce_host(classay_handle *handle, const classay_reduce_problem *problem,
                                   const void *keys, const void *values, void *out_keys,
                                   void *out_values, uint64_t *count, classay_error *error);

CLASSAY_END_API

#endif

/* For libraries that take a queue, but no wait list, and expect the queue to be in order. */
#ifndef CLASSAY_ON_QUEUE_H
#define CLASSAY_ON_QUEUE_H

#include <classay/plugin.h>

static inline classay_status keep_queue(cl_command_queue queue, const char *variant, void **state,
                                        classay_error *error)
{
    cl_command_queue_properties properties = 0;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    *state = queue;
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the library needs an in-order queue");
    return CLASSAY_OK;
}

#endif

#ifndef CLASSAY_OPEN_HANDLE_H
#define CLASSAY_OPEN_HANDLE_H

#include <classay/handle.h>

/* A handle with a queue and a context of its own. */
static inline classay_status open_handle(const classay_device *device, const char *variant,
                                         classay_handle **handle, classay_error *error)
{
    *handle = NULL;
    cl_command_queue queue;
    classay_status status = classay_create_queue(device, 0, &queue, error);
    if (status == CLASSAY_OK)
        status = classay_create(queue, variant, handle, error);
    classay_release_queue(queue);
    return status;
}

#endif

/* What every algorithm of the library runs on. */
#ifndef CLASSAY_HANDLE_H
#define CLASSAY_HANDLE_H

#include <classay/device.h>

CLASSAY_BEGIN_API

/* Holds a queue, the programs built for it and scratch memory, all reused from call to call.
 * One thread may use a handle at a time, and its calls run in order on any kind of queue. */
typedef struct classay_handle classay_handle;

/* An array that starts `offset` elements into a buffer. */
typedef struct {
    cl_mem memory;
    size_t offset;
} classay_buffer;

/* As in OpenCL's own calls: the work waits for the list, and `done` (if not NULL) receives an
 * event for the caller to release. Functions accept NULL for no events at all. */
typedef struct {
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *done;
} classay_events;

/* `variant` is NULL for the device's defaults, or settings such as "shape=gpu,dot.group=64".
 * docs/library.md lists them. */
classay_status classay_create(cl_command_queue queue, const char *variant, classay_handle **handle,
                              classay_error *error);

/* The same on a queue and a context of its own, which suits the host-pointer forms. A NULL device
 * is the best one. After a failure of either, *handle is NULL. */
classay_status classay_open(const classay_device *device, const char *variant,
                            classay_handle **handle, classay_error *error);

/* Accepts NULL. */
void classay_destroy(classay_handle *handle);

CLASSAY_END_API

#endif

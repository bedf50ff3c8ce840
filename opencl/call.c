#include "call.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* An in-order queue needs no events between our commands. On any other, each waits for the last. */
typedef struct {
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event event;
} link;

static link next_link(const classay_handle *handle)
{
    return (link){handle->last != NULL, handle->last ? &handle->last : NULL, NULL};
}

#define LINK_ARGS(handle, link) \
    (link).wait_count, (link).wait_list, (handle)->out_of_order ? &(link).event : NULL

static void enqueued(classay_call *call, cl_int code, const link *made, const char *action)
{
    classay_call_check(call, code, action);
    if (code != CL_SUCCESS || !made->event)
        return;
    if (call->handle->last)
        clReleaseEvent(call->handle->last);
    call->handle->last = made->event;
}

void classay_call_check(classay_call *call, cl_int code, const char *action)
{
    if (classay_call_ok(call))
        call->status = classay_check_opencl(code, action, call->error);
}

void classay_call_require_fp64(classay_call *call)
{
    if (!call->handle->device.has_fp64)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED, "the device has no fp64");
}

static void wait_for_callers_events(classay_call *call)
{
    const classay_handle *handle = call->handle;
    const cl_uint count = call->events->wait_count;
    cl_event *all = calloc((size_t)count + 1, sizeof(cl_event));
    if (!all) {
        CALL_FAIL(call, CLASSAY_OUT_OF_MEMORY, "no memory for the wait list");
        return;
    }
    memcpy(all, call->events->wait_list, count * sizeof(cl_event));
    all[count] = handle->last;
    link made = {count + (handle->last != NULL), all, NULL};
    const cl_int code = clEnqueueMarkerWithWaitList(handle->queue, LINK_ARGS(handle, made));
    enqueued(call, code, &made, "waiting for the wait list");
    free(all);
}

classay_call classay_call_begin(classay_handle *handle, const classay_events *events,
                                classay_error *error)
{
    classay_call call = {
        .handle = handle, .events = events, .error = error, .usual_groups = handle->tuning.groups};
    if (events && events->wait_count > 0) {
        if (events->wait_list)
            wait_for_callers_events(&call);
        else
            CALL_FAIL(&call, CLASSAY_BAD_ARGUMENT, "wait_count is not 0, but wait_list is NULL");
    }
    return call;
}

classay_status classay_call_end(classay_call *call)
{
    if (classay_call_ok(call) && call->events && call->events->done) {
        const link after = next_link(call->handle);
        const cl_int code = clEnqueueMarkerWithWaitList(call->handle->queue, after.wait_count,
                                                        after.wait_list, call->events->done);
        classay_call_check(call, code, "making the event");
    }
    if (!classay_call_ok(call)) /* the kernel that clears them may not have been launched */
        classay_drop_scratch(call->handle, COUNTERS_SLOT);
    if (!classay_call_ok(call) && call->has_lent) /* a kernel may still be using it */
        clFinish(call->handle->queue);
    call->handle->tuning.groups = call->usual_groups;
    return call->status;
}

bool classay_call_retries(classay_call *call)
{
    if (call->group_that_fits == 0 || call->has_delivered)
        return false;
    classay_fit_groups(&call->handle->tuning.groups, call->group_that_fits);
    classay_drop_scratch(call->handle, COUNTERS_SLOT);
    call->group_that_fits = 0;
    call->status = CLASSAY_OK;
    return true;
}

classay_call classay_call_begin_aside(classay_call *call)
{
    classay_handle *handle = call->handle;
    if (!handle->aside && classay_call_ok(call)) {
        cl_int code;
        cl_command_queue queue = clCreateCommandQueue(handle->context, handle->device.id, 0, &code);
        classay_call_check(call, code, "making a second queue");
        if (classay_call_ok(call)) {
            call->status = classay_create(queue, NULL, &handle->aside, call->error);
            clReleaseCommandQueue(queue);
        }
    }
    return (classay_call){.handle = handle->aside ? handle->aside : handle,
                          .error = call->error,
                          .status = call->status};
}

void classay_call_end_aside(classay_call *call, classay_call *aside)
{
    if (!classay_call_ok(call)) /* its message stands */
        aside->error = NULL;
    classay_call_finish(aside);
    if (classay_call_ok(call))
        call->status = aside->status;
}

/* The limit is asked for only after a refusal, because NVIDIA's driver understates it. */
static void look_into_refusal(classay_call *call, cl_int code, cl_kernel kernel, const char *name,
                              size_t group)
{
    size_t most = 0;
    if ((code != CL_INVALID_WORK_GROUP_SIZE && code != CL_OUT_OF_RESOURCES) ||
        clGetKernelWorkGroupInfo(kernel, call->handle->device.id, CL_KERNEL_WORK_GROUP_SIZE,
                                 sizeof most, &most, NULL) != CL_SUCCESS ||
        most >= group)
        return;
    call->group_that_fits = most;
    if (code == CL_INVALID_WORK_GROUP_SIZE)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED, "the device runs %s in groups of at most %zu, not %zu",
                  name, most, group);
}

void classay_call_launch(classay_call *call, classay_program *program, const char *kernel_name,
                         uint64_t groups, uint64_t layers, const classay_argument *arguments)
{
    cl_kernel kernel = classay_call_kernel(call, program, kernel_name);
    for (cl_uint i = 0; classay_call_ok(call) && arguments[i].size > 0; i++)
        classay_call_check(call, clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value),
                           kernel_name);
    if (!classay_call_ok(call))
        return;

    const size_t local[] = {classay_program_group_size(program), 1};
    const size_t global[] = {groups * local[0], layers};
    link made = next_link(call->handle);
    const cl_int code = clEnqueueNDRangeKernel(call->handle->queue, kernel, 2, NULL, global, local,
                                               LINK_ARGS(call->handle, made));
    look_into_refusal(call, code, kernel, kernel_name, local[0]);
    enqueued(call, code, &made, kernel_name);
}

void classay_call_zero(classay_call *call, cl_mem memory, size_t bytes)
{
    if (!classay_call_ok(call))
        return;
    const cl_uint zero = 0;
    link made = next_link(call->handle);
    const cl_int code = clEnqueueFillBuffer(call->handle->queue, memory, &zero, sizeof zero, 0,
                                            bytes, LINK_ARGS(call->handle, made));
    enqueued(call, code, &made, "clearing a buffer");
}

void classay_call_copy(classay_call *call, classay_buffer from, classay_buffer to, size_t count,
                       size_t element_size)
{
    if (!classay_call_ok(call) || count == 0)
        return;
    link made = next_link(call->handle);
    const cl_int code = clEnqueueCopyBuffer(call->handle->queue, from.memory, to.memory,
                                            from.offset * element_size, to.offset * element_size,
                                            count * element_size, LINK_ARGS(call->handle, made));
    enqueued(call, code, &made, "copying a buffer");
}

static void write_buffer(classay_call *call, cl_mem memory, cl_bool blocks, size_t bytes,
                         const void *from)
{
    if (!classay_call_ok(call) || bytes == 0)
        return;
    link made = next_link(call->handle);
    const cl_int code = clEnqueueWriteBuffer(call->handle->queue, memory, blocks, 0, bytes, from,
                                             LINK_ARGS(call->handle, made));
    enqueued(call, code, &made, "writing to the device");
}

void classay_call_write(classay_call *call, cl_mem memory, size_t bytes, const void *from)
{
    write_buffer(call, memory, CL_TRUE, bytes, from);
}

void classay_call_start_write(classay_call *call, cl_mem memory, size_t bytes, const void *from)
{
    call->has_lent = true;
    write_buffer(call, memory, CL_FALSE, bytes, from);
}

void classay_call_read(classay_call *call, cl_mem memory, size_t bytes, void *to)
{
    if (!classay_call_ok(call) || bytes == 0)
        return;
    link made = next_link(call->handle);
    const cl_int code = clEnqueueReadBuffer(call->handle->queue, memory, CL_TRUE, 0, bytes, to,
                                            LINK_ARGS(call->handle, made));
    enqueued(call, code, &made, "reading from the device");
}

void classay_call_read_mapped(classay_call *call, cl_mem memory, size_t bytes, void *to)
{
    if (!classay_call_ok(call) || bytes == 0)
        return;
    cl_int code;
    link made = next_link(call->handle);
    void *mapped = clEnqueueMapBuffer(call->handle->queue, memory, CL_TRUE, CL_MAP_READ, 0, bytes,
                                      LINK_ARGS(call->handle, made), &code);
    enqueued(call, code, &made, "mapping a buffer");
    if (!classay_call_ok(call))
        return;
    memcpy(to, mapped, bytes);
    made = next_link(call->handle);
    code =
        clEnqueueUnmapMemObject(call->handle->queue, memory, mapped, LINK_ARGS(call->handle, made));
    enqueued(call, code, &made, "unmapping a buffer");
}

double classay_call_finish(classay_call *call)
{
    if (classay_call_ok(call))
        classay_call_check(call, clFinish(call->handle->queue), "finishing the queue");
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#include "call.h"

#include <stdlib.h>

static classay_status set_up(classay_handle *handle, cl_command_queue queue, const char *variant,
                             classay_error *error)
{
    cl_device_id device = NULL;
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    cl_int code =
        clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (code == CL_SUCCESS)
        code = clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    if (code == CL_SUCCESS) /* to Intel's runtime, a queue's hold on it is not enough */
        code = clRetainContext(context);
    if (code == CL_SUCCESS) {
        handle->context = context;
        code = clRetainCommandQueue(queue);
    }
    if (code != CL_SUCCESS)
        return classay_check_opencl(code, "examining the queue", error);
    handle->queue = queue;
    handle->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

    const classay_status status = classay_describe_device(device, &handle->device, error);
    if (status != CLASSAY_OK)
        return status;
    if (!handle->device.is_little_endian)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the device is big-endian");
    return classay_tune(&handle->device, variant, &handle->tuning, error);
}

classay_status classay_create(cl_command_queue queue, const char *variant, classay_handle **handle,
                              classay_error *error)
{
    *handle = calloc(1, sizeof **handle);
    if (!*handle)
        return CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for a handle");
    const classay_status status = set_up(*handle, queue, variant, error);
    if (status != CLASSAY_OK) {
        classay_destroy(*handle);
        *handle = NULL;
    }
    return status;
}

void classay_destroy(classay_handle *handle)
{
    if (!handle)
        return;
    classay_destroy(handle->aside);
    classay_programs_free(handle->programs);
    for (size_t i = 0; i < SCRATCH_SLOTS; i++)
        classay_drop_scratch(handle, i);
    if (handle->host_answer)
        clReleaseMemObject(handle->host_answer);
    if (handle->last)
        clReleaseEvent(handle->last);
    if (handle->queue)
        clReleaseCommandQueue(handle->queue);
    if (handle->context)
        clReleaseContext(handle->context);
    free(handle);
}

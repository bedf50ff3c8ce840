/* Queues in contexts of their own, for callers that have none. */
#include <classay/handle.h>

#include <stdlib.h>

/* After a failure there is nothing to release. */
static classay_status make_both(const classay_device *device,
                                cl_command_queue_properties properties, cl_context *context,
                                cl_command_queue *queue, classay_error *error)
{
    *queue = NULL;
    const cl_context_properties platform[] = {CL_CONTEXT_PLATFORM,
                                              (cl_context_properties)device->platform, 0};
    cl_int code;
    *context = clCreateContext(platform, 1, &device->id, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        return classay_check_opencl(code, "creating a context", error);
    *queue = clCreateCommandQueue(*context, device->id, properties, &code);
    if (code != CL_SUCCESS)
        clReleaseContext(*context);
    if (code == CL_INVALID_QUEUE_PROPERTIES)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the device has no such kind of queue");
    return classay_check_opencl(code, "creating a queue", error);
}

classay_status classay_create_queue(const classay_device *device,
                                    cl_command_queue_properties properties, cl_command_queue *queue,
                                    classay_error *error)
{
    cl_context context;
    return make_both(device, properties, &context, queue, error);
}

void classay_release_queue(cl_command_queue queue)
{
    if (!queue)
        return;
    cl_context context;
    const cl_int code =
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    clReleaseCommandQueue(queue);
    if (code == CL_SUCCESS)
        clReleaseContext(context);
}

static classay_status find_best_device(classay_device *best, classay_error *error)
{
    classay_device *devices;
    size_t count;
    size_t index;
    classay_status status = classay_list_devices(&devices, &count, error);
    if (status == CLASSAY_OK)
        status = classay_choose_device(devices, count, NULL, &index, error);
    if (status == CLASSAY_OK)
        *best = devices[index];
    free(devices);
    return status;
}

classay_status classay_open(const classay_device *device, const char *variant,
                            classay_handle **handle, classay_error *error)
{
    *handle = NULL;
    classay_device best;
    cl_context context = NULL;
    cl_command_queue queue = NULL;
    classay_status status = device ? CLASSAY_OK : find_best_device(&best, error);
    if (status == CLASSAY_OK)
        status = make_both(device ? device : &best, 0, &context, &queue, error);
    if (status != CLASSAY_OK)
        return status;
    status = classay_create(queue, variant, handle, error);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return status;
}

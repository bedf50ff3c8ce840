/* A dot product on your own queue and buffers, with an event. */
#include <classay/classay.h>

#include <stdio.h>
#include <stdlib.h>

enum { N = 100000 };

static classay_error error;

static void require(classay_status status)
{
    if (status == CLASSAY_OK)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static cl_mem make_buffer(cl_command_queue queue, float *contents, size_t count)
{
    cl_context context;
    cl_int code =
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    require(classay_check_opencl(code, "finding the context", &error));
    cl_mem memory =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof *contents, contents, &code);
    require(classay_check_opencl(code, "making a buffer", &error));
    return memory;
}

int main(void)
{
    classay_device *devices;
    size_t count;
    size_t index;
    cl_command_queue queue;
    classay_handle *handle;
    require(classay_list_devices(&devices, &count, &error));
    require(classay_choose_device(devices, count, NULL, &index, &error));
    require(classay_create_queue(&devices[index], 0, &queue, &error));
    require(classay_create(queue, NULL, &handle, &error));

    /* One buffer holds both vectors, interleaved. */
    static float pairs[2 * N];
    for (int i = 0; i < 2 * N; i++)
        pairs[i] = (float)(i % 7);
    float result = 0;
    cl_mem input = make_buffer(queue, pairs, 2 * N);
    cl_mem output = make_buffer(queue, &result, 1);

    const classay_dot_problem problem = {.routine = CLASSAY_SDOT, .n = N, .incx = 2, .incy = 2};
    cl_event done;
    require(classay_dot(handle, &problem, (classay_buffer){input, 0}, (classay_buffer){input, 1},
                        (classay_buffer){output, 0}, &(classay_events){.done = &done}, &error));
    require(classay_check_opencl(
        clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof result, &result, 1, &done, NULL),
        "reading the result", &error));

    const double expected = classay_ref_dot(&problem, pairs, pairs + 1);
    printf("%s gives %.0f, and the oracle %.0f\n", devices[index].name, (double)result, expected);

    clReleaseEvent(done);
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    classay_destroy(handle);
    classay_release_queue(queue);
    free(devices);
    return (double)result == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}

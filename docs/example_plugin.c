/* A whole plug-in: sdot, by one work-item.
 *
 *     cc -shared -fPIC $(pkg-config --cflags classay) example_plugin.c -o example.so -lOpenCL
 *     classay check --plugin example.so 'dot/sdot/n=1000'
 */
#include <classay/plugin.h>

#include <stdio.h>

static const char *source =
    "kernel void sdot(global const float *x, global const float *y, global float *result,\n"
    "                 long x_start, long y_start, long result_offset, long n, long incx, long "
    "incy)\n"
    "{\n"
    "    float sum = 0;\n"
    "    for (long i = 0; i < n; i++)\n"
    "        sum += x[x_start + i * incx] * y[y_start + i * incy];\n"
    "    result[result_offset] = sum;\n"
    "}\n";

static cl_command_queue queue;
static cl_kernel kernel;

static classay_status check(cl_int code, classay_error *error)
{
    if (code == CL_SUCCESS)
        return CLASSAY_OK;
    snprintf(error->message, sizeof error->message, "OpenCL error %d", code);
    return CLASSAY_OPENCL_ERROR;
}

static classay_status build(cl_command_queue given, const char *variant, void **state,
                            classay_error *error)
{
    queue = given;
    cl_context context;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_int code = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    if (code == CL_SUCCESS)
        kernel = clCreateKernel(program, "sdot", &code);
    return check(code, error);
}

static classay_status dot(void *state, const classay_dot_problem *problem, classay_buffer x,
                          classay_buffer y, classay_buffer result, const classay_events *events,
                          classay_error *error)
{
    if (problem->routine != CLASSAY_SDOT) {
        snprintf(error->message, sizeof error->message, "only sdot");
        return CLASSAY_UNSUPPORTED;
    }
    const cl_mem buffers[] = {x.memory, y.memory, result.memory};
    const cl_long numbers[] = {
        (cl_long)(x.offset + classay_dot_index(problem->n, problem->incx, 0)),
        (cl_long)(y.offset + classay_dot_index(problem->n, problem->incy, 0)),
        (cl_long)result.offset,
        problem->n,
        problem->incx,
        problem->incy};
    for (cl_uint i = 0; i < 3; i++)
        clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    for (cl_uint i = 0; i < 6; i++)
        clSetKernelArg(kernel, 3 + i, sizeof(cl_long), &numbers[i]);

    const classay_events given = events ? *events : (classay_events){0};
    return check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL,
                                        given.wait_count, given.wait_list, given.done),
                 error);
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .name = "example",
    .open = build,
    .dot = dot,
};

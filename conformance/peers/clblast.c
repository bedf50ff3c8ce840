/* CLBlast's dot products. */
#include "on_queue.h"

#include <clblast_c.h>

/* CLBlast makes a small buffer in each call. NVIDIA's driver takes far longer over that if the
 * program has no other small buffer alive, so one is kept. */
static cl_mem small_buffer;

static classay_status open_clblast(cl_command_queue queue, const char *variant, void **state,
                                   classay_error *error)
{
    const classay_status status = keep_queue(queue, variant, state, error);
    cl_context context;
    if (status == CLASSAY_OK && clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                                      &context, NULL) == CL_SUCCESS) {
        small_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, NULL);
        clEnqueueWriteBuffer(queue, small_buffer, CL_TRUE, 0, sizeof(cl_uint), &(cl_uint){0}, 0,
                             NULL, NULL);
    }
    return status;
}

static void close_clblast(void *state)
{
    clReleaseMemObject(small_buffer);
}

static classay_status dot(void *state, const classay_dot_problem *problem, classay_buffer x,
                          classay_buffer y, classay_buffer result, const classay_events *events,
                          classay_error *error)
{
    static __typeof__(CLBlastSdot) *const routines[CLASSAY_DOT_ROUTINE_COUNT] = {
        [CLASSAY_SDOT] = CLBlastSdot,   [CLASSAY_DDOT] = CLBlastDdot,
        [CLASSAY_CDOTU] = CLBlastCdotu, [CLASSAY_CDOTC] = CLBlastCdotc,
        [CLASSAY_ZDOTU] = CLBlastZdotu, [CLASSAY_ZDOTC] = CLBlastZdotc};
    if (!routines[problem->routine])
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "CLBlast has no mixed-precision dot");
    if (problem->n <= 0 || problem->incx <= 0 || problem->incy <= 0)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED,
                            "CLBlast takes only positive lengths and increments");

    cl_command_queue queue = state;
    const CLBlastStatusCode code = routines[problem->routine](
        (size_t)problem->n, result.memory, result.offset, x.memory, x.offset, (size_t)problem->incx,
        y.memory, y.offset, (size_t)problem->incy, &queue, NULL);
    if (code == CLBlastNoDoublePrecision)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the device has no fp64");
    return classay_check_opencl(code, "calling CLBlast", error);
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .claims = CLASSAY_COMPLEX_DOT,
    .name = "CLBlast",
    .open = open_clblast,
    .close = close_clblast,
    .dot = dot,
};

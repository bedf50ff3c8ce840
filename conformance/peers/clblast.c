/* CLBlast's dot products. */
#include "on_queue.h"

#include <clblast_c.h>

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
    .open = keep_queue,
    .dot = dot,
};

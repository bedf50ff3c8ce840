#include <classay/dot.h>

#include "dot.cl.h"
#include "spans.h"

enum { CHAINS = 4, SHORTEST_SPAN = 16384 };

static const char *const sources[] = {dot_cl, NULL};

static void check_routine(classay_call *call, classay_dot_routine routine)
{
    if ((unsigned)routine >= CLASSAY_DOT_ROUTINE_COUNT)
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "there is no dot routine %d", (int)routine);
    if (classay_dot_sum_type(routine) == CLASSAY_F64)
        classay_call_require_fp64(call);
}

static void enqueue(classay_call *call, const classay_dot_problem *problem, classay_buffer x,
                    classay_buffer y, classay_buffer result)
{
    if (!classay_call_ok(call))
        return;
    const classay_tuning *tuning = &call->handle->tuning;
    const classay_type element = classay_dot_vector_type(problem->routine);
    const classay_type sum = classay_dot_sum_type(problem->routine);
    const size_t lanes =
        tuning->cpu_shape ? 64 / classay_type_size(sum) : 16 / classay_type_size(element);
    classay_program *program = classay_call_program(
        call, sources, tuning->dot_group,
        "-DELEMENT=%s -DSUM=%s -DRESULT=%s -DLANES=%zu -DCHAINS=%d", classay_opencl_type(element),
        classay_opencl_type(sum), classay_opencl_type(classay_dot_result_type(problem->routine)),
        lanes, CHAINS);

    const int64_t n = problem->n > 0 ? problem->n : 0;
    int64_t incx = n > 1 ? problem->incx : 0;
    int64_t incy = n > 1 ? problem->incy : 0;
    if (incx < 0 && incy < 0) { /* the same pairs, in an order that can use vectors */
        incx = -incx;
        incy = -incy;
    }
    x.offset += classay_dot_index(n, incx, 0);
    y.offset += classay_dot_index(n, incy, 0);

    const classay_spans spans =
        classay_split(&call->handle->device, (uint64_t)n, tuning->dot_group,
                      tuning->dot_group * lanes * CHAINS, SHORTEST_SPAN, tuning->dot_spans);
    cl_mem span_sums = classay_call_scratch(call, 0, spans.count * classay_type_size(sum));
    const float addend = problem->routine == CLASSAY_SDSDOT ? problem->addend : 0;
    classay_call_launch(call, program, "sum_spans", spans.count, 1,
                        ARGS(BUFFER_ARGS(x), ARG(cl_long, incx), BUFFER_ARGS(y), ARG(cl_long, incy),
                             ARG(cl_long, n), ARG(cl_uint, (cl_uint)spans.length),
                             ARG(cl_float, addend), ARG(cl_mem, span_sums), BUFFER_ARGS(result)));
    if (spans.count > 1)
        classay_call_launch(call, program, "sum_totals", 1, 1,
                            ARGS(ARG(cl_mem, span_sums), ARG(cl_ulong, spans.count),
                                 ARG(cl_float, addend), BUFFER_ARGS(result)));
}

classay_status classay_dot(classay_handle *handle, const classay_dot_problem *problem,
                           classay_buffer x, classay_buffer y, classay_buffer result,
                           const classay_events *events, classay_error *error)
{
    classay_call call = classay_call_begin(handle, events, error);
    check_routine(&call, problem->routine);
    const size_t size = classay_type_size(classay_dot_vector_type(problem->routine));
    const classay_operand operands[] = {
        {"x", x, classay_dot_extent(problem->n, problem->incx), size, false},
        {"y", y, classay_dot_extent(problem->n, problem->incy), size, false},
        {"result", result, 1, classay_type_size(classay_dot_result_type(problem->routine)), true},
    };
    classay_call_check_operands(&call, operands, sizeof operands / sizeof *operands);
    enqueue(&call, problem, x, y, result);
    return classay_call_end(&call);
}

classay_status classay_dot_host(classay_handle *handle, const classay_dot_problem *problem,
                                const void *x, const void *y, double *result, classay_error *error)
{
    classay_call call = classay_call_begin(handle, NULL, error);
    check_routine(&call, problem->routine);
    const size_t size = classay_type_size(classay_dot_vector_type(problem->routine));
    const classay_type result_type = classay_dot_result_type(problem->routine);
    const classay_buffer staged[] = {
        classay_call_stage(&call, x, classay_dot_extent(problem->n, problem->incx), size),
        classay_call_stage(&call, y, classay_dot_extent(problem->n, problem->incy), size),
        classay_call_stage(&call, NULL, 1, classay_type_size(result_type)),
    };
    enqueue(&call, problem, staged[0], staged[1], staged[2]);

    union {
        float f32;
        double f64;
    } value = {0};
    classay_call_read(&call, staged[2].memory, classay_type_size(result_type), &value);
    *result = result_type == CLASSAY_F32 ? (double)value.f32 : value.f64;
    for (size_t i = 0; i < sizeof staged / sizeof *staged; i++)
        classay_unstage(staged[i]);
    return classay_call_end(&call);
}

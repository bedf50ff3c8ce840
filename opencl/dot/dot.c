#include <classay/dot.h>

#include "call.h"
#include "dot.cl.h"
#include "type_names.h"

#include <string.h>

enum {
    CHAINS = 4,
    SHORTEST_SPAN = 16384, /* that repays a second launch, or waking another core */
    /* Mesa's llvmpipe silently ends a work-item's loops after 65,535 turns in all. */
    MOST_ELEMENTS_PER_ITEM = 1 << 14,
    MOST_ELEMENTS_PER_CORE = 1 << 30,
    SMALL_GROUP = 32,
    LONGEST_TINY_DOT = 32,
    TINY_DOTS_PER_ELEMENT = 200, /* with fewer, a group for each dot finishes sooner */
    TINY_DOTS_PER_CORE = 256,    /* at a time */
};

static const char *const sources[] = {dot_cl, NULL};
static const classay_dot_batch one_dot = {1, 0, 0};

typedef struct {
    classay_buffer x, y, results;
} dot_buffers;

static void check_routine(classay_call *call, classay_dot_routine routine)
{
    if ((unsigned)routine >= CLASSAY_DOT_ROUTINE_COUNT)
        CALL_FAIL(call, CLASSAY_BAD_ARGUMENT, "there is no dot routine %d", (int)routine);
    if (classay_dot_sum_type(routine) == CLASSAY_F64)
        classay_call_require_fp64(call);
}

/* A span is whole strides of the vector loop, and the batch has about dot.spans for each unit. */
static uint64_t span_length(const classay_handle *handle, uint64_t n, uint64_t dots, unsigned group,
                            uint64_t stride)
{
    const classay_tuning *tuning = &handle->tuning;
    const uint64_t wanted = (uint64_t)handle->device.compute_units * tuning->dot_spans;
    const uint64_t even_share = divide_up(n, divide_up(wanted, dots));
    const uint64_t least = tuning->has_ptx ? stride : SHORTEST_SPAN;
    const uint64_t most = handle->device.vector_lanes > 1 && tuning->cpu_shape
                              ? MOST_ELEMENTS_PER_CORE
                              : (uint64_t)group * MOST_ELEMENTS_PER_ITEM;
    return round_up(smaller(larger(even_share, least), most), stride);
}

static void launch(classay_call *call, const classay_dot_problem *problem,
                   const classay_dot_batch *batch, dot_buffers at)
{
    if (!classay_call_ok(call) || batch->count == 0)
        return;
    const classay_tuning *tuning = &call->handle->tuning;
    const classay_dot_routine routine = problem->routine;
    const classay_type element = classay_dot_vector_type(routine);
    const classay_type sum = classay_dot_sum_type(routine);
    const size_t parts = classay_dot_parts(routine);
    const int64_t n = problem->n > 0 ? problem->n : 0;
    const size_t lanes =
        tuning->cpu_shape ? 64 / classay_type_size(sum) : 16 / classay_type_size(element);

    /* Many short dots would leave most of each large group idle. */
    const bool is_short = batch->count > 1 && (uint64_t)n < tuning->groups.dot * lanes * CHAINS;
    const unsigned group =
        is_short ? (unsigned)smaller(tuning->groups.dot, SMALL_GROUP) : tuning->groups.dot;
    classay_program *program = classay_call_program(
        call, sources, group,
        "-DELEMENT=%s -DSUM=%s -DRESULT=%s -DPARTS=%zu -DCONJUGATES=%d -DLANES=%zu -DCHAINS=%d",
        classay_opencl_type(element), classay_opencl_type(sum),
        classay_opencl_type(classay_dot_result_type(routine)), parts,
        classay_dot_conjugates(routine), lanes, CHAINS);

    int64_t incx = n > 1 ? problem->incx : 0;
    int64_t incy = n > 1 ? problem->incy : 0;
    if (incx < 0 && incy < 0) { /* the same pairs, in an order that can use vectors */
        incx = -incx;
        incy = -incy;
    }
    at.x.offset += classay_dot_index(n, incx, 0);
    at.y.offset += classay_dot_index(n, incy, 0);

    const float addend = routine == CLASSAY_SDSDOT ? problem->addend : 0;
    if (n <= LONGEST_TINY_DOT && batch->count > (uint64_t)(n + 1) * TINY_DOTS_PER_ELEMENT) {
        const cl_uint each = tuning->cpu_shape ? TINY_DOTS_PER_CORE : 1;
        classay_call_launch(
            call, program, "sum_tiny_dots", divide_up(batch->count, (uint64_t)group * each), 1,
            ARGS(BUFFER_ARGS(at.x), ARG(cl_long, incx), ARG(cl_ulong, batch->x_stride),
                 BUFFER_ARGS(at.y), ARG(cl_long, incy), ARG(cl_ulong, batch->y_stride),
                 ARG(cl_uint, (cl_uint)n), ARG(cl_ulong, batch->count), ARG(cl_uint, each),
                 ARG(cl_float, addend), BUFFER_ARGS(at.results)));
        return;
    }

    const uint64_t span =
        span_length(call->handle, (uint64_t)n, batch->count, group, group * lanes * CHAINS / parts);
    const uint64_t spans = larger(divide_up((uint64_t)n, span), 1);
    const uint64_t groups = spans * batch->count;
    if (spans > INT32_MAX || groups > INT32_MAX)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED, "the dots need more than 2^31 work-groups");
    cl_mem span_sums =
        classay_call_scratch(call, 0, spans > 1 ? groups * parts * classay_type_size(sum) : 0);
    cl_mem arrivals = classay_call_counters(call, spans > 1 ? batch->count : 1);
    classay_call_launch(
        call, program, "sum_spans", groups, 1,
        ARGS(BUFFER_ARGS(at.x), ARG(cl_long, incx), ARG(cl_ulong, batch->x_stride),
             BUFFER_ARGS(at.y), ARG(cl_long, incy), ARG(cl_ulong, batch->y_stride), ARG(cl_long, n),
             ARG(cl_uint, (cl_uint)span), ARG(cl_uint, (cl_uint)spans), ARG(cl_float, addend),
             ARG(cl_mem, span_sums), ARG(cl_mem, arrivals), BUFFER_ARGS(at.results)));
    if (spans > 1 && !tuning->has_device_fence)
        classay_call_launch(call, program, "sum_totals", batch->count, 1,
                            ARGS(ARG(cl_mem, span_sums), ARG(cl_uint, (cl_uint)spans),
                                 ARG(cl_float, addend), BUFFER_ARGS(at.results)));
}

static void enqueue(classay_call *call, const classay_dot_problem *problem,
                    const classay_dot_batch *batch, dot_buffers at)
{
    do
        launch(call, problem, batch, at);
    while (classay_call_retries(call));
}

static void check_operands(classay_call *call, const classay_dot_problem *problem,
                           const classay_dot_batch *batch, dot_buffers at, bool with_results)
{
    check_routine(call, problem->routine);
    const size_t size = classay_dot_element_size(problem->routine);
    const classay_operand operands[] = {
        {"x", at.x,
         classay_dot_batch_extent(problem->n, problem->incx, batch->count, batch->x_stride), size,
         false},
        {"y", at.y,
         classay_dot_batch_extent(problem->n, problem->incy, batch->count, batch->y_stride), size,
         false},
        {"result", at.results, with_results ? batch->count : 0,
         classay_dot_result_size(problem->routine), true},
    };
    classay_call_check_operands(call, operands, sizeof operands / sizeof *operands);
}

static void dot_and_read(classay_call *call, const classay_dot_problem *problem,
                         const classay_dot_batch *batch, classay_buffer x, classay_buffer y,
                         double *results)
{
    check_operands(call, problem, batch, (dot_buffers){x, y, {0}}, false);
    if (batch->count > INT32_MAX)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED, "a batch has at most 2^31 - 1 dots");
    const size_t bytes = batch->count * classay_dot_result_size(problem->routine);
    cl_mem answer = classay_call_answer(call, bytes);
    enqueue(call, problem, batch, (dot_buffers){x, y, {answer, 0}});
    classay_call_read_answer(call, answer, bytes, results);

    /* Floats are widened where they lie, from the last one down. */
    if (classay_call_ok(call) && classay_dot_result_type(problem->routine) == CLASSAY_F32) {
        for (size_t i = bytes / sizeof(float); i-- > 0;) {
            float narrow;
            memcpy(&narrow, (const char *)results + i * sizeof narrow, sizeof narrow);
            results[i] = (double)narrow;
        }
    }
}

classay_status classay_dot_batched(classay_handle *handle, const classay_dot_problem *problem,
                                   const classay_dot_batch *batch, classay_buffer x,
                                   classay_buffer y, classay_buffer results,
                                   const classay_events *events, classay_error *error)
{
    classay_call call = classay_call_begin(handle, events, error);
    const dot_buffers at = {x, y, results};
    check_operands(&call, problem, batch ? batch : &one_dot, at, true);
    enqueue(&call, problem, batch ? batch : &one_dot, at);
    return classay_call_end(&call);
}

classay_status classay_dot(classay_handle *handle, const classay_dot_problem *problem,
                           classay_buffer x, classay_buffer y, classay_buffer result,
                           const classay_events *events, classay_error *error)
{
    return classay_dot_batched(handle, problem, &one_dot, x, y, result, events, error);
}

classay_status classay_dot_read(classay_handle *handle, const classay_dot_problem *problem,
                                const classay_dot_batch *batch, classay_buffer x, classay_buffer y,
                                double *results, const classay_events *events, classay_error *error)
{
    classay_call call = classay_call_begin(handle, events, error);
    dot_and_read(&call, problem, batch ? batch : &one_dot, x, y, results);
    return classay_call_end(&call);
}

classay_status classay_dot_host(classay_handle *handle, const classay_dot_problem *problem,
                                const void *x, const void *y, double *result, classay_error *error)
{
    classay_call call = classay_call_begin(handle, NULL, error);
    check_routine(&call, problem->routine);
    const size_t size = classay_dot_element_size(problem->routine);
    const classay_buffer staged_x =
        classay_call_lend(&call, 0, x, classay_dot_extent(problem->n, problem->incx), size);
    const classay_buffer staged_y =
        classay_call_lend(&call, 1, y, classay_dot_extent(problem->n, problem->incy), size);
    dot_and_read(&call, problem, &one_dot, staged_x, staged_y, result);
    classay_unstage(staged_x);
    classay_unstage(staged_y);
    return classay_call_end(&call);
}

#include "textbook.h"

#include "textbook_dot.cl.h"
#include "trees.cl.h"

#include <string.h>

enum { MOST_GROUPS = 16 };

static const char *const sources[] = {trees_cl, textbook_dot_cl, NULL};
const textbook_form dot_forms[] = {{"doubling-tree", "-DDOUBLING_TREE"},
                                   {"strided-tree", "-DSTRIDED_TREE"},
                                   {"halving-tree", ""},
                                   {"atomic", "-DATOMIC"},
                                   {"serial", ""},
                                   {NULL, NULL}};

classay_status textbook_dot(void *state, const classay_dot_problem *problem, classay_buffer x,
                            classay_buffer y, classay_buffer result, const classay_events *events,
                            classay_error *error)
{
    const textbook *self = state;
    const char *options;
    classay_call call = textbook_begin(self, dot_forms, &options, events, error);
    const bool is_serial = strcmp(self->form, "serial") == 0;
    const bool is_atomic = strcmp(self->form, "atomic") == 0;
    if (problem->routine == CLASSAY_DDOT && !is_atomic)
        classay_call_require_fp64(&call);
    else if (problem->routine != CLASSAY_SDOT)
        CALL_FAIL(&call, CLASSAY_UNSUPPORTED, "this textbook form lacks the routine");

    const unsigned group = is_serial ? 1 : self->handle->tuning.groups.dot;
    classay_program *program = classay_call_program(
        &call, sources, group, "-DVALUE=%s -DCOMBINE=add %s",
        classay_opencl_type(classay_dot_vector_type(problem->routine)), options);
    const int64_t n = problem->n > 0 ? problem->n : 0;
    const uint64_t groups = is_serial ? 1 : smaller((uint64_t)n / group + 1, MOST_GROUPS);
    x.offset += classay_dot_index(n, problem->incx, 0);
    y.offset += classay_dot_index(n, problem->incy, 0);
    cl_mem sums = classay_call_scratch(&call, 0, MOST_GROUPS * sizeof(double));
    classay_call_zero(&call, sums, MOST_GROUPS * sizeof(double));
    classay_call_launch(&call, program, "sum_products", groups, 1,
                        ARGS(BUFFER_ARGS(x), ARG(cl_long, problem->incx), BUFFER_ARGS(y),
                             ARG(cl_long, problem->incy), ARG(cl_long, n), ARG(cl_mem, sums)));
    classay_call_launch(
        &call, program, "sum_sums", 1, 1,
        ARGS(ARG(cl_mem, sums), ARG(cl_uint, (cl_uint)groups), BUFFER_ARGS(result)));
    return classay_call_end(&call);
}

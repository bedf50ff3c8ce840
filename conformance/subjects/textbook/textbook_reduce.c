#include "textbook.h"

#include "textbook_reduce.cl.h"
#include "trees.cl.h"

#include <string.h>

enum { RUN_OF, GROUP_TOTALS, RUNS, STARTS };

static const char *const sources[] = {trees_cl, textbook_reduce_cl, NULL};
const textbook_form reduce_forms[] = {{"doubling-tree", "-DDOUBLING_TREE"},
                                      {"blelloch-scan", "-DBLELLOCH"},
                                      {"atomic", "-DATOMIC"},
                                      {"serial", ""},
                                      {NULL, NULL}};

classay_status textbook_reduce(void *state, const classay_reduce_problem *problem,
                               classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                               classay_buffer out_values, classay_buffer count,
                               const classay_events *events, classay_error *error)
{
    const textbook *self = state;
    const char *options;
    classay_call call = textbook_begin(self, reduce_forms, &options, events, error);
    const bool is_serial = strcmp(self->form, "serial") == 0;
    const bool is_atomic = strcmp(self->form, "atomic") == 0;
    const bool is_real = problem->value_type == CLASSAY_F32;
    const bool is_sum = problem->op == CLASSAY_SUM;
    if (classay_type_size(problem->key_type) != 4 || classay_type_size(problem->value_type) != 4 ||
        problem->op == CLASSAY_FIRST || problem->n > INT32_MAX || (is_real && is_atomic))
        CALL_FAIL(&call, CLASSAY_UNSUPPORTED, "this textbook form lacks the type or operator");

    const char *op = is_sum ? "add" : classay_reduce_op_names[problem->op];
    const unsigned group = is_serial ? 1 : self->handle->tuning.groups.reduce;
    classay_program *program = classay_call_program(
        &call, sources, group,
        "-DVALUE=%s -DCOMBINE=%s%s -DCOMBINE_ATOMICALLY=atomic_%s -DIS_SUM=%d %s",
        classay_opencl_type(is_sum && !is_real ? CLASSAY_U32 : problem->value_type),
        is_real && !is_sum ? "f" : "", op, op, is_sum, options);
    const cl_uint n = (cl_uint)problem->n;
#define ARRAY_ARGS                                                                          \
    BUFFER_ARGS(keys), BUFFER_ARGS(values), BUFFER_ARGS(out_keys), BUFFER_ARGS(out_values), \
        ARG(cl_uint, n)
    if (is_serial) {
        classay_call_launch(&call, program, "reduce_serially", 1, 1,
                            ARGS(ARRAY_ARGS, BUFFER_ARGS(count)));
        return classay_call_end(&call);
    }

    const uint64_t groups = n / group + 1;
    cl_mem run_of = classay_call_scratch(&call, RUN_OF, groups * group * sizeof(cl_uint));
    cl_mem totals = classay_call_scratch(&call, GROUP_TOTALS, groups * sizeof(cl_uint));
    cl_mem runs = classay_call_scratch(&call, RUNS, sizeof(cl_uint));
    cl_mem starts = classay_call_scratch(&call, STARTS, groups * group * sizeof(cl_uint));
    classay_call_launch(
        &call, program, "scan_flags", groups, 1,
        ARGS(BUFFER_ARGS(keys), ARG(cl_uint, n), ARG(cl_mem, run_of), ARG(cl_mem, totals)));
    classay_call_launch(&call, program, "scan_totals", 1, 1,
                        ARGS(ARG(cl_mem, totals), ARG(cl_uint, (cl_uint)groups), ARG(cl_mem, runs),
                             BUFFER_ARGS(count)));
    classay_call_launch(
        &call, program, "start_runs", groups, 1,
        ARGS(ARRAY_ARGS, ARG(cl_mem, run_of), ARG(cl_mem, totals), ARG(cl_mem, starts)));
    cl_uint run_count = 0;
    classay_call_read(&call, runs, sizeof run_count, &run_count);
    if (run_count > 0 && run_count <= n)
        classay_call_launch(&call, program, "combine_runs", is_atomic ? groups : run_count, 1,
                            ARGS(ARRAY_ARGS, ARG(cl_mem, is_atomic ? run_of : starts)));
    return classay_call_end(&call);
}

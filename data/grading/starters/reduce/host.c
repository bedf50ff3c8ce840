#include "support.h"

enum { GROUP_SIZE = 64 };

static cl_kernel mark_heads, sum_runs;

static classay_status start(cl_command_queue given, const char *variant, void **state,
                            classay_error *error)
{
    use_queue(given);
    cl_program program = build_program((const char *[]){"kernel.cl", NULL}, "");
    mark_heads = find_kernel(program, "mark_heads");
    sum_runs = find_kernel(program, "sum_runs");
    return CLASSAY_OK;
}

/* Replaces each mark with the sum of those before it, and returns the sum of all. */
static cl_ulong scan(cl_mem marks, size_t n)
{
    cl_int code;
    cl_uint *items = clEnqueueMapBuffer(queue, marks, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                        n * sizeof *items, 0, NULL, NULL, &code);
    CHECK(code);
    cl_uint sum = 0;
    for (size_t i = 0; i < n; i++) {
        const cl_uint mark = items[i];
        items[i] = sum;
        sum += mark;
    }
    CHECK(clEnqueueUnmapMemObject(queue, marks, items, 0, NULL, NULL));
    return sum;
}

static classay_status reduce(void *state, const classay_reduce_problem *problem,
                             classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                             classay_buffer out_values, classay_buffer count,
                             const classay_events *events, classay_error *error)
{
    if (problem->key_type != CLASSAY_I32 || problem->value_type != CLASSAY_I32 ||
        problem->op != CLASSAY_SUM || events)
        return decline(error, "this is i32-sum on an ordered queue only");

    const size_t n = problem->n;
    cl_ulong runs = 0;
    if (n > 0) { /* OpenCL has no empty buffers or launches */
        cl_mem marks = new_buffer(n * sizeof(cl_uint));
        SET_ARGUMENTS(mark_heads, ARG(cl_mem, keys.memory), ARG(cl_ulong, keys.offset),
                      ARG(cl_ulong, n), ARG(cl_mem, marks));
        launch(mark_heads, n, GROUP_SIZE);
        runs = scan(marks, n);
        SET_ARGUMENTS(sum_runs, ARG(cl_mem, keys.memory), ARG(cl_ulong, keys.offset),
                      ARG(cl_mem, values.memory), ARG(cl_ulong, values.offset), ARG(cl_ulong, n),
                      ARG(cl_mem, marks), ARG(cl_mem, out_keys.memory),
                      ARG(cl_ulong, out_keys.offset), ARG(cl_mem, out_values.memory),
                      ARG(cl_ulong, out_values.offset));
        launch(sum_runs, n, GROUP_SIZE);
        CHECK(clReleaseMemObject(marks));
    }
    CHECK(clEnqueueWriteBuffer(queue, count.memory, CL_TRUE, count.offset * sizeof runs,
                               sizeof runs, &runs, 0, NULL, NULL));
    return CLASSAY_OK;
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION, .name = "submission", .open = start, .reduce = reduce};

#include "support.h"

enum { GROUPS = 64, GROUP_SIZE = 64 };

static cl_kernel sum_products;
static cl_mem group_sums;

static classay_status start(cl_command_queue given, const char *variant, void **state,
                            classay_error *error)
{
    use_queue(given);
    sum_products =
        find_kernel(build_program((const char *[]){"kernel.cl", NULL}, ""), "sum_products");
    group_sums = new_buffer(GROUPS * sizeof(float));
    return CLASSAY_OK;
}

static classay_status dot(void *state, const classay_dot_problem *problem, classay_buffer x,
                          classay_buffer y, classay_buffer result, const classay_events *events,
                          classay_error *error)
{
    if (problem->routine != CLASSAY_SDOT || events)
        return decline(error, "this is sdot on an ordered queue only");

    /* With a negative increment, element 0 is at the far end. */
    const size_t x_start = x.offset + classay_dot_index(problem->n, problem->incx, 0);
    const size_t y_start = y.offset + classay_dot_index(problem->n, problem->incy, 0);
    SET_ARGUMENTS(sum_products, ARG(cl_mem, x.memory), ARG(cl_long, x_start),
                  ARG(cl_long, problem->incx), ARG(cl_mem, y.memory), ARG(cl_long, y_start),
                  ARG(cl_long, problem->incy), ARG(cl_long, problem->n), ARG(cl_mem, group_sums),
                  {GROUP_SIZE * sizeof(float), NULL});
    launch(sum_products, GROUPS * GROUP_SIZE, GROUP_SIZE);

    float sums[GROUPS];
    CHECK(clEnqueueReadBuffer(queue, group_sums, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL));
    float total = 0;
    for (size_t i = 0; i < GROUPS; i++)
        total += sums[i];
    CHECK(clEnqueueWriteBuffer(queue, result.memory, CL_TRUE, result.offset * sizeof total,
                               sizeof total, &total, 0, NULL, NULL));
    return CLASSAY_OK;
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION, .name = "submission", .open = start, .dot = dot};

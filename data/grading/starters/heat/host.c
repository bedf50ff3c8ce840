#include "support.h"

enum { GROUP_WIDTH = 16, GROUP_HEIGHT = 8 };

static cl_kernel step_world;

static classay_status start(cl_command_queue given, const char *variant, void **state,
                            classay_error *error)
{
    use_queue(given);
    step_world = find_kernel(build_program((const char *[]){"kernel.cl", NULL}, ""), "step_world");
    return CLASSAY_OK;
}

/* The given arrays start part-way into their buffers. The kernel works on copies that do not. */
static cl_mem copy_of(classay_buffer array, size_t cells, size_t cell_bytes)
{
    cl_mem copy = new_buffer(cells * cell_bytes);
    CHECK(clEnqueueCopyBuffer(queue, array.memory, copy, array.offset * cell_bytes, 0,
                              cells * cell_bytes, 0, NULL, NULL));
    return copy;
}

static classay_status heat(void *state, const classay_heat_problem *problem, classay_buffer kinds,
                           classay_buffer before, classay_buffer after,
                           const classay_events *events, classay_error *error)
{
    const size_t cells = (size_t)problem->width * problem->height;
    if (events)
        return decline(error, "this needs an ordered queue");
    if (cells == 0) /* OpenCL has no empty buffers or launches */
        return CLASSAY_OK;

    const float outer = problem->alpha * problem->dt;
    const float inner = 1 - outer / 4;
    const size_t group_size[] = {GROUP_WIDTH, GROUP_HEIGHT};
    const size_t global_size[] = {round_up(problem->width, GROUP_WIDTH),
                                  round_up(problem->height, GROUP_HEIGHT)};
    cl_mem cell_kinds = copy_of(kinds, cells, sizeof(cl_uchar));
    cl_mem current = copy_of(before, cells, sizeof(float));
    cl_mem next = new_buffer(cells * sizeof(float));
    for (uint32_t step = 0; step < problem->steps; step++) {
        SET_ARGUMENTS(step_world, ARG(cl_uint, problem->width), ARG(cl_uint, problem->height),
                      ARG(float, inner), ARG(float, outer), ARG(cl_mem, cell_kinds),
                      ARG(cl_mem, current), ARG(cl_mem, next));
        CHECK(clEnqueueNDRangeKernel(queue, step_world, 2, NULL, global_size, group_size, 0, NULL,
                                     NULL));
        cl_mem written = next;
        next = current;
        current = written;
    }
    CHECK(clEnqueueCopyBuffer(queue, current, after.memory, 0, after.offset * sizeof(float),
                              cells * sizeof(float), 0, NULL, NULL));
    CHECK(clReleaseMemObject(cell_kinds));
    CHECK(clReleaseMemObject(current));
    CHECK(clReleaseMemObject(next));
    return CLASSAY_OK;
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION, .name = "submission", .open = start, .heat = heat};

#include "textbook.h"

#include "textbook_heat.cl.h"

static const char *const sources[] = {textbook_heat_cl, NULL};
const textbook_form heat_forms[] = {
    {"direct", "-DDIRECT"}, {"local-tile", "-DLOCAL_TILE"}, {"one-group", ""}, {NULL, NULL}};

classay_status textbook_heat(void *state, const classay_heat_problem *problem, classay_buffer kinds,
                             classay_buffer before, classay_buffer after,
                             const classay_events *events, classay_error *error)
{
    const textbook *self = state;
    const char *options;
    classay_call call = textbook_begin(self, heat_forms, &options, events, error);
    const unsigned group = self->handle->tuning.groups.heat;
    classay_program *program = classay_call_program(&call, sources, group, "%s", options);
    const cl_uint cells = problem->width * problem->height;
    const classay_buffer spare = {classay_call_scratch(&call, 0, cells * sizeof(float)), 0};

    /* The steps alternate between two arrays, in the order that ends in `after`. */
    const classay_buffer arrays[] = {after, spare};
    classay_call_copy(&call, before, arrays[problem->steps % 2], cells, sizeof(float));
    const bool is_one_group = !*options;
    for (cl_uint left = problem->steps, steps; left > 0 && cells > 0; left -= steps) {
        steps = is_one_group ? left : 1;
        classay_call_launch(&call, program, "step_world",
                            is_one_group ? 1 : divide_up(problem->width, group),
                            is_one_group ? 1 : problem->height,
                            ARGS(BUFFER_ARGS(kinds), BUFFER_ARGS(arrays[left % 2]),
                                 BUFFER_ARGS(arrays[1 - left % 2]), ARG(cl_uint, problem->width),
                                 ARG(cl_uint, cells), ARG(cl_float, problem->alpha * problem->dt),
                                 ARG(cl_uint, steps)));
    }
    return classay_call_end(&call);
}

/* The coursework's three versions, each of which takes one step in a launch. */
#include "run.h"

#include "heat_ladder.cl.h"
#include "heat_rule.cl.h"

#include <stdlib.h>

static const char *const sources[] = {heat_rule_cl, heat_ladder_cl, NULL};

static void step(const classay_heat_run *run, classay_program *program, const char *kernel,
                 classay_buffer kinds_or_flags, classay_buffer from, classay_buffer to)
{
    classay_call_launch(
        run->call, program, kernel, divide_up(run->cells, classay_program_group_size(program)), 1,
        ARGS(BUFFER_ARGS(kinds_or_flags), BUFFER_ARGS(from), BUFFER_ARGS(to),
             ARG(cl_uint, run->problem->width), ARG(cl_uint, run->cells), WEIGHTS_ARG(run)));
}

/* The world goes back to the host after each step, and out again for the next. */
static void step_with_copies(classay_heat_run *run, classay_program *program)
{
    classay_call *call = run->call;
    const size_t bytes = run->cells * sizeof(float);
    const classay_buffer input = {classay_call_scratch(call, SPARE_TEMPERATURES, bytes), 0};
    const classay_buffer output = {classay_call_scratch(call, FOR_EACH_CELL, bytes), 0};
    float *on_host = malloc(bytes);
    if (!on_host)
        CALL_FAIL(call, CLASSAY_OUT_OF_MEMORY, "no memory for a copy of the world");
    classay_call_copy(call, run->latest, input, run->cells, sizeof(float));
    for (uint32_t done = 0; done < run->problem->steps && classay_call_ok(call); done++) {
        if (run->watch)
            run->watch(run->user, done);
        step(run, program, "step_by_kinds", run->kinds, input, output);
        classay_call_read(call, output.memory, bytes, on_host);
        classay_call_write(call, input.memory, bytes, on_host);
    }
    classay_call_copy(call, input, run->after, run->cells, sizeof(float));
    free(on_host);
}

/* The world stays on the device, and two buffers swap roles. */
static void step_double_buffered(classay_heat_run *run, classay_program *program,
                                 const char *kernel, classay_buffer kinds_or_flags)
{
    classay_heat_begin_passes(run, run->problem->steps);
    while (run->passes_left > 0 && classay_call_ok(run->call)) {
        step(run, program, kernel, kinds_or_flags, run->latest, classay_heat_target(run));
        classay_heat_end_pass(run, 1);
    }
}

static classay_buffer pack_flags(const classay_heat_run *run, classay_program *program)
{
    cl_mem flags = classay_call_scratch(run->call, FOR_EACH_CELL, run->cells * sizeof(cl_uint));
    classay_call_launch(run->call, program, "pack_flags",
                        divide_up(run->cells, classay_program_group_size(program)), 1,
                        ARGS(BUFFER_ARGS(run->kinds), ARG(cl_uint, run->problem->width),
                             ARG(cl_uint, run->cells), ARG(cl_mem, flags)));
    return (classay_buffer){flags, 0};
}

void classay_heat_step_singly(classay_heat_run *run)
{
    const classay_handle *handle = run->call->handle;
    classay_program *program = classay_call_program(
        run->call, sources, handle->tuning.groups.ladder, "-DLANES=1 %s", run->division_option);
    if (!program)
        return;
    if (handle->tuning.heat_form == HEAT_COPYING)
        step_with_copies(run, program);
    else if (handle->tuning.heat_form == HEAT_DOUBLE_BUFFERED)
        step_double_buffered(run, program, "step_by_kinds", run->kinds);
    else
        step_double_buffered(run, program, "step_by_flags", pack_flags(run, program));
}

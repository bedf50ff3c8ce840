#include "run.h"

/* In cell updates for each compute unit: the host form waits this often, so that a long run never
 * piles up millions of commands. */
#define WORK_BETWEEN_WAITS (UINT64_C(1) << 29)
enum { MOST_PASSES_BETWEEN_WAITS = 4096 };

void classay_heat_begin_passes(classay_heat_run *run, uint64_t passes)
{
    run->passes_left = passes;
    run->spare.memory = classay_call_scratch(run->call, SPARE_TEMPERATURES,
                                             passes > 1 ? run->cells * sizeof(float) : 0);
}

void classay_heat_end_pass(classay_heat_run *run, uint32_t steps)
{
    run->latest = classay_heat_target(run);
    run->passes_left--;
    run->steps_done += steps;
    run->work_queued +=
        larger((uint64_t)run->cells * steps / run->call->handle->device.compute_units,
               WORK_BETWEEN_WAITS / MOST_PASSES_BETWEEN_WAITS);
    if (!run->watch || run->work_queued < WORK_BETWEEN_WAITS)
        return;
    run->work_queued = 0;
    classay_call_read(run->call, run->latest.memory, 1, &(uint8_t){0});
    if (classay_call_ok(run->call))
        run->watch(run->user, run->steps_done);
}

static void take_steps(classay_heat_run run)
{
    run.cells = run.problem->width * run.problem->height;
    const float neighbour_weight = run.problem->alpha * run.problem->dt;
    run.weights = (classay_heat_weights){1 - neighbour_weight / 4, neighbour_weight};
    run.division_option =
        run.call->handle->device.divides_exactly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
    if (run.cells == 0 || run.problem->steps == 0)
        classay_call_copy(run.call, run.latest, run.after, run.cells, sizeof(float));
    else if (run.call->handle->tuning.heat_form >= HEAT_COPYING)
        classay_heat_step_singly(&run);
    else
        classay_heat_step_in_blocks(&run);
}

static void enqueue(classay_heat_run run)
{
    do
        take_steps(run);
    while (classay_call_retries(run.call));
}

classay_status classay_heat(classay_handle *handle, const classay_heat_problem *problem,
                            classay_buffer kinds, classay_buffer before, classay_buffer after,
                            const classay_events *events, classay_error *error)
{
    const classay_status status = classay_heat_check_size(problem->width, problem->height, error);
    if (status != CLASSAY_OK)
        return status;
    classay_call call = classay_call_begin(handle, events, error);
    const size_t cells = (size_t)problem->width * problem->height;
    const classay_operand operands[] = {
        {"kinds", kinds, cells, 1, false},
        {"before", before, cells, sizeof(float), false},
        {"after", after, cells, sizeof(float), true},
    };
    classay_call_check_operands(&call, operands, sizeof operands / sizeof *operands);
    if (classay_call_ok(&call))
        enqueue((classay_heat_run){&call, problem, kinds, .latest = before, .after = after});
    return classay_call_end(&call);
}

static void watch_nothing(void *user, uint32_t steps_done)
{
    (void)user;
    (void)steps_done;
}

classay_status classay_heat_host(classay_handle *handle, const classay_heat_problem *problem,
                                 const uint8_t *kinds, float *temperatures, classay_error *error)
{
    return classay_heat_host_watched(handle, problem, kinds, temperatures, watch_nothing, NULL,
                                     error);
}

classay_status classay_heat_host_watched(classay_handle *handle,
                                         const classay_heat_problem *problem, const uint8_t *kinds,
                                         float *temperatures, classay_heat_watcher *watch,
                                         void *user, classay_error *error)
{
    const classay_status status = classay_heat_check(problem, kinds, error);
    if (status != CLASSAY_OK)
        return status;
    classay_call call = classay_call_begin(handle, NULL, error);
    const size_t cells = (size_t)problem->width * problem->height;
    classay_buffer staged[3];
    staged[0] = classay_call_lend(&call, 0, kinds, cells, 1);
    staged[1] = classay_call_lend(&call, 1, temperatures, cells, sizeof(float));
    staged[2] = classay_call_lend_output(&call, 2, NULL, cells, sizeof(float));
    if (classay_call_ok(&call))
        enqueue((classay_heat_run){&call, problem, staged[0], .latest = staged[1],
                                   .after = staged[2], .watch = watch, .user = user});
    classay_call_read(&call, staged[2].memory, cells * sizeof(float), temperatures);
    for (size_t i = 0; i < sizeof staged / sizeof *staged; i++)
        classay_unstage(staged[i]);
    return classay_call_end(&call);
}

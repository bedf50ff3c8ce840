#include "oracle_runs.h"

#include <glib.h>

/* In cell updates by the oracle: what starting OpenCL takes, and what a launch does. */
#define START_UP_UPDATES 2.5e8
#define LEAST_UPDATES_A_STEP 1024.0
#define ORACLE_UPDATES_BETWEEN_REPORTS 1e8

static double cells_of(const classay_heat_problem *problem)
{
    return (double)problem->width * problem->height;
}

bool repays_start_up(const classay_heat_problem *problem)
{
    /* Even a CPU device is six times as fast, but it steps margins too. Moving the world there and
     * back takes about one step. */
    const double on_device =
        LEAST_UPDATES_A_STEP + (problem->width + 32.0) * (problem->height + 32.0) / 6;
    return problem->steps > 1 &&
           (problem->steps - 1) * (cells_of(problem) - on_device) > START_UP_UPDATES;
}

classay_status ref_heat_watched(const classay_heat_problem *problem, const uint8_t *kinds,
                                float *temperatures, classay_heat_watcher *watch, void *user,
                                classay_error *error)
{
    const double most = ORACLE_UPDATES_BETWEEN_REPORTS / (cells_of(problem) + 1) + 4;
    classay_heat_problem part = *problem;
    classay_status status = CLASSAY_OK;
    for (uint32_t done = 0; done < problem->steps && status == CLASSAY_OK; done += part.steps) {
        watch(user, done);
        part.steps = (uint32_t)MIN(problem->steps - done, most);
        status = classay_ref_heat(&part, kinds, temperatures, error);
    }
    return status;
}

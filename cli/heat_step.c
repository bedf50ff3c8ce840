/* Stepping a world for `classay heat step`: where it runs, and what the user sees meanwhile. */
#include "heat.h"

#include "clock.h"
#include "driver_cache.h"
#include "heat/exact_heat.h"
#include "heat/hpce_device.h"
#include "heat/oracle_runs.h"

#include <inttypes.h>
#include <unistd.h>

enum { QUIET_SECONDS = 1, REPORTS_A_SECOND = 10 };

typedef struct {
    uint32_t steps;
    double start, next_report;
} progress;

static void show_progress(void *user, uint32_t steps_done)
{
    progress *run = user;
    const double now = seconds_now();
    if (now < run->next_report || steps_done == 0 || !isatty(STDERR_FILENO))
        return;
    run->next_report = now + 1.0 / REPORTS_A_SECOND;
    fprintf(stderr, "\r\033[KStep %" PRIu32 " of %" PRIu32 ", about %.0f s to go", steps_done,
            run->steps, (now - run->start) * (run->steps - steps_done) / steps_done);
}

static classay_status step_on_device(const classay_device *device, const char *variant,
                                     classay_world *world, const classay_heat_problem *problem,
                                     progress *run, classay_error *error)
{
    classay_handle *handle;
    classay_status status = classay_open(device, variant, &handle, error);
    if (status == CLASSAY_OK && !heat_can_be_exact(device))
        complain(0,
                 "note: %s %s, so the last digits may differ from the coursework's. --device ref "
                 "is exact",
                 device->name,
                 device->keeps_subnormals ? "does not divide exactly" : "flushes subnormals");
    if (status == CLASSAY_OK)
        status = classay_heat_host_watched(handle, problem, world->kinds, world->temperatures,
                                           show_progress, run, error);
    classay_destroy(handle);
    return status;
}

classay_status step_world(const step_options *wanted, classay_world *world, classay_error *error)
{
    const classay_heat_problem problem = {world->width, world->height, world->alpha, wanted->dt,
                                          wanted->steps};
    if (classay_heat_check(&problem, world->kinds, error) != CLASSAY_OK)
        return CLASSAY_BAD_FILE;
    fprintf(stderr, "Stepping by dt=%g for n=%" PRIu32 "\n", (double)problem.dt, problem.steps);

    const char *usual = g_getenv("CLASSAY_DEVICE");
    const bool is_named = wanted->device || (usual && *usual);
    chosen_device chosen = {.is_oracle = true};
    classay_status status = CLASSAY_OK;
    if (!is_named && hpce_device_is_selected()) {
        chosen.is_oracle = false;
        provide_driver_cache();
        status = hpce_selected_device(&chosen.device, error);
    } else if (is_named || wanted->variant || repays_start_up(&problem)) {
        status = choose_device(wanted->device, &chosen, error);
    }
    if (status == CLASSAY_OK && chosen.is_oracle && wanted->variant)
        status = CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "the oracle has no variants");
    if (status != CLASSAY_OK)
        return status;

    const double start = seconds_now();
    progress run = {problem.steps, start, start + QUIET_SECONDS};
    status = chosen.is_oracle
                 ? ref_heat_watched(&problem, world->kinds, world->temperatures, show_progress,
                                    &run, error)
                 : step_on_device(&chosen.device, wanted->variant, world, &problem, &run, error);
    if (run.next_report > start + QUIET_SECONDS)
        fputs("\r\033[K", stderr);
    return status;
}

#include "run.h"

#include "heat_costs.h"
#include "measure.h"
#include "stages.h"

static void add_breakdown(runner *cases, json_t *record)
{
    add_equihash_stages(cases, record);
    add_heat_costs(cases, record);
}

int bench_command(char **arguments)
{
    const run_kind kind = {
        .name = "classay bench",
        .summary =
            "Times a subject, and judges what it produced. On a GPU the default level is large.",
        .list = bench_workloads,
        .exercise = measure_calls,
        .annotate = add_breakdown,
        .is_large_on_gpus = true,
    };
    return run_command(&kind, arguments);
}

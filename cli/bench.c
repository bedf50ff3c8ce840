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
        .summary = "Times a subject beside its peers, and judges what each produced.\nOn a GPU the "
                   "default level is large.",
        .list = bench_workloads,
        .is_benchmark = true,
        .annotate = add_breakdown,
    };
    return run_command(&kind, arguments);
}

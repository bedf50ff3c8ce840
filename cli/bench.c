#include "run.h"

#include "measure.h"
#include "stages.h"

int bench_command(char **arguments)
{
    const run_kind kind = {
        .name = "classay bench",
        .summary =
            "Times a subject, and judges what it produced. On a GPU the default level is large.",
        .list = bench_workloads,
        .exercise = measure_calls,
        .annotate = add_equihash_stages,
        .is_large_on_gpus = true,
    };
    return run_command(&kind, arguments);
}

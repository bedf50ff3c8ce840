#include "run.h"

#include "heat_costs.h"
#include "measure.h"
#include "results.h"
#include "stages.h"

static void add_breakdown(runner *cases, json_t *record)
{
    g_autofree char *path = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *program = g_shell_quote(path ? path : "classay");
    g_autofree char *variant = g_shell_quote(case_variant(text_field(record, "id")));
    g_autofree char *oracle = g_strdup_printf("%s heat step --device ref", program);
    g_autofree char *library = g_strdup_printf("%s heat step --device %zu --variant %s", program,
                                               runner_setup(cases)->device_index, variant);
    add_heat_costs(cases, &(step_commands){oracle, library}, record);
    add_equihash_stages(cases, record);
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

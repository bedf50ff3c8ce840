#include "reports.h"

#include "report/combine.h"
#include "report/report.h"

static bool are_two_runs_of_the_same_cases(const json_t *a, const json_t *b)
{
    return results_cases_in_common(a, b) > 0 &&
           strcmp(text_field(a, "shard"), text_field(b, "shard")) == 0;
}

static classay_status combine(char **paths, json_t **results, classay_error *error)
{
    classay_status status = results_read(paths[0], results, error);
    if (status == CLASSAY_OK && !paths[1])
        results_expect_all_shards(*results);
    json_auto_t *ids = results_ids(*results);
    for (char **path = paths + 1; *path && status == CLASSAY_OK; path++) {
        json_auto_t *next = NULL;
        status = results_read(*path, &next, error);
        if (status == CLASSAY_OK && !paths[2] && are_two_runs_of_the_same_cases(*results, next)) {
            results_compare(*results, next);
            json_decref(*results);
            *results = g_steal_pointer(&next);
        } else if (status == CLASSAY_OK) {
            status = results_merge(*results, ids, next, *path, error);
        }
    }
    return status;
}

static int show(reports *wanted, const json_t *results)
{
    FILE *terminal = reports_terminal(wanted);
    write_heading(terminal, results);
    const bool is_comparison = json_object_get(results, "worse");
    FOR_EACH_IN (results, "cases", record) {
        if (json_object_get(record, "timing") ||
            (is_comparison ? json_object_get(record, "was") != NULL
                           : is_failure(record_status(record))))
            write_case(terminal, record);
    }
    return reports_finish(wanted, results) ? exit_status_of_results(results) : EXIT_FAILED;
}

int report_command(char **arguments)
{
    reports wanted = {0};
    const GOptionEntry options[] = {REPORT_OPTIONS(&wanted), END_OF_OPTIONS};
    g_auto(GStrv) paths = parse_arguments(
        &(usage){
            "classay report", "RESULTS.json...",
            "Shows or converts one results file, merges shards, or shows what changed from the\n"
            "first to the second of two runs that have cases in common.",
            1, UINT_MAX, options},
        arguments);

    int exit_status = EXIT_NOT_RUN;
    if (paths) {
        classay_error error;
        json_auto_t *results = NULL;
        classay_status status = combine(paths, &results, &error);
        if (status == CLASSAY_OK)
            add_crossovers(results);
        if (status == CLASSAY_OK)
            status = reports_open(&wanted, (const char *const *)paths, results, &error);
        exit_status =
            status == CLASSAY_OK ? show(&wanted, results) : exit_status_of(status, &error);
    }
    reports_clear(&wanted);
    free_option_values(options);
    return exit_status;
}

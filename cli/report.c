#include "reports.h"

#include "report/combine.h"
#include "report/report.h"

static classay_status read_results(const char *path, json_t **results, classay_error *error)
{
    g_autofree char *text = NULL;
    const classay_status status = read_text_file(path, &text, error);
    return status == CLASSAY_OK ? results_parse(text, path, results, error) : status;
}

/* Two files with a case in common are compared, and then `worse` is not negative. */
static classay_status combine(char **paths, json_t **results, ptrdiff_t *worse,
                              classay_error *error)
{
    classay_status status = read_results(paths[0], results, error);
    for (char **path = paths + 1; *path && status == CLASSAY_OK; path++) {
        json_auto_t *next = NULL;
        status = read_results(*path, &next, error);
        if (status == CLASSAY_OK && !paths[2] && results_share_a_case(*results, next)) {
            *worse = (ptrdiff_t)results_compare(*results, next);
            json_decref(*results);
            *results = g_steal_pointer(&next);
        } else if (status == CLASSAY_OK) {
            status = results_merge(*results, next, *path, error);
        }
    }
    return status;
}

static int show(reports *wanted, const json_t *results, ptrdiff_t worse)
{
    FILE *terminal = reports_terminal(wanted);
    write_heading(terminal, results);
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        if (worse >= 0 ? *text_field(record, "was") != '\0'
                       : is_failure(record_status(record)) || json_object_get(record, "timing"))
            write_case(terminal, record);
    }
    if (!reports_finish(wanted, results))
        return EXIT_FAILED;
    if (worse < 0)
        return exit_status_of_results(results);
    return worse > 0 ? EXIT_FAILED : results_are_void(results) ? EXIT_NOT_RUN : EXIT_SUCCESS;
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
            1, UINT_MAX, options, NULL},
        arguments);

    int exit_status = EXIT_NOT_RUN;
    if (paths) {
        classay_error error;
        json_auto_t *results = NULL;
        ptrdiff_t worse = -1;
        classay_status status = combine(paths, &results, &worse, &error);
        if (status == CLASSAY_OK)
            status = reports_open(&wanted, &error);
        exit_status =
            status == CLASSAY_OK ? show(&wanted, results, worse) : exit_status_of(status, &error);
    }
    reports_clear(&wanted);
    free_option_values(options);
    return exit_status;
}

#include "reports.h"

#include "report/combine.h"
#include "report/report.h"

static bool would_lose_results(const char *path, size_t kind, const json_t *results)
{
    json_auto_t *stored = NULL;
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        results_read(path, &stored, NULL) != CLASSAY_OK)
        return false;
    return kind != JSON_REPORT ||
           (results && results_cases_in_common(stored, results) < results_count(stored).all);
}

classay_status reports_open(reports *wanted, const char *const *inputs, const json_t *results,
                            classay_error *error)
{
    for (size_t i = 0; i < REPORT_KINDS; i++) {
        for (const char *const *input = inputs; *input; input++)
            if (check_not_an_input(wanted->paths[i], *input, error) != CLASSAY_OK)
                return CLASSAY_BAD_ARGUMENT;
        if (would_lose_results(wanted->paths[i], i, results))
            return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                                "%s holds other results, so it is not written over",
                                wanted->paths[i]);
    }
    const classay_status status =
        outputs_open(wanted->files, (const char *const *)wanted->paths, REPORT_KINDS, error);
    /* The paths are proven good. Drafts are made again at the end, so a killed run leaves none. */
    for (size_t i = 0; i < REPORT_KINDS; i++)
        if (wanted->files[i].draft)
            output_clear(&wanted->files[i]);
    return status;
}

FILE *reports_terminal(const reports *wanted)
{
    for (size_t i = 0; i < REPORT_KINDS; i++)
        if (wanted->files[i].is_stdout)
            return stderr;
    return stdout;
}

int exit_status_of_results(const json_t *results)
{
    if (results_have_failed(results))
        return EXIT_FAILED;
    return results_are_void(results) ? EXIT_NOT_RUN : EXIT_SUCCESS;
}

bool reports_finish(reports *wanted, const json_t *results)
{
    static report_writer *const writers[] = {write_json, write_junit, write_html};
    bool is_written = true;
    for (size_t i = 0; i < REPORT_KINDS; i++) {
        output_file *file = &wanted->files[i];
        classay_error error;
        if (wanted->paths[i] &&
            (file->stream || output_open(file, wanted->paths[i], &error) == CLASSAY_OK))
            writers[i](file->stream, results);
        if (wanted->paths[i] && (!file->stream || output_publish(file, &error) != CLASSAY_OK))
            is_written = !complain(EXIT_FAILED, "%s", error.message);
    }
    write_summary(reports_terminal(wanted), results);
    return is_written;
}

void reports_clear(reports *wanted)
{
    for (size_t i = 0; i < REPORT_KINDS; i++)
        output_clear(&wanted->files[i]);
}

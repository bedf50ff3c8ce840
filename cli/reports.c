#include "reports.h"

#include "report/report.h"

classay_status reports_open(reports *wanted, classay_error *error)
{
    return outputs_open(wanted->files, (const char *const *)wanted->paths, REPORT_KINDS, error);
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
    if (results_count(results, "").failures > 0)
        return EXIT_FAILED;
    return results_are_void(results) ? EXIT_NOT_RUN : EXIT_SUCCESS;
}

bool reports_finish(reports *wanted, const json_t *results)
{
    static report_writer *const writers[] = {write_json, write_junit, write_html};
    bool is_written = true;
    for (size_t i = 0; i < REPORT_KINDS; i++) {
        if (!wanted->files[i].stream)
            continue;
        writers[i](wanted->files[i].stream, results);
        classay_error error;
        if (output_publish(&wanted->files[i], &error) != CLASSAY_OK)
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

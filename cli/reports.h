/* The report files that --json, --junit and --html ask for. */
#ifndef CLASSAY_REPORTS_H
#define CLASSAY_REPORTS_H

#include "cli.h"

#include "files.h"

enum { JSON_REPORT, JUNIT_REPORT, HTML_REPORT, REPORT_KINDS };

typedef struct {
    char *paths[REPORT_KINDS];
    output_file files[REPORT_KINDS];
} reports;

#define REPORT_OPTIONS(wanted)                                                                   \
    TEXT_OPTION("json", &(wanted)->paths[JSON_REPORT], "Write the results as JSON", "FILE"),     \
        TEXT_OPTION("junit", &(wanted)->paths[JUNIT_REPORT], "Write them as JUnit XML", "FILE"), \
        TEXT_OPTION("html", &(wanted)->paths[HTML_REPORT], "Write them as a web page", "FILE")

/* Checks the paths. None may be one of `inputs`, a list that ends in NULL. Stored results may be
 * replaced only by JSON, which must have all their cases if `results` are known already. */
classay_status reports_open(reports *wanted, const char *const *inputs, const json_t *results,
                            classay_error *error);

/* Where the text for people goes: stdout, unless a report has taken it. */
FILE *reports_terminal(const reports *wanted);

/* Writes the files and prints the summary. Returns false after complaining. */
bool reports_finish(reports *wanted, const json_t *results);
int exit_status_of_results(const json_t *results);
void reports_clear(reports *wanted);

#endif

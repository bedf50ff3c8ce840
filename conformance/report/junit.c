#include "case_id.h"
#include "markup.h"
#include "report.h"

static void write_testcase(FILE *file, const json_t *record)
{
    static const char *const elements[STATUS_COUNT] = {
        [FAIL] = "failure",  [CRASH] = "error",  [TIMEOUT] = "error", [FLAKY] = "failure",
        [XPASS] = "failure", [SKIP] = "skipped", [XFAIL] = "skipped"};
    const char *id = text_field(record, "id");
    g_autofree char *algorithm = case_algorithm(id);
    print_markup(file, "  <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">", algorithm, id,
                 real_field(record, "seconds"));
    const char *element = elements[record_status(record)];
    g_autofree char *details = describe_details(record);
    if (element)
        print_markup(file, "<%s message=\"%s: %s\">%s</%s>", element, text_field(record, "status"),
                     text_field(record, "message"), details, element);
    fputs("</testcase>\n", file);
}

void write_junit(FILE *file, const json_t *results)
{
    const status_counts counts = results_count(results);
    /* A CI system that reads only this file must not take a cut-off or empty run for a success. */
    const bool is_void = results_are_void(results);
    const size_t errors = counts.of[CRASH] + counts.of[TIMEOUT];
    g_autofree char *run = describe_run(results);
    g_autofree char *outcome = describe_outcome(results);
    print_markup(file,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"%s\" "
                 "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                 run, counts.all + is_void, counts.failures - errors, errors + is_void,
                 counts.of[SKIP] + counts.of[XFAIL]);
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        write_testcase(file, json_array_get(cases, i));
    if (is_void)
        print_markup(file,
                     "  <testcase classname=\"classay\" name=\"the run\"><error message=\"%s\"/>"
                     "</testcase>\n",
                     outcome);
    fputs("</testsuite>\n</testsuites>\n", file);
}

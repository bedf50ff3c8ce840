#include "algorithm.h"
#include "markup.h"
#include "page.css.h"
#include "report.h"

static void write_row(FILE *file, const json_t *record)
{
    const case_status status = record_status(record);
    g_autofree char *details = describe_details(record);
    g_autofree char *timing = describe_timing(record);
    print_markup(file, "<tr><td class=\"%s\">%s<td><code>%s</code>",
                 status == PASS       ? "good"
                 : is_failure(status) ? "bad"
                                      : "dim",
                 status_names[status], text_field(record, "id"));
    if (*details)
        print_markup(file, "<pre>%s</pre>", details);
    print_markup(file, "<td class=\"timing\">%s</tr>\n", timing);
}

static void write_table(FILE *file, const json_t *cases, const char *prefix, bool of_failures)
{
    fputs("<table>\n", file);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        if (g_str_has_prefix(text_field(record, "id"), prefix) &&
            is_failure(record_status(record)) == of_failures)
            write_row(file, record);
    }
    fputs("</table>\n", file);
}

void write_html(FILE *file, const json_t *results)
{
    const json_t *cases = json_object_get(results, "cases");
    g_autofree char *run = describe_run(results);
    g_autofree char *outcome = describe_outcome(results);
    fprintf(file,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n%s</style>\n",
            page_css);
    print_markup(file, "<title>%s</title>\n<h1 class=\"%s\">%s</h1>\n<p class=\"dim\">%s</p>\n",
                 run, g_str_has_prefix(outcome, "PASSED") ? "good" : "bad", outcome, run);

    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        const status_counts counts = results_count(results, algorithms[i].name);
        if (counts.all == 0)
            continue;
        g_autofree char *tally = describe_counts(counts);
        print_markup(file, "<h2>%s <span class=\"dim\">%s</span></h2>\n", algorithms[i].name,
                     tally);
        write_table(file, cases, algorithms[i].name, true);
        if (counts.all == counts.failures)
            continue;
        fprintf(file, "<details%s><summary>%zu without a new failure</summary>\n",
                counts.all - counts.failures <= 20 ? " open" : "", counts.all - counts.failures);
        write_table(file, cases, algorithms[i].name, false);
        fputs("</details>\n", file);
    }
    fputs("</html>\n", file);
}

#include "markup.h"
#include "page.css.h"
#include "report.h"

void write_html_row(FILE *file, const json_t *record)
{
    const case_status status = record_status(record);
    g_autofree char *details = describe_details(record);
    print_markup(file, "<tr><td class=\"%s\">%s<td><code>%s</code>",
                 status == PASS       ? "good"
                 : is_failure(status) ? "bad"
                                      : "dim",
                 status_names[status], text_field(record, "id"));
    if (*details)
        print_markup(file, "<pre>%s</pre>", details);
    if (*text_field(record, "picture"))
        print_markup(
            file,
            "<figure><img alt=\"The world as expected, as computed, and their difference\" "
            "src=\"data:image/png;base64,%s\"><figcaption class=\"dim\">Expected, got, and the "
            "difference: black is none, white is 1, and magenta is NaN. Insulators are green."
            "</figcaption></figure>",
            text_field(record, "picture"));
    fputs("</tr>\n", file);
}

static void write_timed_rows(FILE *file, const json_t *record)
{
    g_autofree char *timing = describe_timing(record);
    g_autofree char *share = describe_share(record);
    g_autofree char *change = describe_change(record);
    g_autofree char *details = describe_details(record);
    print_markup(file, "<tr><td><code>%s</code>", text_field(record, "id"));
    if (*change)
        print_markup(file, " <b class=\"%s\">%s</b>", strstr(change, "slower") ? "bad" : "good",
                     change);
    print_markup(file, "<td class=\"timing\">%s<td>", timing);
    if (*share)
        print_markup(file, "<meter value=\"%.3f\"></meter> %s",
                     real_field(json_object_get(record, "timing"), "share"), share);

    FOR_EACH_IN (record, "peers", peer) {
        g_autofree char *theirs = describe_timing(peer);
        g_autofree char *ratio = describe_ratio(peer);
        if (*theirs)
            print_markup(file, "\n<tr class=\"more\"><td>%s<td class=\"timing\">%s<td>%s",
                         text_field(peer, "name"), theirs, ratio);
        else if (record_status(peer) != SKIP)
            print_markup(file,
                         "\n<tr class=\"more\"><td>%s<td colspan=\"2\" class=\"bad\">no figure: %s",
                         text_field(peer, "name"), text_field(peer, "message"));
    }
    if (*details)
        print_markup(file, "\n<tr class=\"more\"><td colspan=\"3\"><pre>%s</pre>", details);
    fputc('\n', file);
}

static void write_timings(FILE *file, const json_t *results)
{
    write_plots(file, results);
    fputs("<div class=\"wide\"><table class=\"timings\">\n", file);
    FOR_EACH_IN (results, "cases", record) {
        if (json_object_get(record, "timing"))
            write_timed_rows(file, record);
    }
    fputs("</table></div>\n", file);
}

void write_html_head(FILE *file, const char *title)
{
    fprintf(file,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n%s</style>\n",
            page_css);
    print_markup(file, "<title>%s</title>\n", title);
}

static bool needs_attention(const json_t *record)
{
    return is_failure(record_status(record)) || *text_field(record, "was");
}

/* Returns how many cases were left out. */
static size_t write_table(FILE *file, const json_t *results, bool with_attention)
{
    size_t left_out = 0;
    fputs("<table>\n", file);
    FOR_EACH_IN (results, "cases", record) {
        if (json_object_get(record, "timing") && !needs_attention(record))
            continue;
        if (needs_attention(record) == with_attention)
            write_html_row(file, record);
        else
            left_out++;
    }
    fputs("</table>\n", file);
    return left_out;
}

static void write_algorithm(FILE *file, const char *name, const json_t *part)
{
    const status_counts counts = results_count(part);
    g_autofree char *tally = describe_counts(counts);
    print_markup(file, "<h2>%s <span class=\"dim\">%s</span></h2>\n", name, tally);
    const size_t others = write_table(file, part, true);
    write_timings(file, part);
    if (others == 0)
        return;
    fprintf(file, "<details><summary>%zu %s</summary>\n", others,
            others < counts.all ? "more" : "in all");
    write_table(file, part, false);
    fputs("</details>\n", file);
}

void write_html(FILE *file, const json_t *results)
{
    g_autofree char *run = describe_run(results);
    g_autofree char *outcome = describe_outcome(results);
    write_html_head(file, run);
    print_markup(file, "<h1 class=\"%s\">%s</h1>\n<p class=\"dim\">%s</p>\n",
                 results_have_failed(results) || results_are_void(results) ? "bad" : "good",
                 outcome, run);
    g_autofree char *comparison = describe_comparison(results);
    g_autofree char *limits = describe_limits(results);
    g_autofree char *crossovers = describe_crossovers(results);
    const char *const notes[] = {comparison, limits, crossovers};
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        if (*notes[i])
            print_markup(file, "<p class=\"lines\">%s</p>\n", notes[i]);

    json_auto_t *parts = results_by_algorithm(results);
    const char *name;
    json_t *part;
    json_object_foreach (parts, name, part)
        write_algorithm(file, name, part);
    fputs("</html>\n", file);
}

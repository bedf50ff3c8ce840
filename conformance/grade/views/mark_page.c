#include "views.h"

#include "report/markup.h"

static bool needs_telling(const json_t *record)
{
    return is_failure(record_status(record)) && *text_field(record, "replay");
}

/* Returns how many cases were left out. */
static size_t write_cases(FILE *file, const json_t *group, bool are_told)
{
    size_t left_out = 0;
    fputs("<table>\n", file);
    FOR_EACH_IN (group, "cases", record) {
        if (needs_telling(record) == are_told)
            write_html_row(file, record);
        else
            left_out++;
    }
    fputs("</table>\n", file);
    return left_out;
}

static void write_group(FILE *file, const json_t *group)
{
    g_autofree char *score = describe_score(group);
    g_autofree char *outcome = describe_group(group);
    print_markup(file, "<h3>%s <span class=\"%s\">%s</span> <span class=\"dim\">%s</span></h3>\n",
                 text_field(group, "name"), has_full_marks(group) ? "good" : "bad", score, outcome);
    const size_t others = write_cases(file, group, true);
    if (others == 0)
        return;
    fprintf(file, "<details><summary class=\"dim\">%s</summary>\n",
            others < (size_t)integer_field(group, "planned") ? "The other cases" : "The cases");
    write_cases(file, group, false);
    fputs("</details>\n", file);
}

static void write_part(FILE *file, const json_t *part)
{
    g_autofree char *score = describe_score(part);
    g_autofree char *trouble = describe_trouble(part);
    if (*text_field(part, "name"))
        print_markup(file, "<h2>%s <span class=\"%s\">%s</span></h2>\n", text_field(part, "name"),
                     has_full_marks(part) ? "good" : "bad", score);
    if (*trouble)
        print_markup(file, "<pre class=\"trouble\">%s</pre>\n", trouble);
    print_markup(file,
                 "<p class=\"dim\">%lld kernel launches were seen in the visible cases.</p>\n",
                 integer_field(part, "launches"));
    if (*text_field(part, "build_log"))
        print_markup(
            file, "<details %s><summary class=\"dim\">Build log</summary><pre>%s</pre></details>\n",
            *trouble ? "open" : "", text_field(part, "build_log"));
    FOR_EACH_IN (part, "groups", group)
        write_group(file, group);
}

void write_mark_page(FILE *file, const json_t *mark)
{
    const json_t *device = json_object_get(mark, "device");
    g_autofree char *score = describe_score(mark);
    g_autofree char *flags = describe_flags(mark);
    write_html_head(file, text_field(mark, "submission"));
    print_markup(file, "<h1><bdi>%s</bdi> <span class=\"%s\">%s</span></h1>\n",
                 text_field(mark, "submission"), has_full_marks(mark) ? "good" : "bad", score);
    print_markup(file, "<p class=\"dim\">The %s task, on %s (%s)</p>\n", text_field(mark, "task"),
                 text_field(device, "name"), text_field(device, "driver"));
    if (json_object_get(mark, "seed"))
        print_markup(file,
                     "<p class=\"trouble\">For the teacher: this page has the hidden cases, and "
                     "their seed, %lld.</p>\n<p>%s</p>\n",
                     integer_field(mark, "seed"), flags);
    if (*text_field(mark, "problem"))
        print_markup(file, "<pre class=\"trouble\">%s</pre>\n", text_field(mark, "problem"));
    FOR_EACH_IN (mark, "parts", part)
        write_part(file, part);
    fputs("</html>\n", file);
}

/* The teacher's page about the whole class. */
#include "views.h"

#include "report/markup.h"

enum { BANDS = 10 };

static void write_bar(FILE *file, const char *label, double share, const char *figure)
{
    print_markup(file, "<tr><td>%s<td><meter value=\"%.3f\"></meter><td class=\"number\">%s\n",
                 label, share, figure);
}

static void write_spread(FILE *file, const json_t *grades)
{
    size_t counts[BANDS + 1] = {0};
    size_t most = 1;
    FOR_EACH_IN (grades, "submissions", mark) {
        const double share = real_field(mark, "score") / MAX(real_field(mark, "max_score"), 1e-9);
        const size_t band = (size_t)CLAMP(share * BANDS + 1e-9, 0, BANDS);
        counts[band]++;
        most = MAX(most, counts[band]);
    }
    fputs("<section><h2>Marks</h2>\n<table class=\"bars\">\n", file);
    for (size_t band = BANDS + 1; band-- > 0;) {
        g_autofree char *label = band < BANDS
                                     ? g_strdup_printf("%zu to %zu%%", 10 * band, 10 * band + 9)
                                     : g_strdup("100%");
        g_autofree char *count = g_strdup_printf("%zu", counts[band]);
        write_bar(file, label, (double)counts[band] / (double)most, count);
    }
    fputs("</table></section>\n", file);
}

static void add_real(json_t *sums, const char *key, double value)
{
    json_object_set_new(sums, key, json_real(real_field(sums, key) + value));
}

static void write_group_means(FILE *file, const json_t *grades)
{
    json_auto_t *earned = json_object();
    json_auto_t *offered = json_object();
    FOR_EACH_IN (grades, "submissions", mark) {
        FOR_EACH_IN (mark, "parts", part) {
            FOR_EACH_IN (part, "groups", group) {
                g_autofree char *name = describe_group_name(part, group);
                add_real(earned, name, real_field(group, "score"));
                add_real(offered, name, real_field(group, "max_score"));
            }
        }
    }
    fputs("<section><h2>Mean of each group</h2>\n<table class=\"bars\">\n", file);
    const char *name;
    json_t *marks;
    json_object_foreach (offered, name, marks) {
        const double share = real_field(earned, name) / MAX(json_real_value(marks), 1e-9);
        g_autofree char *figure = g_strdup_printf("%.0f%%", 100 * share);
        write_bar(file, name, share, figure);
    }
    fputs("</table></section>\n", file);
}

static const char *trouble_of(const json_t *part)
{
    const char *found = text_field(part, *text_field(part, "cause") ? "cause" : "problem");
    const char *message = "";
    FOR_EACH_IN (part, "groups", group) {
        FOR_EACH_IN (group, "cases", record) {
            found = *found ? found : text_field(record, "cause");
            if (!*message && is_failure(record_status(record)))
                message = text_field(record, "message");
        }
    }
    return *found ? found : message;
}

/* The first words of the first thing that went wrong. */
static char *main_trouble(const json_t *mark)
{
    const char *found = text_field(mark, "problem");
    FOR_EACH_IN (mark, "parts", part)
        found = *found ? found : trouble_of(part);
    g_autofree char *line = g_strndup(found, strcspn(found, "\n"));
    return g_utf8_strlen(line, -1) > 120 ? g_utf8_substring(line, 0, 120) : g_steal_pointer(&line);
}

static void write_name(FILE *file, const json_t *mark)
{
    g_autofree char *link = g_uri_escape_string(text_field(mark, "file"), NULL, FALSE);
    g_autofree char *score = describe_score(mark);
    print_markup(file,
                 "<tr><td><a href=\"feedback/%s.html\"><bdi>%s</bdi></a><td><a class=\"dim\" "
                 "href=\"details/%s.html\">details</a><td class=\"number %s\">%s",
                 link, text_field(mark, "submission"), link, has_full_marks(mark) ? "good" : "",
                 score);
}

static void write_flagged(FILE *file, const json_t *grades)
{
    const char *heading = "<h2>To look at</h2>\n<table class=\"class\">\n";
    FOR_EACH_IN (grades, "submissions", mark) {
        g_autofree char *flags = describe_flags(mark);
        if (!*flags)
            continue;
        fputs(heading, file);
        heading = "";
        write_name(file, mark);
        print_markup(file, "<td>%s\n", flags);
    }
    fputs(*heading ? "" : "</table>\n", file);
}

void write_overview(FILE *file, const json_t *grades)
{
    g_autofree char *title = g_strdup_printf("Grades for the %s task", text_field(grades, "task"));
    write_html_head(file, title);
    print_markup(file,
                 "<h1>%s</h1>\n<p class=\"dim\">%zu marked. A name leads to the page for that "
                 "student. This page and the details show hidden cases.</p>\n",
                 title, json_array_size(json_object_get(grades, "submissions")));
    FOR_EACH_IN (grades, "unmarked", name)
        print_markup(file, "<p class=\"bad\"><bdi>%s</bdi> is not marked yet.</p>\n",
                     json_is_string(name) ? json_string_value(name) : "");
    write_flagged(file, grades);
    fputs("<div class=\"side-by-side\">\n", file);
    write_spread(file, grades);
    write_group_means(file, grades);
    fputs("</div>\n<h2>Submissions</h2>\n<table class=\"class\">\n<tr><th>Name<th><th "
          "class=\"number\">"
          "Mark<th class=\"number\">Launches<th>First trouble\n",
          file);
    FOR_EACH_IN (grades, "submissions", mark) {
        g_autofree char *trouble = main_trouble(mark);
        write_name(file, mark);
        print_markup(file, "<td class=\"number\">%lld<td class=\"dim\">%s\n",
                     integer_field(mark, "launches"), trouble);
    }
    fputs("</table>\n</html>\n", file);
}

/* The grades for spreadsheets and for CI systems. */
#include "views.h"

#include "report/markup.h"

/* A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text. */
static void write_cell(FILE *file, const char *text)
{
    const bool is_formula = strspn(text + strspn(text, " "), "=+-@") > 0;
    const bool is_quoted = is_formula || strpbrk(text, "\",; \t\n");
    fputs(is_formula ? "\"'" : is_quoted ? "\"" : "", file);
    for (; *text; text++)
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    fputs(is_quoted ? "\"" : "", file);
}

static void add_group_scores(const json_t *mark, json_t *scores)
{
    FOR_EACH_IN (mark, "parts", part) {
        FOR_EACH_IN (part, "groups", group) {
            g_autofree char *name = describe_group_name(part, group);
            g_autofree char *column = g_strconcat("group ", name, NULL);
            json_object_set(scores, column, json_object_get(group, "score"));
        }
    }
}

static void write_group_cells(FILE *file, json_t *columns, const json_t *mark)
{
    json_auto_t *scores = json_object();
    add_group_scores(mark, scores);
    const char *column;
    json_t *unused;
    json_object_foreach (columns, column, unused) {
        fputc(',', file);
        if (json_object_get(scores, column))
            fprintf(file, "%.10g", real_field(scores, column));
    }
    fputc('\n', file);
}

void write_grades_csv(FILE *file, const json_t *grades)
{
    json_auto_t *columns = json_object();
    FOR_EACH_IN (grades, "submissions", mark)
        add_group_scores(mark, columns);
    fputs("submission,score,max_score,kernel_launches,flags,feedback", file);
    const char *column;
    json_t *unused;
    json_object_foreach (columns, column, unused) {
        fputc(',', file);
        write_cell(file, column);
    }
    fputc('\n', file);

    FOR_EACH_IN (grades, "submissions", mark) {
        g_autofree char *flags = describe_flags(mark);
        write_cell(file, text_field(mark, "submission"));
        fprintf(file, ",%.10g,%.10g,%lld,", real_field(mark, "score"),
                real_field(mark, "max_score"), integer_field(mark, "launches"));
        write_cell(file, flags);
        fputc(',', file);
        g_autofree char *page = g_strdup_printf("feedback/%s.html", text_field(mark, "file"));
        write_cell(file, page);
        write_group_cells(file, columns, mark);
    }
    FOR_EACH_IN (grades, "unmarked", name) {
        write_cell(file, json_is_string(name) ? json_string_value(name) : "");
        fputs(",,,,not marked,", file);
        write_group_cells(file, columns, NULL);
    }
}

static void write_testsuite(FILE *file, const json_t *view)
{
    const char *student = text_field(view, "submission");
    print_markup(file, "<testsuite name=\"%s\">\n", student);
    FOR_EACH_IN (view, "parts", part) {
        g_autofree char *trouble = describe_trouble(part);
        FOR_EACH_IN (part, "groups", group) {
            g_autofree char *name = describe_group_name(part, group);
            g_autofree char *score = describe_score(group);
            g_autofree char *failures = describe_failures(group);
            print_markup(file, "  <testcase classname=\"%s\" name=\"%s\">", student, name);
            if (!has_full_marks(group))
                print_markup(file, "<failure message=\"%s\">%s%s\n%s</failure>", score,
                             text_field(view, "problem"), trouble, failures);
            fputs("</testcase>\n", file);
        }
    }
    fputs("</testsuite>\n", file);
}

void write_grades_junit(FILE *file, const json_t *grades)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", file);
    FOR_EACH_IN (grades, "submissions", mark) {
        json_auto_t *view = student_view(mark);
        write_testsuite(file, view);
    }
    fputs("</testsuites>\n", file);
}

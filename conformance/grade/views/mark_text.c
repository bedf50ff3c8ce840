#include "views.h"

static void write_indented(FILE *file, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++)
        fprintf(file, "%s%s\n", **line ? "    " : "", *line);
}

void write_mark_text(FILE *file, const json_t *mark)
{
    write_indented(file, text_field(mark, "problem"));
    FOR_EACH_IN (mark, "parts", part) {
        g_autofree char *trouble = describe_trouble(part);
        if (*trouble) {
            fprintf(file, "%s\n", *text_field(part, "name") ? text_field(part, "name") : "Trouble");
            write_indented(file, text_field(part, "build_log"));
            write_indented(file, trouble);
        }
        FOR_EACH_IN (part, "groups", group) {
            g_autofree char *score = describe_score(group);
            g_autofree char *name = describe_group_name(part, group);
            g_autofree char *outcome = describe_group(group);
            g_autofree char *failures = describe_failures(group);
            fprintf(file, "%s: %s (%s)\n", name, score, outcome);
            write_indented(file, failures);
        }
    }
}

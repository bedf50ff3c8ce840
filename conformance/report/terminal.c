#include "report.h"

#include "algorithm.h"

void write_heading(FILE *file, const json_t *results)
{
    g_autofree char *run = describe_run(results);
    fprintf(file, "%s\n", run);
}

void write_case(FILE *file, const json_t *record)
{
    g_autofree char *timing = describe_timing(record);
    g_autofree char *details = describe_details(record);
    if (*timing)
        fprintf(file, "%-58s %s\n", text_field(record, "id"), timing);
    else
        fprintf(file, "%-7s %s\n", text_field(record, "status"), text_field(record, "id"));
    g_auto(GStrv) lines = g_strsplit(details, "\n", 0);
    for (char **line = lines; *line; line++)
        fprintf(file, "        %s\n", *line);
}

static void write_skip_reasons(FILE *file, const json_t *cases)
{
    json_auto_t *reasons = json_object();
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const char *reason = text_field(json_array_get(cases, i), "message");
        if (record_status(json_array_get(cases, i)) == SKIP)
            json_object_set_new(reasons, reason, json_integer(integer_field(reasons, reason) + 1));
    }
    const char *reason;
    json_t *count;
    json_object_foreach (reasons, reason, count)
        fprintf(file, "%lld skipped: %s\n", json_integer_value(count), reason);
}

void write_summary(FILE *file, const json_t *results)
{
    for (size_t i = 0; i < ALGORITHM_COUNT; i++) {
        g_autofree char *tally = describe_counts(results_count(results, algorithms[i].name));
        if (*tally)
            fprintf(file, "%-9s %s\n", algorithms[i].name, tally);
    }
    write_skip_reasons(file, json_object_get(results, "cases"));
    g_autofree char *outcome = describe_outcome(results);
    g_autofree char *comparison = describe_comparison(results);
    fprintf(file, "%s%s\n", comparison, outcome);
}

#include "report.h"

void write_heading(FILE *file, const json_t *results)
{
    g_autofree char *run = describe_run(results);
    g_autofree char *limits = describe_limits(results);
    fprintf(file, "%s\n%s", run, limits);
}

static void write_peers(FILE *file, const json_t *peers)
{
    for (size_t i = 0; i < json_array_size(peers); i++) {
        const json_t *peer = json_array_get(peers, i);
        g_autofree char *timing = describe_timing(peer);
        g_autofree char *ratio = describe_ratio(peer);
        const char *message = text_field(peer, "message");
        if (*timing)
            fprintf(file, "    %-48s %s  %s\n", text_field(peer, "name"), timing, ratio);
        else if (record_status(peer) != SKIP)
            fprintf(file, "    %s gets no figure: %.*s\n", text_field(peer, "name"),
                    (int)strcspn(message, "\n"), message);
    }
}

void write_case(FILE *file, const json_t *record)
{
    g_autofree char *timing = describe_timing(record);
    g_autofree char *details = describe_details(record);
    g_autofree char *share = describe_share(record);
    g_autofree char *change = describe_change(record);
    if (*timing)
        fprintf(file, "%-52s %s%s%s%s%s\n", text_field(record, "id"), timing, *share ? "  " : "",
                share, *change ? "  " : "", change);
    else
        fprintf(file, "%-7s %s\n", text_field(record, "status"), text_field(record, "id"));
    write_peers(file, json_object_get(record, "peers"));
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
    g_autofree char *crossovers = describe_crossovers(results);
    fputs(crossovers, file);
    json_auto_t *parts = results_by_algorithm(results);
    const char *name;
    json_t *part;
    json_object_foreach (parts, name, part) {
        g_autofree char *tally = describe_counts(results_count(part));
        fprintf(file, "%-9s %s\n", name, tally);
    }
    write_skip_reasons(file, json_object_get(results, "cases"));
    g_autofree char *outcome = describe_outcome(results);
    g_autofree char *comparison = describe_comparison(results);
    fprintf(file, "%s%s\n", comparison, outcome);
}

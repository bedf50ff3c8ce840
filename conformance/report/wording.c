#include "report.h"

char *describe_run(const json_t *results)
{
    const json_t *device = json_object_get(results, "device");
    const char *platform = text_field(device, "platform");
    return g_strdup_printf("%s on %s (%s%s%s), seed %lld", text_field(results, "subject"),
                           text_field(device, "name"), platform, *platform ? " " : "",
                           text_field(device, "driver"), integer_field(results, "seed"));
}

char *describe_counts(status_counts counts)
{
    GString *text = g_string_new(NULL);
    for (size_t status = 0; status < STATUS_COUNT; status++)
        if (counts.of[status] > 0)
            g_string_append_printf(text, "%s%zu %s", text->len ? ", " : "", counts.of[status],
                                   status_names[status]);
    return g_string_free(text, FALSE);
}

static void append_stages(GString *text, const json_t *stages)
{
    const json_t *rounds = json_object_get(stages, "rounds");
    g_string_append_printf(text, "us a nonce, one stage at a time: hashing %.*f, rounds",
                           real_field(stages, "hashing") < 1e-4,
                           1e6 * real_field(stages, "hashing"));
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        const double seconds = json_number_value(json_array_get(rounds, i));
        g_string_append_printf(text, " %.*f", seconds < 1e-5, 1e6 * seconds);
    }
    g_string_append_printf(
        text,
        "\n%lld in flight, %.0f MiB each; %s local atomics; the device does %.4g G local and %.4g "
        "G global a second\n",
        integer_field(stages, "nonces_in_flight"),
        real_field(stages, "bytes_per_nonce") / (1 << 20),
        json_is_true(json_object_get(stages, "uses_local_atomics")) ? "with" : "without",
        1e-9 * real_field(stages, "local_atomics"), 1e-9 * real_field(stages, "global_atomics"));
}

char *describe_details(const json_t *record)
{
    static const struct {
        const char *key, *label;
    } parts[] = {
        {"was", "was: "},
        {"message", ""},
        {"no_costs", "costs not fitted: "},
        {"cause", "likely cause: "},
        {"values", ""},
        {"replay", "replay: "},
        {"smallest", "smallest: "},
        {"smallest_message", "          "},
        {"smallest_values", ""},
        {"unoptimised", "without optimisation: "},
        {"on_oclgrind", "on Oclgrind: "},
        {"oclgrind_log", "Oclgrind reported:\n"},
        {"exported", "exported: "},
        {"not_exported", "not exported: "},
        {"output", "it printed:\n"},
    };
    GString *text = g_string_new(NULL);
    if (json_object_get(record, "stages"))
        append_stages(text, json_object_get(record, "stages"));
    if (json_object_get(record, "costs"))
        append_costs(text, json_object_get(record, "costs"));
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (*text_field(record, parts[i].key))
            g_string_append_printf(text, "%s%s\n", parts[i].label,
                                   text_field(record, parts[i].key));
    return g_strchomp(g_string_free(text, FALSE));
}

char *describe_outcome(const json_t *results)
{
    const status_counts counts = results_count(results);
    const size_t planned = (size_t)integer_field(results, "planned");
    const bool is_comparison = json_object_get(results, "worse");
    const char *word = results_have_failed(results) ? (is_comparison ? "WORSE" : "FAILED")
                       : counts.all < planned       ? "INCOMPLETE"
                       : counts.judged == 0         ? "NOTHING WAS JUDGED"
                       : is_comparison              ? "NO WORSE"
                                                    : "PASSED";
    g_autofree char *tally = counts.all > 0 ? describe_counts(counts) : g_strdup("no cases");
    return counts.all < planned
               ? g_strdup_printf("%s, after %zu of %zu cases: %s", word, counts.all, planned, tally)
               : g_strdup_printf("%s: %s", word, tally);
}

char *describe_comparison(const json_t *results)
{
    GString *text = g_string_new(NULL);
    if (!*text_field(results, "compared_with"))
        return g_string_free(text, FALSE);
    const json_t *cases = json_object_get(results, "cases");
    size_t changed = 0;
    size_t slower = 0;
    size_t faster = 0;
    size_t steady = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        changed += *text_field(json_array_get(cases, i), "was") != '\0';
        const char *speed =
            text_field(json_object_get(json_array_get(cases, i), "change"), "verdict");
        slower += strcmp(speed, "slower") == 0;
        faster += strcmp(speed, "faster") == 0;
        steady += strcmp(speed, "noise") == 0;
    }
    const json_t *gone = json_object_get(results, "no_longer_run");
    g_string_printf(text, "%zu changed and %zu no longer run, since %s\n", changed,
                    json_array_size(gone), text_field(results, "compared_with"));
    if (slower + faster + steady > 0)
        g_string_append_printf(text, "timings: %zu slower, %zu faster, %zu within the noise\n",
                               slower, faster, steady);
    for (size_t i = 0; i < json_array_size(gone); i++) {
        const json_t *record = json_array_get(gone, i);
        if (is_failure(status_named(text_field(record, "was"))))
            g_string_append_printf(text, "no longer run: %s, which was a %s\n",
                                   text_field(record, "id"), text_field(record, "was"));
    }
    return g_string_free(text, FALSE);
}

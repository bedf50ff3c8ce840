/* The fitted costs of a heat workload, as a small table. */
#include "report.h"

#include "heat/timeline.h"

static void append_estimate(GString *text, const json_t *number)
{
    const double seconds = real_field(number, "value");
    const double scale = seconds < 1e-3 ? 1e6 : 1e3;
    const int decimals = seconds * scale < 10 ? 2 : 1;
    g_string_append_printf(text, "%.*f +- %.*f %s", decimals, seconds * scale, decimals,
                           real_field(number, "margin") * scale, scale > 1e3 ? "us" : "ms");
}

static void append_column(GString *text, const json_t *value, int width, int decimals,
                          const char *unit)
{
    g_autofree char *cell =
        json_is_number(value) ? g_strdup_printf("%.*f%s", decimals, json_number_value(value), unit)
                              : g_strdup(value ? "never" : "unclear");
    g_string_append_printf(text, " %*s", width, cell);
}

void append_costs(GString *text, const json_t *costs)
{
    g_string_append(text, "a whole run takes fixed + steps x ");
    append_estimate(text, json_object_get(costs, "marginal"));
    g_string_append_printf(text, " (95%% intervals, from %lld runs of up to %lld steps)\n%-8s%17s",
                           integer_field(costs, "runs"), integer_field(costs, "most_steps"), "file",
                           "fixed, ms");
    const bool has_phases = json_object_get(json_object_get(costs, "text"), "build");
    for (size_t i = 0; has_phases && i < PHASE_COUNT; i++)
        g_string_append_printf(text, " %8s", phase_names[i]);
    g_string_append(text, "    break-even  ceiling\n");

    for (int binary = 0; binary < 2; binary++) {
        const char *name = binary ? "binary" : "text";
        const json_t *file = json_object_get(costs, name);
        const json_t *fixed = json_object_get(file, "fixed");
        g_string_append_printf(text, "%-8s%7.1f +- %6.1f", name, 1e3 * real_field(fixed, "value"),
                               1e3 * real_field(fixed, "margin"));
        for (size_t i = 0; has_phases && i < PHASE_COUNT; i++)
            g_string_append_printf(text, " %8.1f", 1e3 * real_field(file, phase_names[i]));
        append_column(text, json_object_get(file, "break_even"), 13, 0, " steps");
        append_column(text, json_object_get(file, "ceiling"), 8, 2, "x");
        g_string_append_c(text, '\n');
    }
    g_string_append(text, "break-even: from where it beats the oracle, which takes ");
    append_estimate(text, json_object_get(json_object_get(costs, "oracle"), "marginal"));
    g_string_append_printf(
        text, " a step\nceiling: the speed-up over the oracle if its %lld steps took no time\n",
        integer_field(costs, "ceiling_steps"));
}

#include "views.h"

enum { MOST_FAILURES_TOLD = 3 };

char *describe_score(const json_t *record)
{
    return g_strdup_printf("%.10g / %.10g", real_field(record, "score"),
                           real_field(record, "max_score"));
}

char *describe_flags(const json_t *mark)
{
    GString *text = g_string_new(NULL);
    FOR_EACH_IN (mark, "flags", flag)
        if (json_is_string(flag))
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", json_string_value(flag));
    return g_strdelimit(g_string_free(text, FALSE), "\n\t", ' ');
}

char *describe_group_name(const json_t *part, const json_t *group)
{
    const char *name = text_field(part, "name");
    return g_strconcat(name, *name ? ": " : "", text_field(group, "name"), NULL);
}

char *describe_group(const json_t *group)
{
    if (*text_field(group, "note"))
        return g_strdup(text_field(group, "note"));
    if (json_object_get(group, "ratio"))
        return g_strdup_printf("%.3g times the speed of %s", real_field(group, "ratio"),
                               text_field(group, "against"));
    if (json_object_get(group, "cases") && results_count(group).judged == 0)
        return g_strdup("not run");
    const json_int_t passed = integer_field(group, "passed");
    const json_int_t planned = integer_field(group, "planned");
    const bool needed_all = passed > 0 && passed < planned && real_field(group, "score") == 0;
    return g_strdup_printf("%lld of %lld %scases pass%s", passed, planned,
                           json_is_true(json_object_get(group, "hidden")) ? "hidden " : "",
                           needed_all ? ", which earns nothing here" : "");
}

char *describe_failures(const json_t *group)
{
    GString *text = g_string_new(NULL);
    size_t failures = 0;
    const char *why_not_run = "";
    FOR_EACH_IN (group, "cases", record) {
        if (record_status(record) == SKIP && strchr(text_field(record, "message"), ':'))
            why_not_run = text_field(record, "message");
        if (!is_failure(record_status(record)) || failures++ >= MOST_FAILURES_TOLD)
            continue;
        json_auto_t *told = json_copy(record);
        if (failures > 1)
            json_object_del(told, "output");
        g_autofree char *details = describe_details(told);
        g_string_append_printf(text, "%s %s\n%s\n\n", text_field(record, "status"),
                               text_field(record, "id"), details);
    }
    if (failures > MOST_FAILURES_TOLD)
        g_string_append_printf(text, "%zu more failed.\n", failures - MOST_FAILURES_TOLD);
    return g_strchomp(g_string_free(g_string_append(text, why_not_run), FALSE));
}

char *describe_trouble(const json_t *part)
{
    static const struct {
        const char *key, *label;
    } parts[] = {{"problem", ""}, {"cause", "likely cause: "}, {"hidden_problem", "when hidden: "}};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (*text_field(part, parts[i].key))
            g_string_append_printf(text, "%s%s\n", parts[i].label, text_field(part, parts[i].key));
    return g_strchomp(g_string_free(text, FALSE));
}

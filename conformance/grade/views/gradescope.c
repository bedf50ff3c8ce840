/* Gradescope's results.json. Students see it, so it is made from their view. */
#include "views.h"

static json_t *test_of(const json_t *part, const json_t *group)
{
    g_autofree char *name = describe_group_name(part, group);
    g_autofree char *outcome = describe_group(group);
    g_autofree char *failures = describe_failures(group);
    return json_pack(
        "{ss sf sf ss ss++ ss ss}", "name", name, "score", real_field(group, "score"), "max_score",
        real_field(group, "max_score"), "status", has_full_marks(group) ? "passed" : "failed",
        "output", outcome, *failures ? "\n\n" : "", failures, "output_format", "text", "visibility",
        json_is_true(json_object_get(group, "hidden")) ? "after_published" : "visible");
}

void write_gradescope(FILE *file, const json_t *mark)
{
    json_auto_t *view = student_view(mark);
    json_t *tests = json_array();
    json_t *leaderboard = json_array();
    g_autoptr(GString) output = g_string_new(text_field(view, "problem"));
    FOR_EACH_IN (view, "parts", part) {
        g_autofree char *trouble = describe_trouble(part);
        const char *name = text_field(part, "name");
        g_string_append_printf(output,
                               "\n%s%s%lld kernel launches were seen in the visible cases.\n", name,
                               *name ? ": " : "", integer_field(part, "launches"));
        if (*trouble)
            g_string_append_printf(output, "%s\n%s\n", trouble, text_field(part, "build_log"));
        FOR_EACH_IN (part, "groups", group) {
            json_t *test = test_of(part, group);
            if (json_object_get(group, "ratio"))
                json_array_append_new(leaderboard,
                                      json_pack("{sO sO ss}", "name", json_object_get(test, "name"),
                                                "value", json_object_get(group, "ratio"), "order",
                                                "desc"));
            json_array_append_new(tests, test);
        }
    }
    json_auto_t *results =
        json_pack("{sf ss ss ss ss so so}", "score", real_field(view, "score"), "output",
                  g_strstrip(output->str), "output_format", "text", "visibility", "visible",
                  "stdout_visibility", "hidden", "tests", tests, "leaderboard", leaderboard);
    write_json(file, results);
}

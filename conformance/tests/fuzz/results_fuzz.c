#include "parsers.h"
#include "report/combine.h"
#include "well_formed.h"

static void write_terminal(FILE *file, const json_t *results)
{
    write_heading(file, results);
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        write_case(file, json_array_get(cases, i));
    write_summary(file, results);
}

static void check_views(json_t *results)
{
    add_crossovers(results);
    g_free(check_text(write_terminal, results));
    check_json(write_json, results);
    check_html(write_html, results);
    g_assert_cmpuint(check_xml(write_junit, results, "testcase"), ==,
                     results_count(results).all + results_are_void(results));

    /* The last line and the exit status agree. */
    g_autofree char *outcome = describe_outcome(results);
    g_assert_cmpint(g_str_has_prefix(outcome, "PASSED") || g_str_has_prefix(outcome, "NO WORSE"),
                    ==, !results_have_failed(results) && !results_are_void(results));
}

static void check_is_no_worse_than_itself(const json_t *results)
{
    json_auto_t *again = json_deep_copy(results);
    results_compare(results, again);
    g_assert_cmpint(integer_field(again, "worse"), ==, 0);
    check_views(again);
}

/* The cases are dealt into two shards, which must merge into as many. */
static void check_merges(const json_t *results)
{
    json_auto_t *first = json_deep_copy(results);
    json_auto_t *second = json_deep_copy(results);
    const size_t count = results_count(results).all;
    for (size_t i = count; i-- > 0;)
        json_array_remove(json_object_get(i % 2 ? first : second, "cases"), i);
    const bool repeats = results_cases_in_common(first, second) > 0;
    json_auto_t *ids = results_ids(first);
    g_assert_cmpint(results_merge(first, ids, second, "second", NULL) != CLASSAY_OK, ==, repeats);
    g_assert_true(repeats || results_count(first).all == count);
}

classay_status fuzz_results(const char *path, const GString *bytes, GString *meaning,
                            classay_error *error)
{
    json_auto_t *results = NULL;
    const classay_status status = results_read(path, &results, error);
    if (status != CLASSAY_OK)
        return status;
    g_autofree char *compact = json_dumps(results, JSON_COMPACT);
    g_string_append(meaning, compact);
    check_is_no_worse_than_itself(results);
    check_merges(results);
    check_views(results);
    return CLASSAY_OK;
}

#include "baseline.h"
#include "parsers.h"

/* The rule as the manual gives it: the last line that matches counts. */
static case_status last_match(const baseline *known, const char *id)
{
    case_status status = PASS;
    for (size_t i = 0; i < known->lines->len; i++) {
        const baseline_line *line = known->lines->pdata[i];
        status = g_pattern_match_simple(line->glob, id) ? line->status : status;
    }
    return status;
}

classay_status fuzz_baseline(const char *path, const GString *bytes, GString *meaning,
                             classay_error *error)
{
    baseline known;
    const classay_status status = baseline_read(path, &known, error);
    for (size_t i = 0; i < known.lines->len && status == CLASSAY_OK; i++) {
        const baseline_line *line = known.lines->pdata[i];
        g_assert_true(line->status <= SKIP && *line->glob);
        g_autofree char *id = g_strdelimit(g_strdup(line->glob), "*?", '1');
        g_assert_cmpint(baseline_expects(&known, id), ==, last_match(&known, id));
        g_string_append_printf(meaning, "%s %s\n", status_names[line->status], line->glob);
    }
    baseline_clear(&known);
    return status;
}

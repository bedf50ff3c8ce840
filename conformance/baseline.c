#include "baseline.h"

#include "files.h"
#include "results.h"

static void add_entry(baseline *known, case_status status, const char *glob)
{
    const size_t size = strlen(glob) + 1;
    baseline_line *added = g_malloc(sizeof *added + size);
    added->status = status;
    memcpy(added->glob, glob, size);
    g_ptr_array_add(known, added);
}

static classay_status read_lines(baseline *known, const char *text, const char *path,
                                 classay_error *error)
{
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text, 0, 0);
    for (size_t i = 0; lines[i]; i++) {
        lines[i][strcspn(lines[i], "#")] = '\0';
        if (!*g_strstrip(lines[i]))
            continue;
        g_auto(GStrv) words = g_regex_split_simple("\\s+", lines[i], 0, 0);
        const case_status status = status_named(words[0]);
        if (g_strv_length(words) != 2 || status > SKIP)
            return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                                "%s:%zu: \"%.80s\" is not a status (pass, fail, crash, timeout, "
                                "flaky or skip) and a glob",
                                path, i + 1, lines[i]);
        add_entry(known, status, words[1]);
    }
    return CLASSAY_OK;
}

static classay_status read_results(baseline *known, const char *text, const char *path,
                                   classay_error *error)
{
    json_auto_t *results = NULL;
    const classay_status status = results_parse(text, path, &results, error);
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; status == CLASSAY_OK && i < json_array_size(cases); i++) {
        const json_t *record = json_array_get(cases, i);
        const case_status seen = status_named(record_observed(record));
        if (is_failure(seen) && seen < SKIP)
            add_entry(known, seen, text_field(record, "id"));
    }
    return status;
}

classay_status baseline_read(const char *path, baseline **known, classay_error *error)
{
    *known = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = NULL;
    const classay_status status = path ? read_text_file(path, &text, error) : CLASSAY_OK;
    if (!text)
        return status;
    return text[strspn(text, " \t\r\n")] == '{' ? read_results(*known, text, path, error)
                                                : read_lines(*known, text, path, error);
}

case_status baseline_expects(const baseline *known, const char *id)
{
    for (size_t i = known->len; i-- > 0;) {
        const baseline_line *line = known->pdata[i];
        if (g_pattern_match_simple(line->glob, id))
            return line->status;
    }
    return PASS;
}

void baseline_apply(case_status expected, verdict *result)
{
    if (!is_failure(expected))
        return;
    if (result->status == expected || (expected == FLAKY && is_failure(result->status)))
        result->status = XFAIL;
    else if (result->status == PASS && expected != FLAKY)
        verdict_set(result, XPASS, "passed, though the baseline says %s", status_names[expected]);
}

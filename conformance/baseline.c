#include "baseline.h"

#include "catalogue.h"
#include "files.h"
#include "results.h"
#include "text.h"

static void add_entry(baseline *known, case_status status, const char *glob)
{
    const size_t size = strlen(glob) + 1;
    baseline_line *added = g_malloc(sizeof *added + size);
    added->status = status;
    added->place = known->lines->len;
    memcpy(added->glob, glob, size);
    g_ptr_array_add(known->lines, added);
    if (strpbrk(glob, "*?"))
        g_ptr_array_add(known->with_wildcards, added);
    else
        g_hash_table_insert(known->by_id, added->glob, added);
}

static classay_status read_lines(baseline *known, char *text, const char *path,
                                 classay_error *error)
{
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    size_t number = 1;
    for (char *line; (line = take_line(&text)); number++) {
        line[strcspn(line, "#")] = '\0';
        if (!*g_strstrip(line))
            continue;
        g_auto(GStrv) words = g_regex_split_full(spaces, line, -1, 0, 0, 3, NULL);
        const case_status status = status_named(words[0]);
        if (g_strv_length(words) != 2 || status > SKIP || !*words[1])
            return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                                "%s:%zu: \"%.80s\" is not a status (pass, fail, crash, timeout, "
                                "flaky or skip) and a glob",
                                path, number, line);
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

classay_status baseline_read(const char *path, baseline *known, classay_error *error)
{
    *known = (baseline){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new(),
                        g_hash_table_new(g_str_hash, g_str_equal)};
    g_autofree char *text = NULL;
    const classay_status status = path ? read_text_file(path, &text, error) : CLASSAY_OK;
    if (!text)
        return status;
    return text[strspn(text, " \t\r\n")] == '{' ? read_results(known, text, path, error)
                                                : read_lines(known, text, path, error);
}

void baseline_clear(baseline *known)
{
    g_clear_pointer(&known->by_id, g_hash_table_unref);
    g_clear_pointer(&known->with_wildcards, g_ptr_array_unref);
    g_clear_pointer(&known->lines, g_ptr_array_unref);
}

GPtrArray *baseline_idle_globs(const baseline *known, const GPtrArray *ids)
{
    g_autoptr(GHashTable) id_set = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < ids->len; i++)
        g_hash_table_add(id_set, ids->pdata[i]);
    GPtrArray *idle = g_ptr_array_new();
    for (size_t i = 0; i < known->lines->len; i++) {
        baseline_line *line = known->lines->pdata[i];
        if (g_hash_table_contains(known->by_id, line->glob)
                ? !g_hash_table_contains(id_set, line->glob)
                : !catalogue_has_match(ids, line->glob))
            g_ptr_array_add(idle, line->glob);
    }
    return idle;
}

case_status baseline_expects(const baseline *known, const char *id)
{
    const baseline_line *named = g_hash_table_lookup(known->by_id, id);
    for (size_t i = known->with_wildcards->len; i-- > 0;) {
        const baseline_line *line = known->with_wildcards->pdata[i];
        if ((!named || line->place > named->place) && g_pattern_match_simple(line->glob, id))
            return line->status;
    }
    return named ? named->status : PASS;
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

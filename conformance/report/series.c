#include "series.h"

#include "case_id.h"

static int compare_points(const void *a, const void *b)
{
    const json_int_t first = integer_field(*(json_t *const *)a, "at");
    const json_int_t second = integer_field(*(json_t *const *)b, "at");
    return (first > second) - (first < second);
}

static void sort_points(json_t *points)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(points); i++)
        g_ptr_array_add(sorted, json_incref(json_array_get(points, i)));
    g_ptr_array_sort(sorted, compare_points);
    for (size_t i = 0; i < sorted->len; i++)
        json_array_set_new(points, i, sorted->pdata[i]);
}

json_t *find_series(const json_t *results, const char *prefix, const char *key)
{
    g_autofree char *expression = g_strdup_printf("^([^@]*?[/,]%s=)([^,@]+)(.*)$", key);
    g_autoptr(GRegex) setting = g_regex_new(expression, 0, 0, NULL);
    json_t *all = json_object();
    FOR_EACH_IN (results, "cases", record) {
        const char *id = text_field(record, "id");
        if (!g_str_has_prefix(id, prefix) ||
            !(real_field(json_object_get(record, "timing"), "rate") > 0))
            continue;
        g_auto(GStrv) parts = g_regex_split(setting, id, 0);
        int64_t at;
        if (g_strv_length(parts) < 4 || !case_read_integer(parts[2], &at) || at < 1)
            continue;
        g_autofree char *series = g_strconcat(parts[1], "*", parts[3], NULL);
        if (!json_object_get(all, series))
            json_object_set_new(all, series, json_array());
        json_array_append_new(json_object_get(all, series),
                              json_pack("{sI sO}", "at", (json_int_t)at, "case", record));
    }
    const char *pattern;
    json_t *points;
    json_object_foreach (all, pattern, points)
        sort_points(points);
    return all;
}

const json_t *timed_peer(const json_t *record, const char *name)
{
    FOR_EACH_IN (record, "peers", peer) {
        if (strcmp(text_field(peer, "name"), name) == 0 && json_object_get(peer, "timing"))
            return peer;
    }
    return NULL;
}

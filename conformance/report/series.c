#include "series.h"

#include "case_id.h"

static void insert_point(json_t *points, int64_t at, json_t *record)
{
    size_t place = json_array_size(points);
    while (place > 0 && integer_field(json_array_get(points, place - 1), "at") > at)
        place--;
    json_array_insert_new(points, place,
                          json_pack("{sI sO}", "at", (json_int_t)at, "case", record));
}

json_t *find_series(const json_t *results, const char *prefix, const char *key)
{
    g_autofree char *expression = g_strdup_printf("^([^@]*?[/,]%s=)([^,@]+)(.*)$", key);
    g_autoptr(GRegex) setting = g_regex_new(expression, 0, 0, NULL);
    json_t *all = json_object();
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *record = json_array_get(cases, i);
        const char *id = text_field(record, "id");
        if (!g_str_has_prefix(id, prefix) ||
            !(real_field(json_object_get(record, "timing"), "rate") > 0))
            continue;
        g_auto(GStrv) parts = g_regex_split(setting, id, 0);
        int64_t at;
        if (g_strv_length(parts) < 4 || !case_read_integer(parts[2], &at) || at < 1)
            continue;
        g_autofree char *pattern = g_strconcat(parts[1], "*", parts[3], NULL);
        if (!json_object_get(all, pattern))
            json_object_set_new(all, pattern, json_array());
        insert_point(json_object_get(all, pattern), at, record);
    }
    return all;
}

const json_t *timed_peer(const json_t *record, const char *name)
{
    const json_t *peers = json_object_get(record, "peers");
    for (size_t i = 0; i < json_array_size(peers); i++) {
        const json_t *peer = json_array_get(peers, i);
        if (strcmp(text_field(peer, "name"), name) == 0 && json_object_get(peer, "timing"))
            return peer;
    }
    return NULL;
}

/* From what size a dot is better done on the device than by OpenBLAS on the host. */
#include "report.h"
#include "series.h"

#include <math.h>

#define HOST_PEER "OpenBLAS"

typedef struct {
    double size, ratio;
} standing;

/* Where the line between the two, on logarithmic axes, reaches a ratio of 1. */
static double size_between(standing behind, standing ahead)
{
    if (behind.ratio >= 1) /* level there, within the noise */
        return behind.size;
    if (behind.ratio <= 0 || ahead.ratio <= 1)
        return ahead.size;
    return behind.size *
           pow(ahead.size / behind.size, log(1 / behind.ratio) / log(ahead.ratio / behind.ratio));
}

/* The subject is ahead at a size if it won three rounds in four, and must stay so at larger ones.
 */
static json_t *find_crossover(const char *pattern, const json_t *points)
{
    standing behind = {0};
    standing ahead = {0};
    standing last = {0};
    size_t sizes = 0;
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        const json_t *peer = timed_peer(json_object_get(point, "case"), HOST_PEER);
        if (!peer)
            continue;
        sizes++;
        last = (standing){real_field(point, "at"), real_field(peer, "ratio")};
        if (real_field(peer, "lower_ratio") <= 1) {
            behind = last;
            ahead = (standing){0};
        } else if (ahead.size == 0) {
            ahead = last;
        }
    }
    if (sizes < 2)
        return NULL;
    const json_t *timing =
        json_object_get(json_object_get(json_array_get(points, 0), "case"), "timing");
    return json_pack("{ss ss sb so sf sf sf}", "series", pattern, "peer", HOST_PEER,
                     "counts_transfers", json_is_true(json_object_get(timing, "from_host")), "size",
                     ahead.size > 0 ? json_real(size_between(behind, ahead)) : json_null(),
                     "not_ahead_at", behind.size, "ahead_at", ahead.size, "last_ratio", last.ratio);
}

void add_crossovers(json_t *results)
{
    json_auto_t *all = find_series(results, "dot/", "n");
    json_auto_t *found = json_array();
    const char *pattern;
    json_t *points;
    json_object_foreach (all, pattern, points)
        json_array_append_new(found, find_crossover(pattern, points));
    json_object_del(results, "crossovers");
    if (json_array_size(found) > 0)
        json_object_set(results, "crossovers", found);
}

char *describe_crossovers(const json_t *results)
{
    GString *text = g_string_new(NULL);
    const json_t *all = json_object_get(results, "crossovers");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *found = json_array_get(all, i);
        const double behind = real_field(found, "not_ahead_at");
        const double ahead = real_field(found, "ahead_at");
        const double size = real_field(found, "size");
        const char *peer = text_field(found, "peer");
        g_string_append_printf(text, "%s, with %s: ", text_field(found, "series"),
                               json_is_true(json_object_get(found, "counts_transfers"))
                                   ? "transfers counted"
                                   : "data resident");
        if (!(size >= 1)) {
            g_string_append_printf(text, "never overtakes %s; at n = %.0f it has %.2fx its speed\n",
                                   peer, behind, real_field(found, "last_ratio"));
        } else if (behind == 0) {
            g_string_append_printf(text, "ahead of %s from n = %.0f, the least that was timed\n",
                                   peer, ahead);
        } else {
            const double step =
                pow(10, floor(log10(size)) - 1); /* two digits are all that it has */
            g_string_append_printf(text, "overtakes %s at about n = %.0f (between %.0f and %.0f)\n",
                                   peer, CLAMP(round(size / step) * step, behind, ahead), behind,
                                   ahead);
        }
    }
    return g_string_free(text, FALSE);
}

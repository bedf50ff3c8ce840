/* A benchmark's figures in words. */
#include "report.h"

static char *describe_duration(double seconds)
{
    const double scale = seconds < 1e-3 ? 1e6 : seconds < 1 ? 1e3 : 1;
    return g_strdup_printf("%.4g %s", seconds * scale, scale > 1e3 ? "us" : scale > 1 ? "ms" : "s");
}

char *describe_timing(const json_t *record)
{
    const json_t *timing = json_object_get(record, "timing");
    if (!timing)
        return g_strdup("");
    const double median = real_field(timing, "median");
    const double spread =
        (real_field(timing, "upper_quartile") - real_field(timing, "lower_quartile")) / 2;
    g_autofree char *duration = describe_duration(median);
    g_autofree char *each = describe_duration(real_field(timing, "per_nonce"));
    const bool has_nonces = json_object_get(timing, "per_nonce");
    return g_strdup_printf("%8s +-%4.1f%% %8.4g %s%s%s%s", duration, 100 * spread / median,
                           real_field(timing, "rate"), text_field(timing, "unit"),
                           has_nonces ? ", " : "", has_nonces ? each : "",
                           has_nonces ? " a nonce" : "");
}

char *describe_share(const json_t *record)
{
    const json_t *timing = json_object_get(record, "timing");
    if (!json_object_get(timing, "share"))
        return g_strdup("");
    return g_strdup_printf("%.0f%% of the limit (%s)", 100 * real_field(timing, "share"),
                           text_field(timing, "limited_by"));
}

char *describe_ratio(const json_t *peer)
{
    const double ratio = real_field(peer, "ratio");
    const bool is_clear =
        real_field(peer, "lower_ratio") > 1 || real_field(peer, "upper_ratio") < 1;
    return g_strdup_printf("takes %.*fx the time%s",
                           ratio < 0.1  ? 3
                           : ratio < 10 ? 2
                                        : 1,
                           ratio, is_clear ? "" : ", within the noise");
}

char *describe_change(const json_t *record)
{
    const json_t *change = json_object_get(record, "change");
    const double factor = real_field(change, "factor");
    if (!(factor > 0) || strcmp(text_field(change, "verdict"), "noise") == 0)
        return g_strdup("");
    return g_strdup_printf("%.2fx %s than before", factor > 1 ? factor : 1 / factor,
                           text_field(change, "verdict"));
}

char *describe_limits(const json_t *results)
{
    const json_t *limits = json_object_get(results, "limits");
    if (!limits)
        return g_strdup("");
    if (*text_field(limits, "problem"))
        return g_strdup_printf("the device's limits were not measured: %s\n",
                               text_field(limits, "problem"));
    return g_strdup_printf(
        "the device reads %.4g GB/s, copies %.4g GB/s, and does %.0f G f32 operations a second\n"
        "the host sends it %.3g GB/s and fetches %.3g GB/s\n"
        "a launch takes %.1f us to finish, %.1f us with a blocking read, and %.1f us with the "
        "quickest answer\n",
        1e-9 * real_field(limits, "read"), 1e-9 * real_field(limits, "copy"),
        1e-9 * real_field(limits, "arithmetic"), 1e-9 * real_field(limits, "upload"),
        1e-9 * real_field(limits, "download"), 1e6 * real_field(limits, "launch"),
        1e6 * real_field(limits, "launch_and_read"), 1e6 * real_field(limits, "launch_and_answer"));
}

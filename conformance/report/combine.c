#include "combine.h"

#include "report.h"

#include <math.h>

#define LEAST_NOISE 0.05

/* Each id has a list, since a run can name one case in two ways. */
static json_t *records_by_id(const json_t *results)
{
    json_t *index = json_object();
    const json_t *cases = json_object_get(results, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const char *id = text_field(json_array_get(cases, i), "id");
        if (!json_object_get(index, id))
            json_object_set_new(index, id, json_array());
        json_array_append(json_object_get(index, id), json_array_get(cases, i));
    }
    return index;
}

json_t *results_ids(const json_t *results)
{
    json_t *ids = json_object();
    FOR_EACH_IN (results, "cases", record)
        json_object_set_new(ids, text_field(record, "id"), json_null());
    return ids;
}

/* Returns how many of them were there already. */
static size_t add_ids(json_t *ids, const json_t *results)
{
    json_auto_t *more = results_ids(results);
    const size_t sizes = json_object_size(ids) + json_object_size(more);
    json_object_update(ids, more);
    return sizes - json_object_size(ids);
}

size_t results_cases_in_common(const json_t *a, const json_t *b)
{
    json_auto_t *ids = results_ids(a);
    return add_ids(ids, b);
}

void results_expect_all_shards(json_t *results)
{
    if (integer_field(results, "planned_in_all_shards") > 0)
        json_object_set(results, "planned", json_object_get(results, "planned_in_all_shards"));
}

classay_status results_merge(json_t *results, json_t *ids, const json_t *more,
                             const char *more_path, classay_error *error)
{
    g_autofree char *run = describe_run(results);
    g_autofree char *other_run = describe_run(more);
    if (strcmp(run, other_run) != 0)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s cannot be merged: it is of %s, not %s",
                            more_path, other_run, run);
    if (add_ids(ids, more) > 0)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s cannot be merged: it repeats a case",
                            more_path);

    const json_int_t whole = integer_field(results, "planned_in_all_shards");
    if (whole != integer_field(more, "planned_in_all_shards"))
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "%s cannot be merged: it is not a shard of the same selection",
                            more_path);
    json_object_del(results, "shard");
    json_object_del(results, "worse");
    json_object_del(results, "compared_with");
    const json_int_t sum = integer_field(results, "planned") + integer_field(more, "planned");
    json_object_set_new(results, "planned", json_integer(sum));
    results_expect_all_shards(results);
    json_array_extend(json_object_get(results, "cases"), json_object_get(more, "cases"));
    return CLASSAY_OK;
}

/* The distance between the quartiles, as a share of the median. */
static double scatter(const json_t *timing)
{
    return (real_field(timing, "upper_quartile") - real_field(timing, "lower_quartile")) /
           real_field(timing, "median");
}

static void compare_timings(const json_t *old, json_t *record, double drift)
{
    const json_t *before = json_object_get(old, "timing");
    const json_t *after = json_object_get(record, "timing");
    json_object_del(record, "change");
    if (!(real_field(before, "median") > 0 && real_field(after, "median") > 0))
        return;
    const double factor = real_field(after, "median") / real_field(before, "median");
    const double noise = LEAST_NOISE + drift + 1.5 * (scatter(before) + scatter(after));
    json_object_set_new(record, "change",
                        json_pack("{sf sf ss}", "factor", factor, "noise", noise, "verdict",
                                  factor > 1 + noise       ? "slower"
                                  : 1 / factor > 1 + noise ? "faster"
                                                           : "noise"));
}

static json_t *medians_by_peer(const json_t *record)
{
    json_t *medians = json_object();
    FOR_EACH_IN (record, "peers", peer) {
        json_object_set(medians, text_field(peer, "name"),
                        json_object_get(json_object_get(peer, "timing"), "median"));
    }
    return medians;
}

static double change_between(double before, double after)
{
    return before > 0 && after > 0 ? fmax(before / after, after / before) - 1 : 0;
}

/* A machine moves more from run to run than within one. The device's limit and the other libraries,
 * whose code is the same in both runs, show by how much. */
static double drift_of_machine(const json_t *old, const json_t *record)
{
    double most = change_between(real_field(json_object_get(old, "timing"), "limit"),
                                 real_field(json_object_get(record, "timing"), "limit"));
    json_auto_t *before = medians_by_peer(old);
    json_auto_t *after = medians_by_peer(record);
    const char *name;
    json_t *median;
    json_object_foreach (after, name, median)
        if (strcmp(name, "classay") != 0)
            most = fmax(most, change_between(real_field(before, name), json_number_value(median)));
    return most;
}

static bool ran_on_the_same_device(const json_t *a, const json_t *b)
{
    a = json_object_get(a, "device");
    b = json_object_get(b, "device");
    return strcmp(text_field(a, "name"), text_field(b, "name")) == 0 &&
           strcmp(text_field(a, "driver"), text_field(b, "driver")) == 0;
}

static json_t *take_last(json_t *list)
{
    const size_t last = json_array_size(list) - 1;
    json_t *taken = json_incref(json_array_get(list, last));
    json_array_remove(list, last);
    return taken;
}

void results_compare(const json_t *before, json_t *after)
{
    json_auto_t *unmatched = records_by_id(before);
    const json_t *cases = json_object_get(after, "cases");
    const bool is_same_device = ran_on_the_same_device(before, after);
    size_t worse = 0;
    for (size_t i = json_array_size(cases); i-- > 0;) {
        json_t *record = json_array_get(cases, i);
        json_auto_t *old = take_last(json_object_get(unmatched, text_field(record, "id")));
        json_object_del(record, "was");
        compare_timings(old, record, is_same_device ? drift_of_machine(old, record) : 0);
        if (!old || strcmp(record_observed(old), record_observed(record)) != 0) {
            set_text_field(record, "was", old ? record_observed(old) : "not run");
            const case_status now = status_named(record_observed(record));
            worse += is_failure(now) || (now == SKIP && old);
        }
    }

    json_t *gone = json_array();
    const char *id;
    json_t *records;
    json_object_foreach (unmatched, id, records) {
        for (size_t i = 0; i < json_array_size(records); i++) {
            const char *was = record_observed(json_array_get(records, i));
            json_array_append_new(gone, json_pack("{ss ss}", "id", id, "was", was));
            worse += is_failure(status_named(was)); /* nothing shows that it is mended */
        }
    }
    json_object_set_new(after, "no_longer_run", gone);
    g_autofree char *run = describe_run(before);
    set_text_field(after, "compared_with", run);
    json_object_set_new(after, "worse", json_integer((json_int_t)worse));
}

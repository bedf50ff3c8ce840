#include "check.h"

#include "results.h"

#include <inttypes.h>

static void append_option(GString *line, const char *option, const char *value)
{
    if (!value)
        return;
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(line, " %s%s%s", option, *option ? " " : "", quoted);
}

static void set_replay(json_t *record, const check_plan *plan, const char *id)
{
    g_autoptr(GString) line = g_string_new("classay check");
    append_option(line, "", id);
    g_string_append_printf(line, " --seed %" PRIu64, plan->run.seed);
    if (plan->run.device)
        g_string_append_printf(line, " --device %zu", plan->run.device_index);
    else
        g_string_append(line, " --device ref");
    append_option(line, "--plugin", plan->run.plugin);
    append_option(line, "--program", plan->run.program);
    append_option(line, "--vectors", strstr(id, "vector=") ? plan->vectors_directory : NULL);
    set_text_field(record, "replay", line->str);
}

static json_t *check_case(runner *cases, const check_plan *plan, const char *id)
{
    json_t *record = json_object();
    set_text_field(record, "id", id);
    json_object_set_new(record, "status", json_null()); /* holds its place, after the id */
    const gint64 start = g_get_monotonic_time();
    const case_status expected = baseline_expects(plan->known, id);
    verdict result = {0};
    if (expected == SKIP)
        verdict_set(&result, SKIP, "the baseline says so");
    else
        result = runner_judge(cases, id, record);
    if (result.status != PASS)
        json_object_del(record, "timing"); /* a wrong result gets no figure */

    const case_status seen = result.status;
    baseline_apply(expected, &result);
    set_text_field(record, "status", status_names[result.status]);
    json_object_set_new(record, "seconds",
                        json_real((double)(g_get_monotonic_time() - start) * 1e-6));
    if (result.status == XFAIL)
        set_text_field(record, "seen", status_names[seen]);
    if (result.status != PASS)
        set_text_field(record, "message", result.message);
    if (result.status != PASS && result.status != SKIP)
        set_replay(record, plan, id);
    return record;
}

static json_t *new_results(const runner *cases, const check_plan *plan)
{
    json_t *device = device_as_json(plan->run.device, plan->run.device_index);
    json_t *results =
        json_pack("{si ss so sO sI}", "format_version", RESULTS_FORMAT_VERSION, "classay",
                  CLASSAY_VERSION, "device", device, "driver", json_object_get(device, "driver"),
                  "seed", (json_int_t)plan->run.seed);
    set_text_field(results, "subject",
                   plan->run.program ? plan->run.program : runner_subject_name(cases));
    json_object_set_new(results, "planned", json_integer(plan->ids->len));
    json_object_set_new(results, "cases", json_array());
    return results;
}

classay_status check_cases(const check_plan *plan, json_t **results, classay_error *error)
{
    runner *cases;
    const classay_status status = runner_open(&plan->run, &cases, error);
    if (status == CLASSAY_OK) {
        *results = new_results(cases, plan);
        for (size_t i = 0; i < plan->ids->len && !*plan->run.interrupted; i++) {
            plan->watch(*results, plan->ids->pdata[i], plan->user);
            json_auto_t *record = check_case(cases, plan, plan->ids->pdata[i]);
            if (!*plan->run.interrupted)
                json_array_append(json_object_get(*results, "cases"), record);
            if (plan->fails_fast && is_failure(record_status(record)))
                break;
        }
        plan->watch(*results, NULL, plan->user);
    }
    runner_close(cases);
    return status;
}

#include "check.h"

#include "clock.h"
#include "results.h"

enum { TIMEOUTS_BEFORE_GIVING_UP = 3 };

typedef struct {
    const check_plan *plan;
    runner *cases;
    diagnosis_setup diagnosis;
    GHashTable *timeouts; /* how many in a row, for each algorithm and variant */
    classay_error misuse;
} check_state;

/* Giving up on what keeps hanging bounds the length of a run. Hangs that the baseline expects do
 * not count, or a run could pass with the cases after them untried. */
static verdict judge_unless_given_up(check_state *state, const char *id, case_status expected,
                                     json_t *record)
{
    char *key = g_strdup_printf("%.*s@%s", (int)strcspn(id, "/"), id, case_variant(id));
    size_t timeouts = GPOINTER_TO_SIZE(g_hash_table_lookup(state->timeouts, key));
    verdict result = {0};
    if (timeouts < TIMEOUTS_BEFORE_GIVING_UP)
        result = runner_judge(state->cases, id, record);
    else
        verdict_set(&result, SKIP, "given up after %d timeouts in a row",
                    TIMEOUTS_BEFORE_GIVING_UP);
    if (result.status != SKIP && expected != TIMEOUT && expected != FLAKY)
        timeouts = result.status == TIMEOUT ? timeouts + 1 : 0;
    g_hash_table_insert(state->timeouts, key, GSIZE_TO_POINTER(timeouts));
    return result;
}

static json_t *check_case(check_state *state, const char *id)
{
    const check_plan *plan = state->plan;
    json_auto_t *record = json_object();
    set_text_field(record, "id", id);
    json_object_set_new(record, "status", json_null()); /* holds its place, after the id */
    const double start = seconds_now();
    const case_status expected = baseline_expects(plan->known, id);
    verdict result = {0};
    if (expected == SKIP)
        verdict_set(&result, SKIP, "the baseline says so");
    else
        result = judge_unless_given_up(state, id, expected, record);
    if (result.is_misuse)
        classay_set_error(&state->misuse, CLASSAY_BAD_ARGUMENT, "%s: %s", id, result.message);
    if (*plan->run.interrupted || result.is_misuse)
        return NULL;
    if (result.status != PASS) { /* a wrong result gets no figure */
        json_object_del(record, "timing");
        json_object_del(record, "peers");
    }

    const verdict seen = result;
    baseline_apply(expected, &result);
    set_text_field(record, "status", status_names[result.status]);
    json_object_set_new(record, "seconds", json_real(seconds_now() - start));
    if (result.status == PASS && plan->annotate)
        plan->annotate(state->cases, record);
    if (result.status == XFAIL)
        set_text_field(record, "seen", status_names[seen.status]);
    if (result.status != PASS)
        set_text_field(record, "message", result.message);
    if (result.status != PASS && result.status != SKIP)
        add_replay(&plan->run, &plan->diagnosis, id, record);
    if (is_failure(result.status) && is_failure(seen.status))
        diagnose(state->cases, &state->diagnosis, &seen, record);
    return g_steal_pointer(&record);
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
    if (plan->limits)
        json_object_set(results, "limits", plan->limits);
    json_object_set_new(results, "planned", json_integer(plan->ids->len));
    if (plan->shard) {
        set_text_field(results, "shard", plan->shard);
        json_object_set_new(results, "planned_in_all_shards",
                            json_integer((json_int_t)plan->planned_in_all_shards));
    }
    json_object_set_new(results, "cases", json_array());
    return results;
}

classay_status check_cases(const check_plan *plan, json_t **results, classay_error *error)
{
    g_autoptr(GHashTable) timeouts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(runner) cases = runner_new(&plan->run);
    check_state state = {plan, cases, plan->diagnosis, timeouts, {0}};
    state.diagnosis.exported = json_object();
    const verdict started = runner_start(cases);
    classay_status status = started.status == PASS
                                ? CLASSAY_OK
                                : CLASSAY_FAIL(error, CLASSAY_NO_DEVICE,
                                               "the subject did not start: %s", started.message);
    if (status == CLASSAY_OK) {
        *results = new_results(state.cases, plan);
        for (size_t i = 0; i < plan->ids->len && !*plan->run.interrupted; i++) {
            plan->watch(*results, plan->ids->pdata[i], plan->user);
            json_auto_t *record = check_case(&state, plan->ids->pdata[i]);
            if (!record)
                break;
            json_array_append(json_object_get(*results, "cases"), record);
            if (plan->fails_fast && is_failure(record_status(record)))
                break;
        }
        plan->watch(*results, NULL, plan->user);
    }
    if (state.misuse.status != CLASSAY_OK)
        status = (*error = state.misuse).status;
    json_decref(state.diagnosis.exported);
    return status;
}

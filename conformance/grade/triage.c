/* Whose fault a failure is. Drivers do miscompile correct kernels: docs/drivers.md has examples. */
#include "marking.h"

#include "shrink.h"

#define SHRINKING_SECONDS 4.0

static case_status try_alone(const sitting *self, const char *id, bool stops_optimising)
{
    self->box.meter->stops_optimising = stops_optimising;
    const verdict result = run_alone(self, id, self->run.seed, self->run.seconds);
    self->box.meter->stops_optimising = self->part->is_unoptimised;
    return result.status;
}

static const char *smallest_id(const json_t *record)
{
    return text_field(record, *text_field(record, "smallest") ? "smallest" : "id");
}

/* Gives SKIP if Oclgrind is missing, or would take too long. */
static case_status try_oclgrind(sitting *self, json_t *record)
{
    const assignment *task = self->part->whole->task;
    trial plan;
    if (!task->has_oclgrind ||
        trial_plan(&plan, smallest_id(record), task->run.vectors, NULL) != CLASSAY_OK ||
        plan.operations > SIMULATED_OPERATIONS_A_SECOND * self->run.seconds)
        return SKIP;
    const case_status status = run_on_oclgrind(self, smallest_id(record), false, record).status;
    if (status == PASS)
        set_text_field(record, "on_oclgrind", status_names[status]);
    return status;
}

/* This check of Oclgrind's misfires on some correct kernels, so no student sees its report. */
static bool is_surely_initialised(sitting *self, const char *id)
{
    json_auto_t *findings = json_object();
    return run_on_oclgrind(self, id, true, findings).status == PASS &&
           !*text_field(findings, "oclgrind_log");
}

static void excuse(sitting *self, verdict *failure, json_t *record)
{
    flag_for_teacher(self->part,
                     "driver fault, marks given: %s fails only when optimised, and Oclgrind finds "
                     "no fault in it; later cases ran without optimisation",
                     text_field(record, "id"));
    json_auto_t *excused =
        json_pack("{sO sO ss}", "id", json_object_get(record, "id"), "launches",
                  json_object_get(record, "launches"), "seen", status_names[failure->status]);
    json_object_clear(record);
    json_object_update(record, excused);
    self->box.meter->stops_optimising = self->part->is_unoptimised = true;
    self->part->has_failed = false;
    *failure = (verdict){0};
}

/* Trying again takes as long as the hang did, so a submission gets that once. */
static bool is_worth_retrying(const sitting *self, const verdict *failure, const json_t *record)
{
    marking *whole = self->part->whole;
    if (!self->run.device || integer_field(record, "launches") == 0)
        return false;
    if (failure->status != TIMEOUT)
        return !failure->is_overrun;
    const bool is_first_hang = !whole->has_retried_a_hang;
    whole->has_retried_a_hang = true;
    return is_first_hang;
}

void triage(sitting *self, runner *cases, verdict *failure, json_t *record)
{
    part_marking *part = self->part;
    const char *id = text_field(record, "id");
    part->has_failed = true;
    runner_rest(cases);
    const bool is_retried = is_worth_retrying(self, failure, record);
    const case_status unoptimised =
        is_retried && !part->is_unoptimised ? try_alone(self, id, true) : SKIP;
    if (unoptimised == PASS && failure->status != TIMEOUT && try_alone(self, id, false) == PASS) {
        failure->status = FLAKY;
        set_text_field(
            record, "cause",
            "it passes in a fresh process: a race, or something kept from an earlier call");
        return;
    }

    if (!failure->is_overrun && (failure->is_wrong_output || failure->status == CRASH) &&
        (self->when == VISIBLE_STAGE || unoptimised == PASS)) {
        shrink_failure(cases, failure, SHRINKING_SECONDS * self->run.time_scale, record);
        runner_rest(cases);
    }
    const case_status simulated =
        is_retried && unoptimised != TIMEOUT ? try_oclgrind(self, record) : SKIP;
    const char *report = text_field(record, "oclgrind_log");
    if (unoptimised == PASS && simulated == PASS && !*report &&
        is_surely_initialised(self, smallest_id(record))) {
        excuse(self, failure, record);
        return;
    }
    if (unoptimised == PASS)
        set_text_field(record, "unoptimised", status_names[PASS]);
    if (unoptimised == PASS && !part->whole->task->has_oclgrind) /* which may yet be installed */
        make_provisional(part);
    if ((unoptimised == PASS || simulated == PASS) && !*report)
        flag_for_teacher(part, "possible driver fault, marks not given: %s passes %s, and %s", id,
                         unoptimised == PASS ? "without optimisation" : "on Oclgrind",
                         simulated == SKIP ? "Oclgrind was not tried" : "no race is reported");
}

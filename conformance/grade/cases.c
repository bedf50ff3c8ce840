/* Runs a part's groups that check outputs or races. */
#include "marking.h"

#include "diagnosis.h"

/* The failures of a group that get a picture, a cause and what was printed. */
enum { DETAILED_FAILURES = 3 };

verdict run_alone(const sitting *self, const char *id, uint64_t seed, double seconds)
{
    run_setup setup = self->run;
    setup.seed = seed;
    setup.seconds = seconds;
    g_autoptr(runner) alone = runner_new(&setup);
    return runner_attempt(alone, id, NULL);
}

static void add_help(const sitting *self, group_kind kind, json_t *record)
{
    const char *id = text_field(record, "id");
    if (!*text_field(record, "cause"))
        set_text_field(
            record, "cause",
            cause_in_text(id, text_field(record, "message"), text_field(record, "output")));
    run_setup outside = self->run;
    g_autofree char *plugin =
        self->part->plugin ? g_strconcat("./", self->part->plugin, NULL) : NULL;
    outside.plugin = plugin;
    add_replay(&outside, &(diagnosis_setup){.replays_elsewhere = true}, id, record);
    if (kind != RACE_GROUP)
        return;
    g_autofree char *line = g_strdup_printf("oclgrind --data-races --build-options -cl-opt-disable "
                                            "--log races.txt %s --device Oclgrind; cat races.txt",
                                            text_field(record, "replay"));
    set_text_field(record, "replay", line);
}

static verdict run_output_case(sitting *self, runner *cases, size_t earlier_failures,
                               json_t *record)
{
    const char *key = self->when == VISIBLE_STAGE ? "launches" : "hidden_launches";
    self->box.meter->launches = 0;
    verdict result = runner_attempt(cases, text_field(record, "id"),
                                    earlier_failures < DETAILED_FAILURES ? record : NULL);
    const json_int_t launches = self->box.meter->launches;
    json_object_set_new(record, "launches", json_integer(launches));
    json_object_set_new(self->part->record, key,
                        json_integer(integer_field(self->part->record, key) + launches));
    if (is_failure(result.status) && !self->part->has_failed)
        triage(self, cases, &result, record);
    return result;
}

static verdict run_race_case(sitting *self, json_t *record)
{
    verdict result = run_on_oclgrind(self, text_field(record, "id"), false, record);
    if (result.status == TIMEOUT) {
        set_text_field(record, "cause", "Oclgrind is slow, and this kernel does much work");
        flag_for_teacher(self->part, "a race check ran out of time, and earned nothing");
    }
    if (*text_field(record, "oclgrind_log"))
        verdict_set(&result, FAIL, "Oclgrind found a fault");
    return result;
}

static void run_group(sitting *self, runner *cases, const rubric_group *group)
{
    const json_t *records = json_object_get(group_record(self->part, group), "cases");
    self->run.seconds = group->case_seconds;
    if (cases)
        runner_setup(cases)->seconds = group->case_seconds;
    size_t failures = 0;
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        if (why_given_up(self)) {
            set_text_field(record, "message", why_given_up(self));
            continue;
        }
        verdict result =
            cases ? run_output_case(self, cases, failures, record) : run_race_case(self, record);
        record_verdict(self->part, &result, record);
        if (is_failure(result.status) && failures++ < DETAILED_FAILURES)
            add_help(self, group->kind, record);
    }
}

static void run_groups_of(sitting *self, runner *cases, group_kind kind)
{
    const rubric *rules = &self->part->whole->task->rules;
    for (size_t i = 0; i < rules->groups->len; i++) {
        const rubric_group *group = rubric_group_at(rules, i);
        if (group->kind == kind && stage_of(group) == self->when)
            run_group(self, cases, group);
    }
}

/* What cannot start fails once, with its message, and not once for each case. */
static bool start_subject(sitting *self, runner *cases)
{
    const verdict started = why_given_up(self) ? (verdict){0} : runner_start(cases);
    if (started.status == PASS)
        return true;
    json_t *record = self->part->record;
    g_autofree char *problem = g_strconcat("it did not start: ", started.message, NULL);
    set_text_field(record, self->when == VISIBLE_STAGE ? "problem" : "hidden_problem", problem);
    if (self->when == VISIBLE_STAGE)
        set_text_field(record, "cause", cause_in_text("", problem, ""));
    count_overruns(self->part, started.is_overrun);
    self->part->cannot_start = true;
    return false;
}

void run_groups(sitting *self)
{
    runner *cases = runner_new(&self->run);
    const bool has_started = start_subject(self, cases);
    if (has_started)
        run_groups_of(self, cases, OUTPUT_GROUP);
    runner_close(cases);
    if (has_started) {
        probe_kernels(self);
        run_groups_of(self, NULL, RACE_GROUP);
    }
}

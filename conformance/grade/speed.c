#include "speed.h"

#include "quartiles.h"
#include "stopwatch.h"

#include <math.h>

/* A program's start-up is left out up to this many times the variant's own. Without a cap, one that
 * dawdles in short runs would seem to take no time at all for its steps. */
#define START_UP_ALLOWANCE 2.0

/* A difference of two times that is below this share of them is noise. */
#define RESOLUTION 0.05

static char *reference_id(const rubric_group *group, const char *id)
{
    return g_strconcat(id, "@", strcmp(group->against, "classay") == 0 ? "" : group->against, NULL);
}

verdict try_reference(const assignment *task, const rubric_group *group, const char *id)
{
    g_autofree char *variant_id = reference_id(group, id);
    g_autoptr(runner) reference = runner_new(&task->run);
    runner_setup(reference)->seed = derived_seed(task, 0);
    return runner_attempt(reference, variant_id, NULL);
}

typedef struct {
    runner *cases;
    const char *id;
    double seconds[1 + TIMED_CALLS]; /* the first call compiles, and does not count */
    verdict result;
} contestant;

static quartiles quartiles_of(contestant *timed)
{
    return sort_for_quartiles(timed->seconds + 1, TIMED_CALLS);
}

/* The factor by which the middle calls differ. */
static double spread_of(contestant *timed)
{
    const quartiles seconds = quartiles_of(timed);
    return seconds.upper / seconds.lower;
}

/* Each call has a new input, and is judged. */
static bool time_call(const assignment *task, contestant *timed, unsigned call)
{
    json_auto_t *record = json_object();
    runner_setup(timed->cases)->seed = derived_seed(task, call);
    runner_setup(timed->cases)->exercise = time_one_call;
    timed->result = runner_attempt(timed->cases, timed->id, record);
    timed->seconds[call] = real_field(record, "timed_seconds");
    return timed->result.status == PASS;
}

/* Takes the time of a run of one step from that of the whole run. */
static double leave_out_start_up(const sitting *self, const rubric_group *group, contestant *whole)
{
    const assignment *task = self->part->whole->task;
    g_autoptr(GRegex) steps = g_regex_new("\\bsteps=[^,]*", 0, 0, NULL);
    g_autofree char *id = g_regex_replace_literal(steps, whole->id, -1, 0, "steps=1", 0, NULL);
    contestant own = {.cases = whole->cases, .id = id};
    contestant reference = {0};
    for (unsigned call = 0; call <= TIMED_CALLS; call++) {
        if (!time_call(task, &own, call)) {
            whole->result = own.result;
            return 0;
        }
        const double start = seconds_now();
        try_reference(task, group, id);
        reference.seconds[call] = seconds_now() - start;
    }
    const double allowed = START_UP_ALLOWANCE * quartiles_of(&reference).median;
    const double start_up = quartiles_of(&own).median;
    const double seconds = quartiles_of(whole).median;
    if (start_up > allowed)
        flag_for_teacher(self->part,
                         "it is slow to start, and only %.2f of its %.2f s were left out", allowed,
                         start_up);
    return fmax(seconds - fmin(start_up, allowed), RESOLUTION * seconds);
}

/* Returns the ratio of the speeds, or 0 after a failure. */
static double time_case(sitting *self, const rubric_group *group, json_t *record, double *doubt)
{
    const assignment *task = self->part->whole->task;
    const char *id = text_field(record, "id");
    g_autofree char *variant_id = reference_id(group, id);
    self->run.seconds = group->case_seconds;
    g_autoptr(runner) inside = runner_new(&self->run);
    g_autoptr(runner) outside = runner_new(&task->run);
    contestant own = {.cases = inside, .id = id};
    contestant reference = {.cases = outside, .id = variant_id};

    /* The variant goes first and alone, where no submission can slow it down. */
    for (unsigned call = 0; call <= TIMED_CALLS && time_call(task, &reference, call); call++)
        continue;
    runner_rest(outside);
    if (reference.result.status != PASS) {
        flag_for_teacher(self->part, "%s failed, so speed was not marked: %s", group->against,
                         reference.result.message);
        make_provisional(self->part);
        return 0;
    }
    for (unsigned call = 0; call <= TIMED_CALLS && time_call(task, &own, call); call++)
        continue;
    const double seconds = own.result.status == PASS && self->run.program
                               ? leave_out_start_up(self, group, &own)
                               : quartiles_of(&own).median;
    record_verdict(self->part, &own.result, record);
    if (own.result.status != PASS)
        return 0;
    json_object_set_new(record, "timed_seconds", json_real(seconds));
    json_object_set_new(record, "reference_seconds", json_real(quartiles_of(&reference).median));
    *doubt = fmax(*doubt, spread_of(&own) * spread_of(&reference));
    return quartiles_of(&reference).median / seconds;
}

void time_groups(sitting *self)
{
    const rubric *rules = &self->part->whole->task->rules;
    if (self->part->is_unoptimised)
        flag_for_teacher(self->part,
                         "it was timed without optimisation, so its speed is understated");
    for (size_t i = 0; i < rules->groups->len; i++) {
        const rubric_group *group = rubric_group_at(rules, i);
        json_t *record = group_record(self->part, group);
        if (group->kind != SPEED_GROUP || !record)
            continue;
        const json_t *cases = json_object_get(record, "cases");
        double doubt = 1 + RESOLUTION;
        double mean = 1; /* geometric */
        for (size_t j = 0; j < group->ids->len && mean > 0; j++)
            mean *= why_given_up(self)
                        ? 0
                        : pow(time_case(self, group, json_array_get(cases, j), &doubt),
                              1.0 / group->ids->len);
        set_text_field(record, "against", group->against);
        if (mean > 0)
            json_object_set_new(record, "ratio", json_real(mean));
        for (guint j = 0; j < group->ratios->len && mean > 0; j++) {
            const double needed = g_array_index(group->ratios, double, j);
            if (mean < needed && mean * doubt >= needed)
                flag_for_teacher(self->part, "its speed, %.3g, misses %g by less than the noise",
                                 mean, needed);
        }
    }
}

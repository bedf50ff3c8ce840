/* Counting launches is not enough, since an empty kernel can stand beside sequential code. So the
 * largest case that passed is run again on a new input with its launches dropped, and must fail. */
#include "marking.h"

enum { MOST_INPUTS_TRIED = 16 };

/* Whether doing nothing could give the answer: it is zero, or a copy of an input. */
static bool is_trivial(const trial *filled)
{
    for (size_t i = 1; i < MAX_ARRAYS; i++) {
        const job_array *array = &filled->work.arrays[i];
        const job_array *before = array - 1;
        const size_t bytes = array->count * array->element_size;
        if (array->role == ANSWER && memcmp(filled->expected[i], &(uint64_t){0}, bytes) == 0)
            return true;
        if (array->role == OUTPUT && before->role == INPUT &&
            before->count * before->element_size == bytes &&
            memcmp(filled->expected[i], trial_array(filled, i - 1), bytes) == 0)
            return true;
    }
    return false;
}

static bool find_telling_seed(const assignment *task, const char *id, uint64_t *seed)
{
    for (unsigned i = 0; i < MOST_INPUTS_TRIED; i++) {
        trial *filled;
        *seed = derived_seed(task, KERNEL_PROBE_SEED + i);
        if (trial_store_get(task->run.store, id, *seed, 0, &filled, NULL) == CLASSAY_OK &&
            !is_trivial(filled))
            return true;
    }
    return false;
}

typedef struct {
    const json_t *record;
    double amount, seconds;
    uint64_t seed;
} candidate;

static void consider_group(const sitting *self, const rubric_group *group, candidate *best)
{
    const assignment *task = self->part->whole->task;
    const json_t *records = json_object_get(group_record(self->part, group), "cases");
    for (size_t i = json_array_size(records); i-- > 0;) {
        const json_t *record = json_array_get(records, i);
        const char *id = text_field(record, "id");
        trial plan;
        uint64_t seed;
        if (record_status(record) == PASS &&
            trial_plan(&plan, id, task->run.vectors, NULL) == CLASSAY_OK &&
            plan.amount > best->amount && find_telling_seed(task, id, &seed))
            *best = (candidate){record, plan.amount, group->case_seconds, seed};
    }
}

void probe_kernels(sitting *self)
{
    part_marking *part = self->part;
    const rubric *rules = &part->whole->task->rules;
    candidate best = {.amount = part->probed_amount};
    for (size_t i = 0; i < rules->groups->len && part->rules->needs_kernels; i++)
        if (rubric_group_at(rules, i)->kind == OUTPUT_GROUP)
            consider_group(self, rubric_group_at(rules, i), &best);
    if (!best.record)
        return;

    const bool has_launched = integer_field(best.record, "launches") > 0;
    self->box.meter->drops_launches = true;
    const bool uses_kernels =
        has_launched &&
        run_alone(self, text_field(best.record, "id"), best.seed, best.seconds).status != PASS;
    self->box.meter->drops_launches = false;
    part->probed_amount = best.amount;
    json_object_set_new(part->record, "uses_kernels", json_boolean(uses_kernels));
    if (has_launched && !uses_kernels)
        flag_for_teacher(part, "it launches kernels, but its answers do not depend on them");
}

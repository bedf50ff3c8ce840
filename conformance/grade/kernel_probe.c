/* Counting launches is not enough, since an empty kernel can stand beside sequential code. So the
 * largest case that passed is run again with its launches dropped, and must fail. */
#include "marking.h"

/* Whether doing nothing could give the answer: it is zero, or a copy of an input. */
static bool is_trivial(const trial *filled)
{
    for (size_t i = 1; i < MAX_ARRAYS; i++) {
        const job_array *array = &filled->work.arrays[i];
        const job_array *before = array - 1;
        const size_t bytes = array->count * array->element_size;
        if (array->role == ANSWER &&
            memcmp(filled->expected[i], &(uint64_t){0}, MIN(bytes, sizeof(uint64_t))) == 0)
            return true;
        if (array->role == OUTPUT && before->role == INPUT &&
            before->count * before->element_size == bytes &&
            memcmp(filled->expected[i], trial_array(filled, i - 1), bytes) == 0)
            return true;
    }
    return false;
}

typedef struct {
    const json_t *record;
    double amount, seconds;
} candidate;

static void consider_group(const sitting *self, const rubric_group *group, candidate *best)
{
    const assignment *task = self->part->whole->task;
    const json_t *records = json_object_get(group_record(self->part, group), "cases");
    for (size_t i = json_array_size(records); i-- > 0;) {
        const json_t *record = json_array_get(records, i);
        const char *id = text_field(record, "id");
        trial plan;
        trial *filled;
        if (record_status(record) == PASS &&
            trial_plan(&plan, id, task->run.vectors, NULL) == CLASSAY_OK &&
            plan.amount > best->amount &&
            trial_store_get(task->run.store, id, self->run.seed, 0, &filled, NULL) == CLASSAY_OK &&
            !is_trivial(filled))
            *best = (candidate){record, plan.amount, group->case_seconds};
    }
}

static bool passes(const sitting *self, const candidate *chosen, uint64_t seed, bool drops_launches)
{
    self->box.meter->drops_launches = drops_launches;
    const verdict result = run_alone(self, text_field(chosen->record, "id"), seed, chosen->seconds);
    self->box.meter->drops_launches = false;
    return result.status == PASS;
}

void probe_kernels(sitting *self)
{
    part_marking *part = self->part;
    const rubric *rules = &part->whole->task->rules;
    candidate best = {.amount = part->probed_amount};
    for (size_t i = 0; i < rules->groups->len && part->rules->needs_kernels; i++)
        if (rubric_group_at(rules, i)->kind == OUTPUT_GROUP &&
            stage_of(rubric_group_at(rules, i)) == self->when)
            consider_group(self, rubric_group_at(rules, i), &best);
    if (!best.record)
        return;

    const bool has_launched = integer_field(best.record, "launches") > 0;
    /* A device may still hold the answer from the first run, so a new input has the last word. */
    const uint64_t new_seed = derived_seed(part->whole->task, KERNEL_PROBE_SEED);
    const bool uses_kernels =
        has_launched &&
        (!passes(self, &best, self->run.seed, true) ||
         (!passes(self, &best, new_seed, true) && passes(self, &best, new_seed, false)));
    part->probed_amount = best.amount;
    json_object_set_new(part->record, "uses_kernels", json_boolean(uses_kernels));
    if (has_launched && !uses_kernels)
        flag_for_teacher(part, "it launches kernels, but its answers do not depend on them");
}

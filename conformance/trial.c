#include "algorithm.h"
#include "large_array.h"

#include <inttypes.h>

enum { GUARD_BYTES = 1024 };

void trial_declare(trial *self, size_t i, const char *name, array_role role, uint64_t count,
                   size_t element_size)
{
    self->work.arrays[i] = (job_array){name, role, element_size, .count = count};
}

/* Every array has a different offset, so that mixing two of them up shows. */
static void place_arrays(job *work, case_id *id)
{
    const int64_t offset = case_integer(id, "offset", -1, 0, 1 << 20);
    for (size_t i = 0; i < MAX_ARRAYS && work->arrays[i].role != UNUSED; i++) {
        job_array *array = &work->arrays[i];
        if (array->count >> 48)
            case_id_refuse(id, "%s would have 2^48 elements or more", array->name);
        array->offset = (i + 1) * (offset < 0 ? GUARD_BYTES / array->element_size : (size_t)offset);
        array->bytes = ((array->offset + array->count) * array->element_size + GUARD_BYTES) / 8 * 8;
    }
}

classay_status trial_plan(trial *self, const char *text, const equihash_vectors *vectors,
                          classay_error *error)
{
    *self = (trial){.vectors = vectors};
    case_id id;
    case_id_parse(&id, text);
    const char *names[ALGORITHM_COUNT + 1];
    list_algorithms(names);
    self->work.algorithm = case_name(&id, id.algorithm, names);
    algorithms[self->work.algorithm]->plan(self, &id);

    place_arrays(&self->work, &id);
    self->work.copies = 1;
    self->work.preferred_form = (const unsigned[]){
        DEVICE_FORM, HOST_FORM,
        READ_FORM}[case_choice(&id, "form", (const char *[]){"device", "host", "read", NULL}, 0)];
    self->out_of_order =
        case_choice(&id, "queue", (const char *[]){"ordered", "unordered", NULL}, 0);
    /* In a first run, compiling can take so long that late inputs are there in time anyway. */
    self->repeats = (unsigned)case_integer(&id, "repeats", self->out_of_order ? 2 : 1, 1, 1000000);
    self->refills = (unsigned)case_integer(&id, "refills", 1, 1, 1000000);
    return case_id_finish(&id, error);
}

static void poison(const trial *self, size_t i)
{
    fill_with_poison(self->arrays[i], self->work.arrays[i].bytes);
}

classay_status trial_fill(trial *self, random_source *source, classay_error *error)
{
    for (size_t i = 0; i < MAX_ARRAYS && self->work.arrays[i].role != UNUSED; i++) {
        const job_array *array = &self->work.arrays[i];
        self->arrays[i] = try_large_array(array->bytes, 1);
        if (array->role != INPUT)
            self->expected[i] = try_large_array(array->bytes, 1);
        if (!self->arrays[i] || (array->role != INPUT && !self->expected[i]))
            return CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for %s", array->name);
        if (array->role == INPUT)
            poison(self, i);
    }
    const algorithm *row = algorithms[self->work.algorithm];
    row->fill(self, source);
    return row->expect(self, error);
}

void trial_poison_outputs(trial *self)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++)
        if (self->work.arrays[i].role > INPUT)
            poison(self, i);
}

static void check_poison(const trial *self, size_t i, uint64_t first, uint64_t end, verdict *result)
{
    const job_array *array = &self->work.arrays[i];
    const uint32_t *words = (const void *)self->arrays[i];
    const size_t words_per_element = array->element_size / sizeof *words;
    for (uint64_t word = first * words_per_element; word < end * words_per_element; word++) {
        if (words[word] == POISON_WORD)
            continue;
        if (verdict_set(result, FAIL, "%s[%" PRId64 "] was written, which is outside the output",
                        array->name, (int64_t)(word / words_per_element - array->offset)))
            result->found = (evidence){
                .place = &words[word], .size = sizeof *words, .expected_bits = POISON_WORD};
        return;
    }
}

void trial_check_unwritten(const trial *self, size_t i, uint64_t first, verdict *result)
{
    const job_array *array = &self->work.arrays[i];
    check_poison(self, i, array->offset + first, array->bytes / array->element_size, result);
}

void trial_judge(const trial *self, leeway allowed, verdict *result)
{
    algorithms[self->work.algorithm]->judge(self, allowed, result);
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        const job_array *array = &self->work.arrays[i];
        if (array->role > INPUT) {
            check_poison(self, i, 0, array->offset, result);
            trial_check_unwritten(self, i, array->count, result);
        }
    }
}

void trial_clear(trial *self)
{
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        g_clear_pointer(&self->arrays[i], free);
        g_clear_pointer(&self->expected[i], free);
    }
}

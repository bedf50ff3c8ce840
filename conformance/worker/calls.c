/* Turns a job's arrays into the arguments of the subject's functions. */
#include "worker.h"

#include <string.h>

static classay_buffer buffer(const worker *self, size_t i)
{
    return (classay_buffer){self->arrays[i].memory, self->work.arrays[i].offset};
}

static void *pointer(const worker *self, size_t i)
{
    const job_array *array = &self->work.arrays[i];
    return self->arrays[i].host + array->offset * array->element_size;
}

static classay_status call_dot(worker *self, const classay_events *events, classay_error *error)
{
    const classay_dot_problem problem = self->work.dot;
    if (self->on_device)
        return self->subject->dot(self->state, &problem, buffer(self, DOT_X), buffer(self, DOT_Y),
                                  buffer(self, DOT_RESULT), events, error);

    const uint64_t poison = (uint64_t)POISON_WORD << 32 | POISON_WORD;
    union {
        uint64_t bits;
        double real;
    } result = {poison};
    const classay_status status = self->subject->dot_host(
        self->state, &problem, pointer(self, DOT_X), pointer(self, DOT_Y), &result.real, error);
    if (result.bits != poison)
        classay_store_real(classay_dot_result_type(problem.routine), pointer(self, DOT_RESULT), 0,
                           result.real);
    return status;
}

static classay_status call_reduce(worker *self, const classay_events *events, classay_error *error)
{
    const classay_reduce_problem problem = self->work.reduce;
    if (self->on_device)
        return self->subject->reduce(self->state, &problem, buffer(self, REDUCE_KEYS),
                                     buffer(self, REDUCE_VALUES), buffer(self, REDUCE_OUT_KEYS),
                                     buffer(self, REDUCE_OUT_VALUES), buffer(self, REDUCE_COUNT),
                                     events, error);
    return self->subject->reduce_host(self->state, &problem, pointer(self, REDUCE_KEYS),
                                      pointer(self, REDUCE_VALUES), pointer(self, REDUCE_OUT_KEYS),
                                      pointer(self, REDUCE_OUT_VALUES), pointer(self, REDUCE_COUNT),
                                      error);
}

static classay_status call_heat(worker *self, const classay_events *events, classay_error *error)
{
    const classay_heat_problem problem = self->work.heat;
    if (self->on_device)
        return self->subject->heat(self->state, &problem, buffer(self, HEAT_KINDS),
                                   buffer(self, HEAT_BEFORE), buffer(self, HEAT_AFTER), events,
                                   error);
    memcpy(pointer(self, HEAT_AFTER), pointer(self, HEAT_BEFORE),
           self->work.arrays[HEAT_AFTER].count * sizeof(float));
    return self->subject->heat_host(self->state, &problem, pointer(self, HEAT_KINDS),
                                    pointer(self, HEAT_AFTER), error);
}

/* Counts every solution, and keeps those that there is room for. */
static bool keep_solution(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    const worker *self = user;
    const size_t length = classay_equihash_index_count(&self->work.equihash.puzzle.params);
    const uint64_t place = (*(uint64_t *)pointer(self, EQUIHASH_COUNT))++;
    if (place >= self->work.arrays[EQUIHASH_STEPS].count)
        return false;
    ((uint64_t *)pointer(self, EQUIHASH_STEPS))[place] = nonce_step;
    memcpy((uint32_t *)pointer(self, EQUIHASH_INDICES) + place * length, indices,
           length * sizeof *indices);
    return true;
}

static classay_status call_equihash(worker *self, const classay_events *events,
                                    classay_error *error)
{
    (void)events;
    classay_equihash_puzzle puzzle = self->work.equihash.puzzle;
    puzzle.input = pointer(self, EQUIHASH_INPUT);
    *(uint64_t *)pointer(self, EQUIHASH_COUNT) = 0;
    return self->subject->equihash_solve(self->state, &puzzle, self->work.equihash.nonces,
                                         keep_solution, self, error);
}

static unsigned forms(bool has_device_form, bool has_host_form)
{
    return (has_device_form ? DEVICE_FORM : 0U) | (has_host_form ? HOST_FORM : 0U);
}

unsigned subject_forms(const classay_plugin *subject, unsigned algorithm)
{
    const unsigned all[ALGORITHM_COUNT] = {
        [DOT] = forms(subject->dot, subject->dot_host),
        [REDUCE] = forms(subject->reduce, subject->reduce_host),
        [HEAT] = forms(subject->heat, subject->heat_host),
        [EQUIHASH] = forms(false, subject->equihash_solve),
    };
    return all[algorithm];
}

classay_status call_subject(worker *self, const classay_events *events, classay_error *error)
{
    static classay_status (*const calls[])(worker *, const classay_events *, classay_error *) = {
        [DOT] = call_dot, [REDUCE] = call_reduce, [HEAT] = call_heat, [EQUIHASH] = call_equihash};
    return calls[self->work.algorithm](self, events, error);
}

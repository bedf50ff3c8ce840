/* Turns a job's arrays into the arguments of the subject's functions. */
#include "worker.h"

#include "reduce/custom_operators.h"

#include <string.h>

static classay_buffer buffer(const worker *self, size_t i)
{
    const job_array *array = &self->work.arrays[i];
    return (classay_buffer){self->arrays[i].memory,
                            copy_start(array, self->copy) / array->element_size + array->offset};
}

static void *pointer(const worker *self, size_t i)
{
    return self->arrays[i].host + buffer(self, i).offset * self->work.arrays[i].element_size;
}

/* The subject's `dot` on each of a batch. Only the last one's event is left for the caller. */
static classay_status dot_one_by_one(worker *self, const classay_dot_problem *problem,
                                     const classay_events *events, classay_error *error)
{
    const classay_dot_batch batch = self->work.batch;
    classay_buffer x = buffer(self, DOT_X);
    classay_buffer y = buffer(self, DOT_Y);
    classay_buffer result = buffer(self, DOT_RESULT);
    classay_status status = CLASSAY_OK;
    for (uint64_t i = 0; i < batch.count && status == CLASSAY_OK; i++) {
        if (events && *events->done) {
            clWaitForEvents(1, events->done);
            clReleaseEvent(*events->done);
            *events->done = NULL;
        }
        status = self->subject.dot(self->state, problem, x, y, result, events, error);
        x.offset += batch.x_stride;
        y.offset += batch.y_stride;
        result.offset++;
    }
    return status;
}

static classay_status dot_to_host(worker *self, const classay_dot_problem *problem, double *results,
                                  const classay_events *events, classay_error *error)
{
    const classay_dot_batch batch = self->work.batch;
    if (self->form == READ_FORM)
        return self->subject.dot_read(self->state, problem, self->work.is_batched ? &batch : NULL,
                                      buffer(self, DOT_X), buffer(self, DOT_Y), results, events,
                                      error);
    const size_t size = classay_dot_element_size(problem->routine);
    classay_status status = CLASSAY_OK;
    for (uint64_t i = 0; i < batch.count && status == CLASSAY_OK; i++)
        status = self->subject.dot_host(self->state, problem,
                                        (char *)pointer(self, DOT_X) + i * batch.x_stride * size,
                                        (char *)pointer(self, DOT_Y) + i * batch.y_stride * size,
                                        results + i * classay_dot_parts(problem->routine), error);
    return status;
}

static classay_status call_dot(worker *self, const classay_events *events, classay_error *error)
{
    const classay_dot_problem problem = self->work.dot;
    const classay_dot_batch batch = self->work.batch;
    if (self->form == DEVICE_FORM && self->work.is_batched && self->subject.dot_batched)
        return self->subject.dot_batched(self->state, &problem, &batch, buffer(self, DOT_X),
                                         buffer(self, DOT_Y), buffer(self, DOT_RESULT), events,
                                         error);
    if (self->form == DEVICE_FORM)
        return dot_one_by_one(self, &problem, events, error);

    /* A result that is left unwritten must stay poison once it has its own type. */
    const uint64_t poison = (uint64_t)POISON_WORD << 32 | POISON_WORD;
    const size_t count = batch.count * classay_dot_parts(problem.routine);
    union {
        uint64_t bits;
        double real;
    } *results = self->answer;
    for (size_t i = 0; i < count; i++)
        results[i].bits = poison;
    const classay_status status = dot_to_host(self, &problem, &results->real, events, error);
    for (size_t i = 0; i < count; i++)
        if (results[i].bits != poison)
            classay_store_real(classay_dot_result_type(problem.routine), pointer(self, DOT_RESULT),
                               i, results[i].real);
    return status;
}

static classay_status call_reduce(worker *self, const classay_events *events, classay_error *error)
{
    classay_reduce_problem problem = self->work.reduce;
    problem.custom =
        problem.op == CLASSAY_CUSTOM ? &custom_operators[self->work.custom_operator] : NULL;
    if (self->form == READ_FORM)
        return self->subject.reduce_read(self->state, &problem, buffer(self, REDUCE_KEYS),
                                         buffer(self, REDUCE_VALUES), buffer(self, REDUCE_OUT_KEYS),
                                         buffer(self, REDUCE_OUT_VALUES),
                                         pointer(self, REDUCE_COUNT), events, error);
    if (self->form == DEVICE_FORM)
        return self->subject.reduce(self->state, &problem, buffer(self, REDUCE_KEYS),
                                    buffer(self, REDUCE_VALUES), buffer(self, REDUCE_OUT_KEYS),
                                    buffer(self, REDUCE_OUT_VALUES), buffer(self, REDUCE_COUNT),
                                    events, error);
    return self->subject.reduce_host(self->state, &problem, pointer(self, REDUCE_KEYS),
                                     pointer(self, REDUCE_VALUES), pointer(self, REDUCE_OUT_KEYS),
                                     pointer(self, REDUCE_OUT_VALUES), pointer(self, REDUCE_COUNT),
                                     error);
}

static classay_status call_heat(worker *self, const classay_events *events, classay_error *error)
{
    const classay_heat_problem problem = self->work.heat;
    if (self->form == DEVICE_FORM)
        return self->subject.heat(self->state, &problem, buffer(self, HEAT_KINDS),
                                  buffer(self, HEAT_BEFORE), buffer(self, HEAT_AFTER), events,
                                  error);
    memcpy(pointer(self, HEAT_AFTER), pointer(self, HEAT_BEFORE),
           self->work.arrays[HEAT_AFTER].count * sizeof(float));
    return self->subject.heat_host(self->state, &problem, pointer(self, HEAT_KINDS),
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
    return self->subject.equihash_solve(self->state, &puzzle, self->work.equihash.nonces,
                                        keep_solution, self, error);
}

typedef struct {
    classay_status (*call)(worker *self, const classay_events *events, classay_error *error);
    bool has_device_form, has_host_form, has_read_form;
} entrance;

static entrance entrance_to(const classay_plugin *subject, unsigned algorithm)
{
    const entrance all[ALGORITHM_COUNT] = {
        [DOT] = {call_dot, subject->dot, subject->dot_host, subject->dot_read},
        [REDUCE] = {call_reduce, subject->reduce, subject->reduce_host, subject->reduce_read},
        [HEAT] = {call_heat, subject->heat, subject->heat_host, false},
        [EQUIHASH] = {call_equihash, false, subject->equihash_solve, false},
    };
    return all[algorithm];
}

unsigned subject_forms(const classay_plugin *subject, unsigned algorithm)
{
    const entrance found = entrance_to(subject, algorithm);
    return (found.has_device_form ? DEVICE_FORM : 0U) | (found.has_host_form ? HOST_FORM : 0U) |
           (found.has_read_form ? READ_FORM : 0U);
}

classay_status call_subject(worker *self, const classay_events *events, classay_error *error)
{
    return entrance_to(&self->subject, self->work.algorithm).call(self, events, error);
}

#include "stopwatch.h"

#include "clock.h"

/* In a job that has a count among its outputs, only that many elements are written. */
static uint64_t elements_in_use(const trial *prepared, size_t array)
{
    const job_array *arrays = prepared->work.arrays;
    for (size_t i = array + 1; i < MAX_ARRAYS && arrays[array].role == OUTPUT; i++)
        if (arrays[i].role == ANSWER)
            return *(const uint64_t *)prepared->expected[i];
    return arrays[array].count;
}

static void choose_samples(const trial *prepared, request *order)
{
    size_t taken = 0;
    for (size_t turn = 0; turn < MAX_ARRAYS * MOST_SAMPLES_SENT / 2; turn++) {
        const size_t i = turn % MAX_ARRAYS;
        const job_array *array = &prepared->work.arrays[i];
        const bool is_wanted = order->kind == POKE ? array->role == INPUT && turn < 2 * MAX_ARRAYS
                               : array->role == ANSWER ? turn == i
                                                       : array->role == OUTPUT;
        const uint64_t count = is_wanted ? elements_in_use(prepared, i) : 0;
        if (count == 0 || taken == MOST_SAMPLES_SENT)
            continue;
        const uint64_t element = (uint64_t)(g_random_double() * (double)count);
        sample *next = &order->samples[taken++];
        *next = (sample){i,
                         (array->offset + element) * array->element_size,
                         MIN(sizeof next->bytes, (count - element) * array->element_size),
                         {0}};
        memcpy(next->bytes, prepared->arrays[i] + next->start, next->length);
    }
}

/* Sends the trial with zeros where the late samples belong. */
static bool send_with_gaps(worker_process *worker, trial *prepared, const request *late,
                           verdict *result)
{
    for (const sample *gap = late->samples; gap < late->samples + MOST_SAMPLES_SENT; gap++)
        memset(prepared->arrays[gap->array] + gap->start, 0, gap->length);
    const bool is_sent = worker_send(worker, prepared, result);
    for (const sample *gap = late->samples; gap < late->samples + MOST_SAMPLES_SENT; gap++)
        memcpy(prepared->arrays[gap->array] + gap->start, gap->bytes, gap->length);
    return is_sent;
}

bool time_one_call(worker_process *worker, trial *prepared, json_t *record, void *user,
                   verdict *result)
{
    (void)user;
    request late = {.kind = POKE};
    request asked = {.kind = PEEK};
    choose_samples(prepared, &late);
    choose_samples(prepared, &asked);
    request answered = asked;
    if (!send_with_gaps(worker, prepared, &late, result))
        return false;

    const double start = seconds_now();
    const bool has_run = worker_exchange_samples(worker, &late, result) &&
                         worker_call(worker, 1, &(double){0}, result) &&
                         worker_exchange_samples(worker, &answered, result);
    json_object_set_new(record, "timed_seconds", json_real(seconds_now() - start));
    if (!has_run || !worker_receive(worker, prepared, result))
        return false;

    for (size_t i = 0; i < MOST_SAMPLES_SENT; i++) {
        const sample *place = &asked.samples[i];
        if (memcmp(answered.samples[i].bytes, prepared->arrays[place->array] + place->start,
                   place->length) != 0)
            verdict_set(result, FAIL, "%s changed after the call had ended: work was left running",
                        prepared->work.arrays[place->array].name);
    }
    return result->status == PASS;
}

#include "samples.h"

#include <math.h>

/* A sample is long enough to hide the trip to the worker and back. */
#define SAMPLE_SECONDS 0.015
#define SECONDS_FOR_EACH 0.4
enum { LEAST_ROUNDS = 3 };

bool entrant_prepare(entrant *self, const trial *prepared)
{
    double *elapsed = &self->sample_seconds;
    self->calls = 1;
    bool ok = worker_send(self->worker, prepared, self->result) &&
              worker_call(self->worker, 1, elapsed, self->result); /* this one compiles */
    while (ok && (ok = worker_call(self->worker, self->calls, elapsed, self->result)) &&
           *elapsed < SAMPLE_SECONDS)
        self->calls =
            (uint64_t)ceil((double)self->calls * fmin(1.2 * SAMPLE_SECONDS / *elapsed, 16));
    return ok;
}

/* Poisons the start of each output that the coming sample will write last, which is then judged.
 * What the warm-up left there cannot pass for a timed call's work. */
static bool spoil_last_outputs(entrant *self, const trial *prepared)
{
    request order = {.kind = POKE, .copy = worker_copy_after(self->worker, self->calls)};
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        const job_array *array = &prepared->work.arrays[i];
        sample *spoilt = &order.samples[i];
        *spoilt = (sample){i,
                           array->offset * array->element_size,
                           array->role > INPUT ? sizeof spoilt->bytes : 0,
                           {0}};
        for (size_t done = 0; done < spoilt->length; done += sizeof(uint32_t))
            memcpy(spoilt->bytes + done, &(uint32_t){POISON_WORD}, sizeof(uint32_t));
    }
    return worker_exchange_samples(self->worker, &order, self->result);
}

static void take_sample(entrant *self, size_t round, bool is_last, const trial *prepared)
{
    /* A few calls wake its threads, and give it the device back. */
    const uint64_t waking = self->calls > 1 ? self->calls / 8 + 1 : 0;
    double elapsed;
    if (self->result->status == PASS && worker_call(self->worker, waking, &elapsed, self->result) &&
        (!is_last || spoil_last_outputs(self, prepared)) &&
        worker_call(self->worker, self->calls, &elapsed, self->result))
        self->seconds[round] = elapsed / (double)self->calls;
}

size_t time_in_turns(entrant *const *entrants, size_t count, const trial *prepared)
{
    double round_seconds = 0;
    for (size_t i = 0; i < count; i++) {
        round_seconds += entrants[i]->sample_seconds;
        worker_suspend(entrants[i]->worker, true);
    }
    const size_t rounds =
        (size_t)CLAMP(SECONDS_FOR_EACH * (double)count / round_seconds, LEAST_ROUNDS, MOST_ROUNDS) |
        1;
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            worker_suspend(entrants[i]->worker, false);
            take_sample(entrants[i], round, round + 1 == rounds, prepared);
            worker_suspend(entrants[i]->worker, true);
        }
    }
    for (size_t i = 0; i < count; i++)
        worker_suspend(entrants[i]->worker, false);
    return rounds;
}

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

/* Before the last sample, whose work is judged, what earlier calls left in the outputs is wiped. */
static void take_sample(entrant *self, size_t round, bool is_last)
{
    /* A few calls wake its threads, and give it the device back. */
    const uint64_t waking = self->calls > 1 ? self->calls / 8 + 1 : 0;
    double elapsed;
    if (self->result->status == PASS && worker_call(self->worker, waking, &elapsed, self->result) &&
        (!is_last || worker_spoil_outputs(self->worker, self->calls, self->result)) &&
        worker_call(self->worker, self->calls, &elapsed, self->result))
        self->seconds[round] = elapsed / (double)self->calls;
}

size_t time_in_turns(entrant *const *entrants, size_t count)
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
            take_sample(entrants[i], round, round + 1 == rounds);
            worker_suspend(entrants[i]->worker, true);
        }
    }
    for (size_t i = 0; i < count; i++)
        worker_suspend(entrants[i]->worker, false);
    return rounds;
}

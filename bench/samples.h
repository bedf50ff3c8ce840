/* Timing several workers in turn, so that each meets the same moods of the machine. */
#ifndef CLASSAY_SAMPLES_H
#define CLASSAY_SAMPLES_H

#include "worker_process.h"

enum { MOST_ROUNDS = 15 };

/* It stays in the running while its verdict is a pass. */
typedef struct {
    worker_process *worker;
    verdict *result;
    uint64_t calls;              /* in a sample */
    double seconds[MOST_ROUNDS]; /* a call, in each round */
    double sample_seconds;
} entrant;

/* Sends the trial, has the subject compile and warm up, and finds how many calls make a sample. */
bool entrant_prepare(entrant *self, const trial *prepared);

/* Returns the number of rounds. */
size_t time_in_turns(entrant *const *entrants, size_t count);

#endif

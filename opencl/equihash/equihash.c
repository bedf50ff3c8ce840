#include "batch.h"

#include <stdlib.h>
#include <string.h>

/* The device finds trees; a solution lists the half with the lower first index first. */
static void order_halves(uint32_t *indices, size_t count)
{
    for (size_t half = 1; half < count; half *= 2) {
        for (uint32_t *left = indices; left < indices + count; left += 2 * half) {
            uint32_t spare[CLASSAY_EQUIHASH_MAX_INDICES / 2];
            if (left[0] < left[half])
                continue;
            memcpy(spare, left, half * sizeof *left);
            memcpy(left, left + half, half * sizeof *left);
            memcpy(left + half, spare, half * sizeof *left);
        }
    }
}

/* Hands one nonce's solutions over, after solving it again with more room until nothing
 * overflows. Returns whether the sink wants more. */
static bool deliver(const classay_equihash_batch *batch, uint64_t step, uint32_t *report,
                    classay_equihash_sink *sink, void *user)
{
    const classay_equihash_puzzle *puzzle = batch->puzzle;
    classay_equihash_layout layout = *batch->layout;
    const classay_equihash_batch alone = {batch->call, batch->lane, puzzle, &layout, step, 1};
    uint32_t *retried = NULL;
    while (report && classay_equihash_grow_layout(batch->call, &layout, report)) {
        free(retried);
        classay_equihash_batch_size(batch->call, &layout);
        classay_equihash_hash(&alone, false);
        report = retried = classay_equihash_match(&alone, NULL);
    }
    if (!report)
        return false;

    const size_t length = classay_equihash_index_count(&puzzle->params);
    uint32_t *solutions = report + REPORT_WORDS;
    for (size_t i = 0; i < report[SOLUTION_COUNT]; i++)
        order_halves(solutions + i * length, length);
    classay_equihash_sort(&puzzle->params, solutions, report[SOLUTION_COUNT]);
    batch->call->has_delivered = true;
    bool wanted = true;
    for (size_t i = 0; i < report[SOLUTION_COUNT] && wanted; i++)
        wanted = sink(user, step, solutions + i * length);
    free(retried);
    return wanted;
}

static bool finish_batch(const classay_equihash_batch *batch, classay_equihash_sink *sink,
                         void *user)
{
    uint32_t *reports = classay_equihash_match(batch, NULL);
    const size_t report_words = batch->layout->bytes[REPORTS] / sizeof *reports;
    bool wanted = reports != NULL;
    for (uint64_t i = 0; i < batch->nonces && wanted; i++)
        wanted = deliver(batch, batch->first_step + i, reports + i * report_words, sink, user);
    free(reports);
    return wanted;
}

static void solve(classay_call *call, const classay_equihash_puzzle *puzzle, uint64_t nonce_count,
                  classay_equihash_sink *sink, void *user)
{
    const classay_equihash_layout layout = classay_equihash_usual_layout(
        call, &puzzle->params, classay_equihash_uses_local_atomics(call));
    const uint64_t fitting = classay_equihash_batch_size(call, &layout);

    /* Hashing waits for arithmetic, and the rounds for memory. So batches take turns on two queues,
     * and each is hashed during the rounds of the one before. */
    const bool overlaps =
        call->handle->tuning.equihash_hashers > 0 && fitting > 1 && nonce_count > fitting / 2;
    const uint64_t size = overlaps ? fitting / 2 : fitting;
    classay_call side = overlaps ? classay_call_begin_aside(call) : *call;
    classay_equihash_batch batch = {call, call, puzzle, &layout, 0, smaller(size, nonce_count)};
    if (batch.nonces > 0)
        classay_equihash_hash(&batch, false);
    while (batch.nonces > 0 && classay_call_ok(&side)) {
        classay_equihash_batch next = batch;
        next.lane = overlaps && batch.lane == call ? &side : call;
        next.first_step += batch.nonces;
        next.nonces = smaller(size, nonce_count - next.first_step);
        if (next.nonces > 0 && overlaps)
            classay_equihash_hash(&next, true);
        if (!finish_batch(&batch, sink, user))
            break;
        if (next.nonces > 0 && !overlaps)
            classay_equihash_hash(&next, false);
        batch = next;
    }
    if (overlaps)
        classay_call_end_aside(call, &side);
}

classay_status classay_equihash_solve(classay_handle *handle, const classay_equihash_puzzle *puzzle,
                                      uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                      classay_error *error)
{
    const classay_status status = classay_equihash_check_params(&puzzle->params, error);
    if (status != CLASSAY_OK)
        return status;
    classay_call call = classay_call_begin(handle, NULL, error);
    do
        solve(&call, puzzle, nonce_count, sink, user);
    while (classay_call_retries(&call));
    return classay_call_end(&call);
}

static void measure(classay_call *call, const classay_equihash_puzzle *puzzle, uint64_t nonce_count,
                    classay_equihash_profile *profile)
{
    const classay_equihash_layout layout = classay_equihash_usual_layout(
        call, &puzzle->params, classay_equihash_uses_local_atomics(call));
    const uint64_t nonces =
        smaller(classay_equihash_batch_size(call, &layout), larger(nonce_count, 1));
    *profile =
        (classay_equihash_profile){.nonces_in_flight = nonces,
                                   .bytes_per_nonce = classay_equihash_bytes_per_nonce(&layout),
                                   .uses_local_atomics = layout.has_local_atomics};
    profile->local_atomics_per_second = classay_equihash_atomic_rate(call, true);
    profile->global_atomics_per_second = classay_equihash_atomic_rate(call, false);

    /* The first run compiles and allocates. */
    const classay_equihash_batch batch = {call, call, puzzle, &layout, 0, nonces};
    for (int run = 0; run < 2; run++) {
        const double start = classay_call_finish(call);
        classay_equihash_hash(&batch, false);
        profile->hashing_seconds = (classay_call_finish(call) - start) / (double)nonces;
        free(classay_equihash_match(&batch, profile->round_seconds));
    }
    for (size_t round = 0; round < puzzle->params.k; round++)
        profile->round_seconds[round] /= (double)nonces;
}

classay_status classay_equihash_measure(classay_handle *handle,
                                        const classay_equihash_puzzle *puzzle, uint64_t nonce_count,
                                        classay_equihash_profile *profile, classay_error *error)
{
    const classay_status status = classay_equihash_check_params(&puzzle->params, error);
    if (status != CLASSAY_OK)
        return status;
    classay_call call = classay_call_begin(handle, NULL, error);
    do
        measure(&call, puzzle, nonce_count, profile);
    while (classay_call_retries(&call));
    return classay_call_end(&call);
}

#include "measure.h"

#include "algorithm.h"
#include "workloads.cases.h"

#include <math.h>
#include <stdlib.h>

/* A sample is long enough to hide the trip to the worker and back. */
#define SAMPLE_SECONDS 0.04
#define SECONDS_FOR_ALL 1.0
enum { LEAST_SAMPLES = 3, MOST_SAMPLES = 15 };

const char *const bench_workloads = workloads_cases;

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool count_calls_per_sample(worker_process *worker, uint64_t *calls, verdict *result)
{
    double elapsed;
    *calls = 1;
    bool ok = worker_call(worker, 1, &elapsed, result); /* this one compiles */
    while (ok && (ok = worker_call(worker, *calls, &elapsed, result)) && elapsed < SAMPLE_SECONDS)
        *calls = (uint64_t)ceil((double)*calls * fmin(1.2 * SAMPLE_SECONDS / elapsed, 16));
    return ok;
}

bool measure_calls(worker_process *worker, trial *prepared, json_t *record, verdict *result)
{
    uint64_t calls;
    if (!worker_send(worker, prepared, result) || !count_calls_per_sample(worker, &calls, result))
        return false;
    double samples[MOST_SAMPLES];
    size_t count = 0;
    for (double spent = 0; count < LEAST_SAMPLES || count % 2 == 0 ||
                           (spent < SECONDS_FOR_ALL && count < MOST_SAMPLES);) {
        double elapsed;
        if (!worker_call(worker, calls, &elapsed, result))
            return false;
        spent += elapsed;
        samples[count++] = elapsed / (double)calls;
    }

    qsort(samples, count, sizeof *samples, compare_reals);
    const double median = samples[count / 2];
    json_t *timing =
        json_pack("{sf sf sf sf ss sI sI}", "median", median, "lower_quartile", samples[count / 4],
                  "upper_quartile", samples[count - 1 - count / 4], "rate",
                  prepared->amount / median, "unit", algorithms[prepared->work.algorithm].unit,
                  "samples", (json_int_t)count, "calls_per_sample", (json_int_t)calls);
    if (prepared->work.algorithm == EQUIHASH)
        json_object_set_new(timing, "per_nonce", json_real(median / prepared->amount));
    json_object_set_new(record, "timing", timing);
    return worker_receive(worker, prepared, result);
}

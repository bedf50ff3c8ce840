/* Timing a subject beside its peers. docs/performance.md gives the method. */
#ifndef CLASSAY_MEASURE_H
#define CLASSAY_MEASURE_H

#include "runner.h"

/* A list for catalogue.h. */
extern const char *const bench_workloads;

typedef struct benchmark benchmark;

/* Measures the device's limits, and changes the setup so that a runner made from it adds "timing"
 * and "peers" to each record. The benchmark must outlive that runner. */
benchmark *benchmark_begin(run_setup *setup, bool with_peers);
void benchmark_end(benchmark *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(benchmark, benchmark_end)

/* NULL for the oracles. */
json_t *benchmark_limits(const benchmark *self);

#endif

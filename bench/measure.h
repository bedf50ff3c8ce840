/* Timing a subject. The runner then judges the outputs of the last timed call. */
#ifndef CLASSAY_MEASURE_H
#define CLASSAY_MEASURE_H

#include "runner.h"

/* A list for catalogue.h. */
extern const char *const bench_workloads;

/* Adds "timing" to the record. docs/performance.md gives the method. */
exercise_function measure_calls;

#endif

/* time = fixed + steps * marginal, fitted to the runs of a program. docs/performance.md gives the
 * method. */
#ifndef CLASSAY_COST_MODEL_H
#define CLASSAY_COST_MODEL_H

#include <stdint.h>

enum { TEXT, BINARY, ENCODING_COUNT };
enum { COST_ROUNDS = 5, STEP_COUNTS = 3 };

/* In seconds. Text is run only at the first step count, since a step costs the same either way. */
typedef struct {
    uint32_t steps[STEP_COUNTS];
    struct {
        double binary[STEP_COUNTS], text;
    } rounds[COST_ROUNDS];
} cost_runs;

typedef struct {
    double value, margin; /* half the width of the 95% confidence interval */
} estimate;

typedef struct {
    estimate marginal, fixed[ENCODING_COUNT];
} cost_model;

cost_model fit_costs(const cost_runs *runs);

/* The least number of steps from which the subject is faster. It is infinite if the oracle's steps
 * are faster, and NaN if the two intervals for a step overlap. */
double break_even_steps(const cost_model *subject, const cost_model *oracle, int encoding);

/* The speed-up over the oracle at this many steps, if the subject's steps took no time at all. */
double amdahl_ceiling(const cost_model *subject, const cost_model *oracle, int encoding,
                      uint32_t steps);

#endif

#include "cost_model.h"

#include <math.h>

#define STUDENTS_T 2.776 /* at 95%, with four degrees of freedom */
_Static_assert(COST_ROUNDS == 5, "STUDENTS_T depends on the number of rounds");

static double mean_of(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum / count;
}

/* The sum of the products of a's and b's deviations from their means. */
static double scatter(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += (a[i] - mean_of(a, count)) * (b[i] - mean_of(b, count));
    return sum;
}

static estimate from_rounds(const double values[COST_ROUNDS])
{
    const double variance = scatter(values, values, COST_ROUNDS) / (COST_ROUNDS - 1);
    return (estimate){mean_of(values, COST_ROUNDS), STUDENTS_T * sqrt(variance / COST_ROUNDS)};
}

/* Each round gets a line of its own. Their spread gives intervals that hold even though long runs
 * are noisier than short ones. */
cost_model fit_costs(const cost_runs *runs)
{
    double steps[STEP_COUNTS];
    for (int i = 0; i < STEP_COUNTS; i++)
        steps[i] = runs->steps[i];
    double marginal[COST_ROUNDS];
    double fixed[ENCODING_COUNT][COST_ROUNDS];
    for (int round = 0; round < COST_ROUNDS; round++) {
        const double *seconds = runs->rounds[round].binary;
        marginal[round] = scatter(steps, seconds, STEP_COUNTS) / scatter(steps, steps, STEP_COUNTS);
        fixed[BINARY][round] =
            mean_of(seconds, STEP_COUNTS) - marginal[round] * mean_of(steps, STEP_COUNTS);
        fixed[TEXT][round] = runs->rounds[round].text - marginal[round] * steps[0];
    }
    return (cost_model){from_rounds(marginal),
                        {from_rounds(fixed[TEXT]), from_rounds(fixed[BINARY])}};
}

double break_even_steps(const cost_model *subject, const cost_model *oracle, int encoding)
{
    const double saved_each_step = oracle->marginal.value - subject->marginal.value;
    const double head_start = subject->fixed[encoding].value - oracle->fixed[encoding].value;
    if (fabs(saved_each_step) <= oracle->marginal.margin + subject->marginal.margin)
        return (double)NAN;
    return saved_each_step > 0 ? ceil(fmax(head_start, 0) / saved_each_step) : HUGE_VAL;
}

double amdahl_ceiling(const cost_model *subject, const cost_model *oracle, int encoding,
                      uint32_t steps)
{
    return (oracle->fixed[encoding].value + steps * oracle->marginal.value) /
           subject->fixed[encoding].value;
}

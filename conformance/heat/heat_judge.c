#include "heat_algorithm.h"
#include "parallel.h"
#include "sum_bound.h"

#include <math.h>

/* Heat moves one row a step, so a band of rows can be stepped apart from the rest if it takes
 * `steps` more rows on each side along. */
static size_t band_rows(const classay_heat_problem *problem)
{
    const size_t share = problem->height / g_get_num_processors() + 1;
    return MAX(share, 4 * (size_t)problem->steps + 64);
}

void freeze_outer_rows(uint8_t *kinds, size_t width, size_t height)
{
    uint8_t *last_row = kinds + (height - 1) * width;
    for (size_t x = 0; x < width; x++) {
        kinds[x] = MAX(kinds[x], CLASSAY_FIXED);
        last_row[x] = MAX(last_row[x], CLASSAY_FIXED);
    }
}

static classay_status step_band(void *user, size_t band, classay_error *error)
{
    const trial *self = user;
    classay_heat_problem problem = self->work.heat;
    const size_t width = problem.width;
    const size_t first = band * band_rows(&problem);
    const size_t end = MIN(first + band_rows(&problem), problem.height);
    const size_t top = first - MIN(first, problem.steps);
    problem.height = (uint32_t)(MIN(end + problem.steps, problem.height) - top);

    const size_t cells = width * problem.height;
    uint8_t *kinds = g_memdup2((uint8_t *)trial_array(self, HEAT_KINDS) + top * width, cells);
    float *temperatures =
        g_memdup2((float *)trial_array(self, HEAT_BEFORE) + top * width, cells * sizeof(float));
    freeze_outer_rows(kinds, width, problem.height); /* they only serve the first step */
    const classay_status status = classay_ref_heat(&problem, kinds, temperatures, error);
    memcpy((float *)self->expected[HEAT_AFTER] + first * width,
           temperatures + (first - top) * width, (end - first) * width * sizeof(float));
    g_free(kinds);
    g_free(temperatures);
    return status;
}

classay_status heat_expect(trial *self, classay_error *error)
{
    const classay_heat_problem *problem = &self->work.heat;
    const size_t bands = (problem->height + band_rows(problem) - 1) / band_rows(problem);
    return run_in_parallel(step_band, self, problem->width > 0 ? bands : 0, 1, error);
}

/* Infinite if there is a NaN. */
static double highest_temperature(const trial *self)
{
    const float *before = trial_array(self, HEAT_BEFORE);
    double hottest = 0;
    for (size_t i = 0; i < self->work.arrays[HEAT_BEFORE].count; i++)
        hottest = isnan(before[i]) ? HUGE_VAL : fmax(hottest, (double)before[i]);
    return hottest;
}

double heat_bound(const classay_heat_problem *problem, double hottest, leeway allowed)
{
    const double neighbour_weight = (double)(problem->alpha * problem->dt);
    if (!(neighbour_weight >= 0 && neighbour_weight < 4))
        return HUGE_VAL;

    const double underflow = underflow_loss(CLASSAY_F32, allowed);
    const double rounding = hottest * expm1(problem->steps * log1p(32 * 0x1p-24));
    const double bound = rounding + problem->steps * 32.0 * underflow / (1 - neighbour_weight / 4);
    return bound < hottest / 16 || bound == 0 ? bound : HUGE_VAL;
}

void heat_judge(const trial *self, leeway allowed, verdict *result)
{
    const size_t width = self->work.heat.width;
    const size_t cells = self->work.arrays[HEAT_AFTER].count;
    const uint8_t *kinds = trial_array(self, HEAT_KINDS);
    const float *expected = self->expected[HEAT_AFTER];
    const float *got = trial_array(self, HEAT_AFTER);
    const uint32_t *expected_bits = self->expected[HEAT_AFTER];
    const uint32_t *got_bits = trial_array(self, HEAT_AFTER);
    if (memcmp(expected_bits, got_bits, cells * sizeof *got_bits) == 0)
        return;

    const bool must_be_exact = allowed.has_exact_heat || self->work.heat.steps == 0;
    const double hottest = highest_temperature(self);
    const double bound = must_be_exact ? 0 : heat_bound(&self->work.heat, hottest, allowed);
    size_t wrong = 0;
    size_t worst = 0;
    double worst_error = -1;
    for (size_t i = 0; i < cells; i++) {
        const double difference = fabs((double)got[i] - (double)expected[i]);
        const double error = isnan(difference) ? HUGE_VAL : difference;
        /* OpenCL leaves min and max of a NaN undefined, so one that was put in may come out. */
        const bool is_clamped = isnan(got[i]) ? isinf(hottest) && !is_poison(got, i, sizeof *got)
                                              : got[i] >= 0 && got[i] <= 1;
        const bool may_differ = kinds[i] == CLASSAY_CONDUCTOR && !must_be_exact && is_clamped;
        if (expected_bits[i] == got_bits[i] || (may_differ && error <= bound))
            continue;
        wrong++;
        worst = error > worst_error ? i : worst;
        worst_error = fmax(error, worst_error);
    }

    if (wrong > 0) {
        static const char *const kind_names[] = {"conductor", "fixed cell", "insulator"};
        char where[128];
        g_snprintf(where, sizeof where,
                   "%zu of %zu cells are wrong, worst the %s at x=%zu, y=%zu%s", wrong, cells,
                   kind_names[kinds[worst]], worst % width, worst / width,
                   got[worst] < 0 || got[worst] > 1 ? ", which is outside 0 to 1" : "");
        verdict_mismatch(result, where, CLASSAY_F32, expected, got, worst,
                         kinds[worst] == CLASSAY_CONDUCTOR && worst_error > bound ? bound : 0);
    } else if (isinf(bound)) {
        verdict_set(result, SKIP, "no error bound holds here, and exact heat is not promised");
    }
}

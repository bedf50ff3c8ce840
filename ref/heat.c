#include <classay/ref/heat.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

#if FLT_EVAL_METHOD != 0 || defined __FAST_MATH__
#error "The oracles need IEEE 754 arithmetic in each type's own precision, so no -ffast-math"
#endif

typedef struct {
    float weight, sum;
} weighted;

static weighted with_neighbour(weighted so_far, float weight, uint8_t kind, float temperature)
{
    if (kind == CLASSAY_INSULATOR)
        return so_far;
    return (weighted){so_far.weight + weight, so_far.sum + weight * temperature};
}

static void step(const classay_heat_problem *problem, const uint8_t *kinds, const float *before,
                 float *after)
{
    const size_t width = problem->width;
    const size_t cells = width * problem->height;
    const float neighbour_weight = problem->alpha * problem->dt;
    const float own_weight = 1 - neighbour_weight / 4;

    for (size_t i = 0; i < cells; i++) {
        if (kinds[i] != CLASSAY_CONDUCTOR) {
            after[i] = before[i];
            continue;
        }
        weighted all = {own_weight, own_weight * before[i]};
        all = with_neighbour(all, neighbour_weight, kinds[i - width], before[i - width]);
        all = with_neighbour(all, neighbour_weight, kinds[i + width], before[i + width]);
        all = with_neighbour(all, neighbour_weight, kinds[i - 1], before[i - 1]);
        all = with_neighbour(all, neighbour_weight, kinds[i + 1], before[i + 1]);
        const float mean = all.sum / all.weight;
        const float floored = mean > 0 ? mean : 0; /* NaN and -0 become +0 */
        after[i] = floored < 1 ? floored : 1;
    }
}

classay_status classay_ref_heat(const classay_heat_problem *problem, const uint8_t *kinds,
                                float *temperatures, classay_error *error)
{
    const classay_status status = classay_heat_check(problem, kinds, error);
    const size_t bytes = (size_t)problem->width * problem->height * sizeof(float);
    if (status != CLASSAY_OK || bytes == 0 || problem->steps == 0)
        return status;

    float *before = malloc(bytes);
    if (!before)
        return CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for a copy of the world");
    for (uint32_t i = 0; i < problem->steps; i++) {
        memcpy(before, temperatures, bytes);
        step(problem, kinds, before, temperatures);
    }
    free(before);
    return CLASSAY_OK;
}

#include <classay/ref/heat.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

#if FLT_EVAL_METHOD != 0
#error "The heat rule needs each float operation rounded to binary32"
#endif

static void step(const classay_heat_problem *problem, const uint8_t *kinds, const float *before,
                 float *after)
{
    const size_t width = problem->width;
    const float neighbour_weight = problem->alpha * problem->dt;
    const float own_weight = 1 - neighbour_weight / 4;

    for (size_t i = 0; i < width * problem->height; i++) {
        if (kinds[i] != CLASSAY_CONDUCTOR) {
            after[i] = before[i];
            continue;
        }
        float weight = own_weight;
        float sum = own_weight * before[i];
        const size_t neighbours[] = {i - width, i + width, i - 1, i + 1};
        for (size_t j = 0; j < 4; j++) {
            if (kinds[neighbours[j]] != CLASSAY_INSULATOR) {
                weight += neighbour_weight;
                sum += neighbour_weight * before[neighbours[j]];
            }
        }
        const float mean = sum / weight;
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

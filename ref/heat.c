#include <classay/ref/heat.h>

#include <float.h>
#include <inttypes.h>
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

classay_status classay_heat_check_size(uint32_t width, uint32_t height, classay_error *error)
{
    if (width > CLASSAY_HEAT_MAX_CELLS || height > CLASSAY_HEAT_MAX_CELLS ||
        (uint64_t)width * height > CLASSAY_HEAT_MAX_CELLS)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "a world of %" PRIu32 " x %" PRIu32 " is past the limit of %d cells",
                            width, height, CLASSAY_HEAT_MAX_CELLS);
    return CLASSAY_OK;
}

classay_status classay_heat_check(const classay_heat_problem *problem, const uint8_t *kinds,
                                  classay_error *error)
{
    const classay_status status = classay_heat_check_size(problem->width, problem->height, error);
    if (status != CLASSAY_OK)
        return status;

    for (size_t y = 0; y < problem->height; y++) {
        const bool is_outer_row = y == 0 || y == problem->height - 1;
        for (size_t x = 0; x < problem->width; x++) {
            const uint8_t kind = kinds[y * problem->width + x];
            if (kind > CLASSAY_INSULATOR)
                return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                                    "the cell at x=%zu, y=%zu has the unknown kind %d", x, y, kind);
            if (is_outer_row && kind == CLASSAY_CONDUCTOR && problem->steps > 0)
                return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                                    "the cell at x=%zu, y=%zu is a conductor in the first or last "
                                    "row, so it has a neighbour outside the world",
                                    x, y);
        }
    }
    return CLASSAY_OK;
}

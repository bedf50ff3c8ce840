#include <classay/ref/heat.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void classay_world_draw_stock(uint32_t side, uint8_t *kinds, float *temperatures)
{
    const size_t n = side;
    const size_t third = n / 3;
    const size_t half = n / 2;
    const size_t two_thirds = 2 * n / 3;
    memset(kinds, CLASSAY_CONDUCTOR, n * n);
    memset(temperatures, 0, n * n * sizeof(float));

    for (size_t i = 0; i < n; i++)
        kinds[i] = kinds[(n - 1) * n + i] = kinds[i * n] = kinds[i * n + n - 1] = CLASSAY_INSULATOR;

    /* Two hooked walls make the heat take a winding path. */
    for (size_t x = 0; x < two_thirds; x++)
        kinds[third * n + x] = CLASSAY_INSULATOR;
    for (size_t y = third; y < half; y++)
        kinds[y * n + two_thirds] = CLASSAY_INSULATOR;
    for (size_t x = third; x < n; x++)
        kinds[two_thirds * n + x] = CLASSAY_INSULATOR;
    for (size_t y = half; y < two_thirds; y++)
        kinds[y * n + third] = CLASSAY_INSULATOR;

    for (size_t x = 1; x < n - 1; x++) {
        kinds[n + x] = CLASSAY_FIXED;
        temperatures[n + x] = 1;
    }
    const size_t sink = (n - 3) * n + half;
    kinds[sink] = CLASSAY_FIXED;
    temperatures[sink] = 0;
}

classay_status classay_world_make(uint32_t side, float alpha, classay_world *world,
                                  classay_error *error)
{
    *world = (classay_world){.width = side, .height = side, .alpha = alpha};
    if (side < 3)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "a world's side must be at least 3, not %" PRIu32, side);
    const classay_status status = classay_heat_check_size(side, side, error);
    if (status != CLASSAY_OK)
        return status;

    const size_t cells = (size_t)side * side;
    world->kinds = malloc(cells);
    world->temperatures = malloc(cells * sizeof(float));
    if (!world->kinds || !world->temperatures) {
        classay_world_free(world);
        return CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for %zu cells", cells);
    }
    classay_world_draw_stock(side, world->kinds, world->temperatures);
    return CLASSAY_OK;
}

void classay_world_free(classay_world *world)
{
    free(world->kinds);
    free(world->temperatures);
    *world = (classay_world){0};
}

/* Apart from the oracle, so that what only reads worlds does not link the rule. */
#include <classay/ref/heat.h>

#include <inttypes.h>

classay_status classay_heat_check_size(uint32_t width, uint32_t height, classay_error *error)
{
    if (width > CLASSAY_HEAT_MAX_CELLS || height > CLASSAY_HEAT_MAX_CELLS ||
        (uint64_t)width * height > CLASSAY_HEAT_MAX_CELLS)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "a world of %" PRIu32 " x %" PRIu32 " is past the limit of %d cells",
                            width, height, CLASSAY_HEAT_MAX_CELLS);
    return CLASSAY_OK;
}

/* Compilers turn a block of fixed length, with no exit, into vector instructions. */
static bool are_known(const uint8_t *kinds, size_t count)
{
    enum { BLOCK = 64 };
    uint8_t highest = 0;
    for (; count >= BLOCK; count -= BLOCK, kinds += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            highest = kinds[i] > highest ? kinds[i] : highest;
    for (size_t i = 0; i < count; i++)
        highest = kinds[i] > highest ? kinds[i] : highest;
    return highest <= CLASSAY_INSULATOR;
}

classay_status classay_heat_check(const classay_heat_problem *problem, const uint8_t *kinds,
                                  classay_error *error)
{
    const classay_status status = classay_heat_check_size(problem->width, problem->height, error);
    if (status != CLASSAY_OK)
        return status;

    for (size_t y = 0; y < problem->height; y++) {
        const bool is_outer_row = y == 0 || y == problem->height - 1;
        if (!is_outer_row && are_known(kinds + y * problem->width, problem->width))
            continue;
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

#include "planted.h"

/* Looked up once for each call, since a step asks for each cell. */
typedef struct {
    bool in_doubles, fuses, uses_reciprocal, sums_first, as_change, in_halves;
    bool sees_insulators, ignores_fixed, moves_fixed, divides_by_all, flushes, is_unclamped;
    size_t width;
    float own, neighbour;
} rule;

static float mean_of(const rule *how, float centre, const float *seen, size_t count)
{
    float total = how->own;
    float sum = how->own * centre;
    float neighbours = 0;
    double wide_neighbours = 0;
    for (size_t i = 0; i < count; i++) {
        total += how->neighbour;
        sum = how->fuses ? fmaf(how->neighbour, seen[i], sum) : sum + how->neighbour * seen[i];
        neighbours += seen[count - 1 - i];
        wide_neighbours += (double)seen[i];
    }
    if (how->in_doubles) {
        const double own = 1 - (double)how->neighbour / 4;
        return (float)((own * (double)centre + (double)how->neighbour * wide_neighbours) /
                       (own + (double)how->neighbour * (double)count));
    }
    if (how->sums_first)
        return (neighbours * how->neighbour + how->own * centre) /
               (how->own + (float)count * how->neighbour);
    if (how->as_change)
        return centre + how->neighbour * (neighbours - (float)count * centre) / total;
    if (how->divides_by_all)
        total = how->own + 4 * how->neighbour;
    return how->uses_reciprocal ? sum * (1 / total) : sum / total;
}

static float next_temperature(const rule *how, const uint8_t *kinds, const float *before, size_t i)
{
    const size_t places[] = {i - how->width, i + how->width, i - 1, i + 1};
    float seen[4];
    size_t count = 0;
    for (size_t j = 0; j < 4; j++) {
        const uint8_t kind = kinds[places[j]];
        if (kind == CLASSAY_CONDUCTOR ||
            (kind == CLASSAY_FIXED ? !how->ignores_fixed : how->sees_insulators))
            seen[count++] = before[places[j]];
    }
    float mean = mean_of(how, before[i], seen, count);
    if (how->in_halves)
        mean = roundf(mean * 0x1p14F) * 0x1p-14F;
    if (how->flushes)
        mean = (float)flushed(CLASSAY_F32, (double)mean);
    return how->is_unclamped ? mean : fminf(fmaxf(mean, 0), 1);
}

static rule rule_for(const classay_heat_problem *problem)
{
    const float weight = (planted("dt-assumed") ? 3.7F : problem->dt) * problem->alpha;
    return (rule){.in_doubles = planted("honest-doubles"),
                  .fuses = planted("honest-fma"),
                  .uses_reciprocal = planted("honest-reciprocal"),
                  .sums_first = planted("honest-neighbours-first"),
                  .as_change = planted("honest-as-a-change"),
                  .in_halves = planted("14-bit-temperatures"),
                  .sees_insulators = planted("insulators-conduct"),
                  .ignores_fixed = planted("fixed-cells-insulate"),
                  .moves_fixed = planted("fixed-cells-move"),
                  .divides_by_all = planted("divisor-ignores-insulators"),
                  .is_unclamped = planted("clamp-missing"),
                  .flushes = planted("subnormals-flushed"),
                  .width = planted("width-and-height-confused") ? problem->height : problem->width,
                  .own = planted("textbook-weights") ? 1 - 4 * weight : 1 - weight / 4,
                  .neighbour = weight};
}

static uint32_t steps_taken(uint32_t steps)
{
    if ((planted("one-step-short") && steps > 0) ||
        (planted("odd-step-lost") && steps % 2 && steps > 1) ||
        (planted("step-lost-after-a-block") && steps > 8))
        return steps - 1;
    return steps + (planted("zero-steps-take-one") && steps == 0);
}

classay_status planted_heat(void *state, const classay_heat_problem *problem, const uint8_t *kinds,
                            float *temperatures, classay_error *error)
{
    if (planted("zero-steps-refused") && problem->steps == 0)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "no steps");
    const rule how = rule_for(problem);
    const size_t cells = (size_t)problem->width * problem->height;
    const size_t columns =
        planted("last-columns-lost") && how.width > 64 ? how.width / 16 * 16 : how.width;
    const bool is_in_place = planted("updated-in-place");
    const bool has_seam = planted("tile-seam-stale");
    const bool wraps = !planted("sides-do-not-wrap");
    float *before = g_new(float, cells + 1);
    for (uint32_t step = 0; step < steps_taken(problem->steps); step++) {
        memcpy(before, temperatures, cells * sizeof *before);
        for (size_t i = how.width; i + how.width < cells; i++) {
            const size_t x = i % how.width;
            const bool moves =
                kinds[i] == CLASSAY_CONDUCTOR || (kinds[i] == CLASSAY_FIXED && how.moves_fixed);
            if (moves && x < columns && (wraps || x > 0) && !(has_seam && x == 128 && step == 7))
                temperatures[i] =
                    next_temperature(&how, kinds, is_in_place ? temperatures : before, i);
        }
    }
    g_free(before);

    const bool cools_insulators = planted("insulators-zeroed");
    for (size_t i = 0; i < cells && cools_insulators; i++)
        temperatures[i] = kinds[i] == CLASSAY_INSULATOR ? 0 : temperatures[i];
    if (planted("one-nan") && cells > 1000)
        temperatures[cells / 2] = NAN;
    if (planted("writes-past-the-end"))
        temperatures[cells] = 0;
    if (planted("input-overwritten") && cells > 0)
        *(uint8_t *)writable(kinds) = CLASSAY_CONDUCTOR;
    return planted_finish(cells, error);
}

/* The rule with the same bits but no arithmetic on a subnormal number, which costs Intel's CPUs
 * over a hundred cycles. Where heat first arrives there are always some.
 *
 * Everything is 2^96 times as large, and what would have been subnormal is rounded by hand. */
#ifndef AVOIDS_SUBNORMALS
#define AVOIDS_SUBNORMALS 1
#endif

#define BITS JOIN(as_int, LANES)
#define FROM_BITS JOIN(as_float, LANES)

#define LEAST_NORMAL 0x1p-30f
#define GRAIN 0x1p-53f /* the distance between subnormals */
enum { ADDED_EXPONENT = 96 << 23, SUBNORMAL_COUNT = 1 << 23 };

INLINE floats enlarged(floats temperature)
{
    const ints bits = BITS(temperature);
    return bits < SUBNORMAL_COUNT ? JOIN(convert_float, LANES)(bits) * GRAIN
                                  : FROM_BITS(bits + ADDED_EXPONENT);
}

/* Adding LEAST_NORMAL to something smaller leaves it no digits finer than a grain. */
INLINE floats faint_share(float weight, floats temperature)
{
    const floats large = enlarged(temperature);
    const floats share = weight * large;
    return share < LEAST_NORMAL ? fma((floats)weight, large, (floats)LEAST_NORMAL) - LEAST_NORMAL
                                : share;
}

/* A subnormal mean is rounded twice. That can go wrong only if the first rounding lands half-way
 * between grains, and then the remainder tells which side it came from. */
INLINE floats faint_mean(floats sum, floats total)
{
    const floats mean = sum / total;
    const floats remainder = fma(-mean, total, sum);
    const floats rounded = mean + LEAST_NORMAL;
    const floats moved_by = rounded - LEAST_NORMAL - mean;
    const ints too_high = (moved_by == GRAIN / 2) & (remainder < 0.0f); /* true is -1 */
    const ints too_low = (moved_by == -GRAIN / 2) & (remainder > 0.0f);
    const ints grains = BITS(rounded) - as_int(LEAST_NORMAL) + too_high - too_low;
    return FROM_BITS(mean < LEAST_NORMAL ? grains : BITS(mean) - ADDED_EXPONENT);
}

/* Marks the temperatures from which a step could give a subnormal number. */
INLINE ints are_faint(floats temperature, float limit)
{
    return (BITS(temperature) > 0) & (BITS(temperature) < as_int(limit));
}

INLINE float faintness_limit(weights weight)
{
    return 32 * FLT_MIN / fmin(weight.own, weight.neighbour); /* totals are below 16 */
}

INLINE bool any_lane(ints marks)
{
    const union {
        ints all;
        int lane[LANES];
    } lanes = {marks};
    int found = 0;
#pragma unroll
    for (int i = 0; i < LANES; i++)
        found |= lanes.lane[i];
    return AVOIDS_SUBNORMALS && found;
}

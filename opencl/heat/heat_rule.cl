/* The heat rule, which every form of the kernel shares. It works on LANES cells of a row at once.
 */
#pragma OPENCL FP_CONTRACT OFF

#ifndef LANES
#define LANES 4
#endif

#if LANES == 1
typedef float floats;
typedef int ints;
#else
typedef JOIN(float, LANES) floats;
typedef JOIN(int, LANES) ints;
#endif

enum { KIND_CONDUCTOR, KIND_FIXED, KIND_INSULATOR };

/* A cell's flags say that it keeps its temperature, or else which neighbours it sees. */
enum { SEES_UP = 1, SEES_DOWN = 2, SEES_LEFT = 4, SEES_RIGHT = 8, IS_KEPT = 16 };

INLINE bool is_in_outer_row(uint i, uint width, uint cells)
{
    return i < width || i >= cells - width;
}

INLINE uint flags_of(global const uchar *cell, long width, bool is_outer)
{
    if (is_outer)
        return IS_KEPT;
    const uint sees =
        (cell[-width] != KIND_INSULATOR) * SEES_UP | (cell[width] != KIND_INSULATOR) * SEES_DOWN |
        (cell[-1] != KIND_INSULATOR) * SEES_LEFT | (cell[1] != KIND_INSULATOR) * SEES_RIGHT;
    return *cell == KIND_CONDUCTOR ? sees : IS_KEPT;
}

typedef struct {
    float own, neighbour;
} weights;

/* A cell's share is its temperature times its weight, or zero if it is not seen. The order of the
 * additions is part of the rule. */
INLINE floats sum_of_shares(floats own, floats up, floats down, floats left, floats right)
{
    return own + up + down + left + right;
}

/* Repeated addition is part of the rule too: a product would round differently. */
INLINE floats total_weight(weights weight, ints neighbours_seen)
{
    floats total = weight.own;
#pragma unroll
    for (int seen = 1; seen <= 4; seen++)
        total = neighbours_seen >= seen ? total + weight.neighbour : total;
    return total;
}

INLINE floats clamped_mean(floats sum, floats total)
{
    const floats mean = sum / total;
    const floats floored = mean > 0.0f ? mean : 0.0f; /* NaN and -0 become +0 */
    return floored < 1.0f ? floored : 1.0f;
}

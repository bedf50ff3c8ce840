/* Heat, part 1 of 2: the rule, and how cells enter and leave a tile.
 *
 * A work-group loads a tile, takes up to DEPTH steps without touching global memory, and stores the
 * middle. Each step spoils one more ring of cells at the tile's edge, so tiles overlap by DEPTH. */
#pragma OPENCL FP_CONTRACT OFF

#ifndef DEPTH
#define DEPTH 8
#define TILE_WIDTH 64
#define TILE_HEIGHT 32
#define CELLS_PER_ITEM 8 /* in find_roles */
#endif

#define INNER_WIDTH (TILE_WIDTH - 2 * DEPTH)
#define INNER_HEIGHT (TILE_HEIGHT - 2 * DEPTH)

/* Cells are handled LANES at a time, along a row. */
#if CPU_SHAPE
#define LANES 16
#else
#define LANES 4
#endif
typedef JOIN(float, LANES) floats;
typedef JOIN(int, LANES) ints;
typedef JOIN(uchar, LANES) roles;
#define WIDEN JOIN(convert_int, LANES)

enum { KIND_CONDUCTOR, KIND_FIXED, KIND_INSULATOR };

/* A cell's role is one of these, or for a conductor the number of neighbours that it sees. */
enum { ROLE_OPEN = 4, ROLE_FIXED, ROLE_INSULATOR };

KERNEL void find_roles(global const uchar *kinds, ulong kinds_offset, uint width, uint cells,
                       global uchar *restrict role_of)
{
    kinds += kinds_offset;
    const uint first = get_group_id(0) * (GROUP_SIZE * CELLS_PER_ITEM) + item_id();
    const uint end = min(first + GROUP_SIZE * CELLS_PER_ITEM, cells);
    for (uint i = first; i < end; i += GROUP_SIZE) {
        uchar role = kinds[i] == KIND_INSULATOR ? ROLE_INSULATOR : ROLE_FIXED;
        if (i >= width && i < cells - width) {
            const uchar seen = (kinds[i - width] != KIND_INSULATOR) +
                               (kinds[i + width] != KIND_INSULATOR) +
                               (kinds[i - 1] != KIND_INSULATOR) + (kinds[i + 1] != KIND_INSULATOR);
            role = kinds[i] == KIND_CONDUCTOR ? seen : role;
        }
        role_of[i] = role;
    }
}

typedef struct {
    float own, neighbour;
} weights;

/* The neighbours' shares are already weighted. The order of the additions is part of the rule. */
INLINE floats weighted_sum(weights weight, floats own, floats up, floats down, floats left,
                           floats right)
{
    return weight.own * own + up + down + left + right;
}

/* Repeated addition is part of the rule too: a product would round differently. */
INLINE floats total_weight(weights weight, ints role)
{
    floats total = weight.own;
#pragma unroll
    for (int seen = 1; seen <= 4; seen++)
        total = role >= seen ? total + weight.neighbour : total;
    return total;
}

INLINE floats clamped_mean(floats sum, floats total)
{
    const floats mean = sum / total;
    const floats floored = mean > 0.0f ? mean : 0.0f; /* NaN and -0 become +0 */
    return floored < 1.0f ? floored : 1.0f;
}

typedef struct {
    global const uchar *role_of;
    global const float *before;
    global float *after;
    int width, height;
} world;

/* The top left corner of this group's tile. Columns past either side wrap into the next row, just
 * as the rule's flat indices do. */
INLINE int2 tile_corner(const world *in)
{
    const uint across = (in->width + INNER_WIDTH - 1) / INNER_WIDTH;
    const uint tile = get_group_id(0);
    return (int2)(tile % across * INNER_WIDTH, tile / across * INNER_HEIGHT) - DEPTH;
}

INLINE long flat_index(const world *in, int2 place)
{
    return (long)place.y * in->width + place.x;
}

/* Whether `rows` vectors, one below the other, can each be loaded with one instruction. */
INLINE bool can_load_whole(const world *in, long i, int rows)
{
    return i >= 0 && i + (long)(rows - 1) * in->width + LANES <= (long)in->width * in->height &&
           CAN_MOVE_VECTORS(LANES, in->before + i) && CAN_MOVE_VECTORS(LANES, in->role_of + i) &&
           CAN_MOVE_VECTORS(LANES, in->role_of + in->width);
}

/* Cells above or below the world repeat its first or last one. Nothing that they do can get past
 * the outer rows, which never change. */
INLINE void load_cells(const world *in, long i, bool whole, floats *temperature, roles *role)
{
    if (whole) {
        *temperature = LOAD_VECTOR(float, LANES, in->before + i);
        *role = LOAD_VECTOR(uchar, LANES, in->role_of + i);
        return;
    }
    float temperatures[LANES];
    uchar lane_roles[LANES];
    const int last = in->width * in->height - 1;
    const int first = clamp(i, (long)-LANES, (long)last);
#pragma unroll
    for (int lane = 0; lane < LANES; lane++) {
        temperatures[lane] = in->before[clamp(first + lane, 0, last)];
        lane_roles[lane] = in->role_of[clamp(first + lane, 0, last)];
    }
    *temperature = JOIN(vload, LANES)(0, temperatures);
    *role = JOIN(vload, LANES)(0, lane_roles);
}

/* In a tile an insulator is at zero: adding its share then changes nothing, with no test. */
INLINE floats hide_insulators(floats temperature, roles role)
{
    return WIDEN(role) == ROLE_INSULATOR ? 0.0f : temperature;
}

/* Stores the cells that lie in the world, and gives insulators their temperatures back. */
INLINE void store_cells(const world *in, int2 place, floats temperature, roles role)
{
    if (place.y >= in->height)
        return;
    const int i = place.y * in->width + place.x;
    if (place.x + LANES <= in->width && CAN_MOVE_VECTORS(LANES, in->after + i) &&
        CAN_MOVE_VECTORS(LANES, in->before + i)) {
        const ints is_insulator = WIDEN(role) == ROLE_INSULATOR;
        if (CPU_SHAPE || any(is_insulator))
            temperature = is_insulator ? LOAD_VECTOR(float, LANES, in->before + i) : temperature;
        STORE_VECTOR(float, LANES, in->after + i, temperature);
        return;
    }
    float temperatures[LANES];
    uchar lane_roles[LANES];
    JOIN(vstore, LANES)(temperature, 0, temperatures);
    JOIN(vstore, LANES)(role, 0, lane_roles);
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        if (place.x + lane < in->width)
            in->after[i + lane] =
                lane_roles[lane] == ROLE_INSULATOR ? in->before[i + lane] : temperatures[lane];
}

/* What the kernels that take several steps in a launch share.
 *
 * A work-group loads a block of the world, steps it without touching global memory, and stores the
 * middle. Each step spoils one more ring of cells at the block's edge, so blocks overlap. */
#ifndef BLOCK_WIDTH
#define BLOCK_WIDTH 64
#define TILE_HEIGHT 32
#define CELLS_PER_ITEM 8 /* in survey */
#define HAS_FMA 1
#endif

typedef JOIN(uchar, LANES) roles;
#define WIDEN JOIN(convert_int, LANES)

/* A cell's role is one of these, or for a conductor the number of neighbours that it sees. */
enum { ROLE_OPEN = 4, ROLE_FIXED, ROLE_INSULATOR, ROLE_COUNT };

/* Whether heat_division.cl's way of dividing is exact. With these four totals a
 * subnormal mean can be a tie, which that way might round wrongly. */
INLINE bool suits_reciprocals(weights weight)
{
    bool suits = HAS_FMA && weight.own > 0 && weight.neighbour >= 0;
    for (int seen = 1; seen <= 4; seen++) {
        const float total = total_weight(weight, (ints)seen).x;
        suits &= total != 6 && total != 10 && total != 12 && total != 14;
    }
    return suits;
}

/* Runs once, before the steps. A world is wild if a temperature is not from +0 to 1, or if its
 * weights do not suit. */
KERNEL void survey(global const uchar *kinds, ulong kinds_offset, global const float *before,
                   ulong before_offset, uint width, uint cells, weights weight,
                   global uchar *restrict role_of, global uint *restrict is_wild)
{
    kinds += kinds_offset;
    const uint first = get_group_id(0) * (GROUP_SIZE * CELLS_PER_ITEM) + item_id();
    const uint end = min(first + GROUP_SIZE * CELLS_PER_ITEM, cells);
    uint highest = 0; /* as integers, NaN and negative numbers are above 1 */
    for (uint i = first; i < end; i += GROUP_SIZE) {
        const uint flags = flags_of(kinds, i, width, cells);
        role_of[i] = kinds[i] == KIND_INSULATOR ? ROLE_INSULATOR
                     : flags & IS_KEPT          ? ROLE_FIXED
                                                : popcount(flags);
        highest = max(highest, as_uint(before[before_offset + i]));
    }
    if (highest > as_uint(1.0f) || (first == 0 && !suits_reciprocals(weight)))
        atomic_or(is_wild, 1);
}

typedef struct {
    global const uchar *role_of;
    global const float *before;
    global float *after;
    int width, height;
} world;

/* `margin` is the overlap on each side, and `inner` the size of a block without it. */
#define STEP_PARAMETERS                                                                      \
    global const uchar *role_of, global const uint *is_wild, global const float *before,     \
        ulong before_offset, global float *after, ulong after_offset, int width, int height, \
        weights weight, int steps, int margin, int2 inner, uint first_block
#define THE_WORLD ((world){role_of, before + before_offset, after + after_offset, width, height})

/* The top left corner of this group's block. Columns past either side wrap into the next row, just
 * as the rule's flat indices do. */
INLINE int2 block_corner(const world *in, uint first_block, int2 inner, int margin)
{
    const uint across = (in->width + inner.x - 1) / inner.x;
    const uint block = first_block + get_group_id(0);
    return (int2)(block % across, block / across) * inner - margin;
}

INLINE long flat_index(const world *in, int2 place)
{
    return (long)place.y * in->width + place.x;
}

typedef enum {
    ALIGNED, /* one instruction moves a vector */
    INSIDE,
    ANYWHERE,
} placement;

/* How `rows` vectors lie, one below the other from flat index i. */
INLINE placement placement_of(const world *in, long i, int rows)
{
    if (i < 0 || i + (long)(rows - 1) * in->width + LANES > (long)in->width * in->height)
        return ANYWHERE;
    return CAN_MOVE_VECTORS(LANES, in->before + i) && CAN_MOVE_VECTORS(LANES, in->role_of + i) &&
                   CAN_MOVE_VECTORS(LANES, in->role_of + in->width)
               ? ALIGNED
               : INSIDE;
}

/* Cells above or below the world repeat its first or last one. Nothing that they do can get past
 * the outer rows, which never change. */
INLINE void load_cells(const world *in, long i, placement lie, floats *temperature, roles *role)
{
    if (lie == ALIGNED) {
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
        const long cell = lie == INSIDE ? i + lane : clamp(first + lane, 0, last);
        temperatures[lane] = in->before[cell];
        lane_roles[lane] = in->role_of[cell];
    }
    *temperature = JOIN(vload, LANES)(0, temperatures);
    *role = JOIN(vload, LANES)(0, lane_roles);
}

/* In a block an insulator is at zero: adding its share then changes nothing, with no test. */
INLINE floats hide_insulators(floats temperature, roles role)
{
    return WIDEN(role) == ROLE_INSULATOR ? 0.0f : temperature;
}

/* Stores the cells that lie in the world. Those that `restores` marks, which must include the
 * insulators, get their temperatures from before. */
INLINE void store_cells(const world *in, int2 place, floats temperature, ints restores)
{
    if (place.y >= in->height)
        return;
    const int i = place.y * in->width + place.x;
    if (place.x + LANES <= in->width && CAN_MOVE_VECTORS(LANES, in->after + i) &&
        CAN_MOVE_VECTORS(LANES, in->before + i)) {
        if (CPU_SHAPE || any(restores))
            temperature = restores ? LOAD_VECTOR(float, LANES, in->before + i) : temperature;
        STORE_VECTOR(float, LANES, in->after + i, temperature);
        return;
    }
    float temperatures[LANES];
    int lane_restores[LANES];
    JOIN(vstore, LANES)(temperature, 0, temperatures);
    JOIN(vstore, LANES)(restores, 0, lane_restores);
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        if (place.x + lane < in->width)
            in->after[i + lane] = lane_restores[lane] ? in->before[i + lane] : temperatures[lane];
}

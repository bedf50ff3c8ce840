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

/* A cell's role is one of these, or for a conductor the number of neighbours that it sees. Roles
 * count in eights, so that one is also an offset in heat_division.cl's table. */
enum { ROLE_UNIT = 8, ROLE_FIXED = 5 * 8, ROLE_INSULATOR = 6 * 8, ROLE_COUNT = 7 };

/* Whether heat_division.cl's way of dividing is exact. A subnormal mean can be a tie
 * only if its total is an even whole number. Totals are below 16, and a power of two is safe. */
INLINE bool suits_reciprocals(weights weight)
{
    bool suits = HAS_FMA && weight.own > 0 && weight.neighbour >= 0;
    for (int seen = 1; seen <= 4; seen++) {
        const float total = total_weight(weight, (ints)seen).x;
        suits &= total != 6 && total != 10 && total != 12 && total != 14;
    }
    return suits;
}

INLINE uchar role_of_cell(global const uchar *cell, uint width, bool is_outer)
{
    const uint flags = flags_of(cell, width, is_outer);
    /* On PoCL the survey is slower with popcount. */
    const uint seen = (flags & 1) + (flags >> 1 & 1) + (flags >> 2 & 1) + (flags >> 3 & 1);
    return *cell == KIND_INSULATOR ? ROLE_INSULATOR
           : flags & IS_KEPT       ? ROLE_FIXED
                                   : seen * ROLE_UNIT;
}

/* Runs once, before the steps. A world is wild if a temperature is not from +0 to 1, or if its
 * weights do not suit. */
KERNEL void survey(global const uchar *kinds, ulong kinds_offset, global const float *before,
                   ulong before_offset, uint width, uint cells, weights weight,
                   global uchar *restrict role_of, global uint *restrict is_wild)
{
    const uint first = get_group_id(0) * (GROUP_SIZE * CELLS_PER_ITEM) + item_id();
    const uint end = first + GROUP_SIZE * CELLS_PER_ITEM;
    kinds += kinds_offset + first;
    before += before_offset + first;
    role_of += first;
    uint highest = 0; /* as integers, NaN and negative numbers are above 1 */
    if (first >= width && end <= cells - width) { /* with no test in it, this loop is fast */
        for (long i = 0; i < GROUP_SIZE * CELLS_PER_ITEM; i += GROUP_SIZE) {
            role_of[i] = role_of_cell(kinds + i, width, false);
            highest = max(highest, as_uint(before[i]));
        }
    } else {
        for (uint i = 0; first + i < min(end, cells); i += GROUP_SIZE) {
            role_of[i] = role_of_cell(kinds + i, width, is_in_outer_row(first + i, width, cells));
            highest = max(highest, as_uint(before[i]));
        }
    }
    for (uint i = cells; first == 0 && i % 4 != 0; i++) /* strips load whole words */
        role_of[i] = ROLE_FIXED;
    if (highest > as_uint(1.0f) || (first == 0 && !suits_reciprocals(weight)))
        atomic_or(is_wild, 1);
}

typedef struct {
    global const uchar *role_of;
    global const float *before;
    global float *after;
    int width, height;
} world;

/* How the world is cut into blocks. plan.h has the same struct, and explains it. */
typedef struct {
    int side_margin, outer_margin, inner_width, inner_height;
} cut;

#define STEP_PARAMETERS                                                                      \
    global const uchar *role_of, global const uint *is_wild, global const float *before,     \
        ulong before_offset, global float *after, ulong after_offset, int width, int height, \
        weights weight, int steps, cut blocks, uint first_block
#define THE_WORLD ((world){role_of, before + before_offset, after + after_offset, width, height})

/* The top left corner of this group's block. Columns past either side wrap into the next row, just
 * as the rule's flat indices do. */
INLINE int2 block_corner(const world *in, cut blocks, uint first_block)
{
    const uint across = (in->width + blocks.inner_width - 1) / blocks.inner_width;
    const uint block = first_block + get_group_id(0);
    return (int2)(block % across * blocks.inner_width - blocks.side_margin,
                  block / across * blocks.inner_height - blocks.outer_margin);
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

/* Cells above or below the world are stood in for by others. Nothing that they do can get past the
 * outer rows, which never change. */
INLINE long cell_at(const world *in, long i, placement lie)
{
    return lie == ANYWHERE ? min((uint)i, (uint)(in->width * in->height - 1)) : i;
}

INLINE floats load_temperatures(const world *in, long i, placement lie)
{
    if (lie == ALIGNED)
        return LOAD_VECTOR(float, LANES, in->before + i);
    float lanes[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = in->before[cell_at(in, i + lane, lie)];
    return JOIN(vload, LANES)(0, lanes);
}

INLINE roles load_roles(const world *in, long i, placement lie)
{
    if (lie == ALIGNED)
        return LOAD_VECTOR(uchar, LANES, in->role_of + i);
    uchar lanes[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = in->role_of[cell_at(in, i + lane, lie)];
    return JOIN(vload, LANES)(0, lanes);
}

/* In a block an insulator is at zero: adding its share then changes nothing, with no test. */
INLINE floats hide_insulators(floats temperature, roles role)
{
    return WIDEN(role) == ROLE_INSULATOR ? 0.0f : temperature;
}

/* Stores the first `count` lanes, or all if there are no more than that. */
INLINE void store_first(global float *cells, int count, floats temperature)
{
    float temperatures[LANES];
    JOIN(vstore, LANES)(temperature, 0, temperatures);
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        if (lane < count)
            cells[lane] = temperatures[lane];
}

/* Heat, part 2 of 2, in the GPU shape. Each work-item keeps a patch of 4 x ROWS cells in registers,
 * and only the patches' edges pass through local memory. */
#define PATCHES_ACROSS (TILE_WIDTH / 4)
#define ROWS (TILE_HEIGHT * PATCHES_ACROSS / GROUP_SIZE)

/* The shares (temperature times weight) of the cells along a patch's four sides. */
typedef struct {
    float4 top, bottom;
    float left[ROWS], right[ROWS];
} border;

typedef struct {
    float4 top[GROUP_SIZE], bottom[GROUP_SIZE];
    float4 left[ROWS / 4][GROUP_SIZE], right[ROWS / 4][GROUP_SIZE];
} mailboxes;

/* Returns the shares of the cells around the patch. Patches at the tile's edge get the wrong ones,
 * which reach only the cells that are thrown away. */
INLINE border swap_borders(const float4 patch[ROWS], float weight, local mailboxes *mail)
{
    const uint item = item_id();
    mail->top[item] = weight * patch[0];
    mail->bottom[item] = weight * patch[ROWS - 1];
#pragma unroll
    for (int i = 0; i < ROWS / 4; i++) {
        const float4 *four = patch + 4 * i;
        mail->left[i][item] = weight * (float4)(four[0].x, four[1].x, four[2].x, four[3].x);
        mail->right[i][item] = weight * (float4)(four[0].w, four[1].w, four[2].w, four[3].w);
    }
    group_barrier();

    border around;
    around.top = mail->bottom[(item - PATCHES_ACROSS) % GROUP_SIZE];
    around.bottom = mail->top[(item + PATCHES_ACROSS) % GROUP_SIZE];
#pragma unroll
    for (int i = 0; i < ROWS / 4; i++) {
        vstore4(mail->right[i][(item - 1) % GROUP_SIZE], i, around.left);
        vstore4(mail->left[i][(item + 1) % GROUP_SIZE], i, around.right);
    }
    group_barrier();
    return around;
}

/* The correctly rounded sum / total in three instructions, so long as nothing underflows.
 * docs/tolerances.md says why it is exact. */
INLINE float4 divide_by_reciprocal(float4 sum, float4 total, float4 reciprocal)
{
    const float4 estimate = sum * reciprocal;
    return fma(fma(-estimate, total, sum), reciprocal, estimate);
}

/* The same for sums down to the least subnormal, by dividing at a larger scale. Scaling back rounds
 * a subnormal quotient a second time, and the remainder shows when that went the wrong way. */
INLINE float4 divide_faint(float4 sum, float4 total, float4 reciprocal)
{
    const float4 scaled = sum * 0x1p64f;
    const float4 mean = divide_by_reciprocal(scaled, total, reciprocal) * 0x1p-64f;
    const float4 remainder = fma(mean * -0x1p64f, total, scaled);
    const int4 is_off = mean <= FLT_MIN && fabs(remainder) > total * 0x1p-86f; /* half a step */
    return is_off ? mean + copysign((float4)0x1p-149f, remainder) : mean;
}

/* A tile is tame if its temperatures are zero or in [least_tame, 1]. The host picks least_tame so
 * that nothing then underflows within DEPTH steps, and no mean needs clamping. */
typedef enum {
    OPEN,  /* tame, and every cell of the patch is a conductor that sees four neighbours */
    MIXED, /* tame, with any roles */
    FAINT, /* tame but for temperatures below least_tame, as where heat first arrives */
    WILD,
} terrain;

typedef struct {
    float total, reciprocal;
} divisor;

INLINE void step_patch(float4 patch[ROWS], local const uchar4 *role, const border *around,
                       weights weight, divisor open, local const divisor *by_role, terrain kind)
{
    float4 up = around->top;
    float4 here = weight.neighbour * patch[0];
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        const float4 down = y + 1 < ROWS ? weight.neighbour * patch[y + 1] : around->bottom;
        const float4 sum = weighted_sum(weight, patch[y], up, down,
                                        (float4)(around->left[y], here.x, here.y, here.z),
                                        (float4)(here.y, here.z, here.w, around->right[y]));
        if (kind == OPEN) {
            patch[y] = divide_by_reciprocal(sum, open.total, open.reciprocal);
        } else {
            const uchar4 four = role[y * GROUP_SIZE];
            const divisor a = by_role[four.x], b = by_role[four.y];
            const divisor c = by_role[four.z], d = by_role[four.w];
            const float4 total = (float4)(a.total, b.total, c.total, d.total);
            const float4 reciprocal =
                (float4)(a.reciprocal, b.reciprocal, c.reciprocal, d.reciprocal);
            const float4 mean = kind == MIXED   ? divide_by_reciprocal(sum, total, reciprocal)
                                : kind == FAINT ? divide_faint(sum, total, reciprocal)
                                                : clamped_mean(sum, total);
            patch[y] = reciprocal == 0.0f ? patch[y] : mean;
        }
        up = here;
        here = down;
    }
}

INLINE bool is_inner_row(int y)
{
    return y >= DEPTH && y < TILE_HEIGHT - DEPTH;
}

KERNEL void step_tiles(global const uchar *role_of, global const float *before, ulong before_offset,
                       global float *after, ulong after_offset, int width, int height,
                       float own_weight, float neighbour_weight, float least_tame, int steps)
{
    local mailboxes mail;
    local divisor by_role[ROLE_INSULATOR + 1] __attribute__((aligned(8)));
    local uchar4 all_roles[ROWS * GROUP_SIZE]; /* most patches never need theirs in registers */
    local uint roughest;
    const world in = {role_of, before + before_offset, after + after_offset, width, height};
    const weights weight = {own_weight, neighbour_weight};
    const uint item = item_id();
    const int2 in_tile = (int2)(item % PATCHES_ACROSS * 4, item / PATCHES_ACROSS * ROWS);
    const int2 corner = tile_corner(&in) + in_tile;

    /* The test stays outside the loops so that each has all its loads in flight at once. */
    float4 patch[ROWS];
    uchar4 role[ROWS];
    const long first = flat_index(&in, corner);
    if (can_load_whole(&in, first, ROWS)) {
#pragma unroll
        for (int y = 0; y < ROWS; y++)
            load_cells(&in, first + (long)y * width, true, &patch[y], &role[y]);
    } else {
#pragma unroll
        for (int y = 0; y < ROWS; y++)
            load_cells(&in, first + (long)y * width, false, &patch[y], &role[y]);
    }

    /* A reciprocal of zero marks the roles that keep their temperature. */
    if (item <= ROLE_INSULATOR) {
        const float total = total_weight(weight, (int4)item).x;
        const divisor mine = {total, item >= ROLE_FIXED   ? 0.0f
                                     : least_tame <= 1.0f ? 1.0f / total
                                                          : 1.0f};
        by_role[item] = mine;
    }
    if (item == 0)
        roughest = least_tame > 1.0f ? WILD : MIXED;
    group_barrier();

    local uchar4 *my_roles = all_roles + item;
    bool is_open = true;
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        is_open &= as_uint(role[y]) == ROLE_OPEN * 0x01010101;
        my_roles[y * GROUP_SIZE] = role[y];
    }
    if (!is_open) {
#pragma unroll
        for (int y = 0; y < ROWS; y++)
            patch[y] = hide_insulators(patch[y], role[y]);
    }

    /* As unsigned integers, NaN and negative numbers are above 1, and 0 - 1 is above everything. */
    uint4 lowest = UINT_MAX, highest = 0;
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        lowest = min(lowest, as_uint4(patch[y]) - 1);
        highest = max(highest, as_uint4(patch[y]));
    }
    if (any(highest > as_uint(1.0f)))
        atomic_max(&roughest, WILD);
    else if (any(lowest < as_uint(least_tame) - 1))
        atomic_max(&roughest, FAINT);
    group_barrier();

    const terrain kind = roughest == MIXED && is_open ? OPEN : roughest;
    const divisor open = by_role[ROLE_OPEN];
    for (int step = 0; step < steps; step++) {
        const border around = swap_borders(patch, weight.neighbour, &mail);
        if (kind == OPEN)
            step_patch(patch, my_roles, &around, weight, open, by_role, OPEN);
        else if (kind == MIXED)
            step_patch(patch, my_roles, &around, weight, open, by_role, MIXED);
        else if (kind == FAINT)
            step_patch(patch, my_roles, &around, weight, open, by_role, FAINT);
        else
            step_patch(patch, my_roles, &around, weight, open, by_role, WILD);
    }

    if (in_tile.x < DEPTH || in_tile.x >= TILE_WIDTH - DEPTH)
        return;
    /* An open patch has no insulator and ends before the last row, so it needs fewer tests. */
    global float *row = in.after + first;
    if (kind == OPEN && corner.x + 4 <= width && width % 4 == 0 && CAN_MOVE_VECTORS(4, row)) {
#pragma unroll
        for (int y = 0; y < ROWS; y++, row += width)
            if (is_inner_row(in_tile.y + y))
                STORE_VECTOR(float, 4, row, patch[y]);
    } else {
#pragma unroll
        for (int y = 0; y < ROWS; y++)
            if (is_inner_row(in_tile.y + y))
                store_cells(&in, corner + (int2)(0, y), patch[y], my_roles[y * GROUP_SIZE]);
    }
}

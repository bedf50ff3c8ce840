/* Heat in tiles, for worlds that would not fill a GPU with strips. Each work-item keeps a patch of
 * 4 x ROWS cells in registers, and only the patches' edges pass through local memory. */
#define PATCHES_ACROSS (BLOCK_WIDTH / 4)
#define ROWS (TILE_HEIGHT * PATCHES_ACROSS / GROUP_SIZE)

/* A kept cell has its temperature in place of a total. */
typedef struct {
    float4 rows[ROWS];
    divisors by[ROWS];
} patch;

/* The shares of the cells along each patch's four sides. */
typedef struct {
    float4 top[GROUP_SIZE], bottom[GROUP_SIZE];
    float4 left[ROWS / 4][GROUP_SIZE], right[ROWS / 4][GROUP_SIZE];
} mailboxes;

INLINE void load_patch(patch *mine, const world *in, long first, placement lie,
                       local const divisor *by_role)
{
    uchar4 role[ROWS];
#pragma unroll
    for (int y = 0; y < ROWS; y++)
        load_cells(in, first + (long)y * in->width, lie, &mine->rows[y], &role[y]);
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        mine->rows[y] = hide_insulators(mine->rows[y], role[y]);
        mine->by[y] = look_up(by_role, offsets_of(role[y]));
        mine->by[y].total = are_kept(mine->by[y]) ? mine->rows[y] : mine->by[y].total;
    }
}

INLINE void post_edges(const patch *mine, float weight, local mailboxes *mail)
{
    const uint item = item_id();
    mail->top[item] = weight * mine->rows[0];
    mail->bottom[item] = weight * mine->rows[ROWS - 1];
#pragma unroll
    for (int i = 0; i < ROWS / 4; i++) {
        const float4 *four = mine->rows + 4 * i;
        mail->left[i][item] = weight * (float4)(four[0].x, four[1].x, four[2].x, four[3].x);
        mail->right[i][item] = weight * (float4)(four[0].w, four[1].w, four[2].w, four[3].w);
    }
}

/* Patches at the tile's edge read the wrong mail, which reaches only cells that are thrown away. */
INLINE void step_patch(patch *mine, weights weight, local const mailboxes *mail, bool is_wild)
{
    const uint item = item_id();
    float4 up = mail->bottom[(item - PATCHES_ACROSS) % GROUP_SIZE];
    float4 here = weight.neighbour * mine->rows[0];
    float4 lefts, rights;
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        lefts = y % 4 ? lefts.yzwx : mail->right[y / 4][(item - 1) % GROUP_SIZE];
        rights = y % 4 ? rights.yzwx : mail->left[y / 4][(item + 1) % GROUP_SIZE];
        const float4 down = y + 1 < ROWS ? weight.neighbour * mine->rows[y + 1]
                                         : mail->top[(item + PATCHES_ACROSS) % GROUP_SIZE];
        const float4 sum = weighted_sum(weight, mine->rows[y], up, down,
                                        (float4)(lefts.x, here.xyz), (float4)(here.yzw, rights.x));
        const float4 mean = mean_of(sum * scale_for(is_wild), mine->by[y], is_wild);
        /* One fmin chooses: a kept cell's mean is NaN, and a scaled total is above any mean. */
        mine->rows[y] = !is_wild                ? fmin(mean, mine->by[y].total)
                        : are_kept(mine->by[y]) ? mine->by[y].total
                                                : mean;
        up = here;
        here = down;
    }
}

INLINE void take_steps(patch *mine, weights weight, local mailboxes *mail, int steps, bool is_wild)
{
    for (int step = 0; step < steps; step++) {
        post_edges(mine, weight.neighbour, mail);
        group_barrier();
        step_patch(mine, weight, mail, is_wild);
        group_barrier();
    }
}

KERNEL void step_blocks(STEP_PARAMETERS)
{
    local mailboxes mail;
    local divisor by_role[ROLE_COUNT];
    const world in = THE_WORLD;
    const int2 in_tile = (int2)(item_id() % PATCHES_ACROSS * 4, item_id() / PATCHES_ACROSS * ROWS);
    const int2 corner = block_corner(&in, first_block, inner, margin) + in_tile;
    const bool wild = *is_wild;
    fill_divisors(by_role, weight, wild);

    /* The test stays outside the loop, so that all of a patch's loads are in flight at once. */
    patch mine;
    const long first = flat_index(&in, corner);
    if (placement_of(&in, first, ROWS) == ALIGNED)
        load_patch(&mine, &in, first, ALIGNED, by_role);
    else
        load_patch(&mine, &in, first, ANYWHERE, by_role);

    take_steps(&mine, weight, &mail, wild ? steps : 0, true);
    take_steps(&mine, weight, &mail, wild ? 0 : steps, false);

    if (in_tile.x < margin || in_tile.x >= margin + inner.x)
        return;
#pragma unroll
    for (int y = 0; y < ROWS; y++)
        if (in_tile.y + y >= margin && in_tile.y + y < margin + inner.y)
            store_cells(&in, corner + (int2)(0, y), mine.rows[y], are_kept(mine.by[y]));
}

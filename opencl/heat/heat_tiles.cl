/* Heat in tiles, for worlds that would not fill a GPU with strips. Each work-item keeps a patch of
 * 4 x ROWS cells in registers, and only the patches' edges pass through local memory. */
#define PATCHES_ACROSS (BLOCK_WIDTH / 4)
#define ROWS (TILE_HEIGHT * PATCHES_ACROSS / GROUP_SIZE)
#define FOURS ((ROWS + 3) / 4)

/* A kept cell has its temperature in place of a total. */
typedef struct {
    float4 rows[ROWS];
    divisors by[ROWS];
} patch;

/* The shares of the cells along each patch's four sides. */
typedef struct {
    float4 top[GROUP_SIZE], bottom[GROUP_SIZE];
    float4 left[FOURS][GROUP_SIZE], right[FOURS][GROUP_SIZE];
} mailboxes;

INLINE void load_rows(patch *mine, uint role[ROWS], const world *in, long first, placement lie)
{
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        mine->rows[y] = load_temperatures(in, first + (long)y * in->width, lie);
        role[y] = as_uint(load_roles(in, first + (long)y * in->width, lie));
    }
}

INLINE void post_edges(const patch *mine, float weight, local mailboxes *mail)
{
    const uint item = item_id();
    mail->top[item] = weight * mine->rows[0];
    mail->bottom[item] = weight * mine->rows[ROWS - 1];
#pragma unroll
    for (int y = 0; y < ROWS; y += 4) {
        const float4 a = mine->rows[y], b = mine->rows[y + 1 < ROWS ? y + 1 : y];
        const float4 c = mine->rows[y + 2 < ROWS ? y + 2 : y],
                     d = mine->rows[y + 3 < ROWS ? y + 3 : y];
        mail->left[y / 4][item] = weight * (float4)(a.x, b.x, c.x, d.x);
        mail->right[y / 4][item] = weight * (float4)(a.w, b.w, c.w, d.w);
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
        const float4 sum = sum_of_shares(weight.own * mine->rows[y], up, down,
                                         (float4)(lefts.x, here.x, here.y, here.z),
                                         (float4)(here.y, here.z, here.w, rights.x));
        const float4 mean = mean_of(sum * scale_for(is_wild), mine->by[y], is_wild);
        /* One fmin serves every role: a scaled total is above any mean, a fixed cell's mean is NaN,
         * and an insulator's is zero. */
        mine->rows[y] = is_wild ? choose(are_fixed(mine->by[y]), mine->rows[y], mean)
                                : fmin(mean, mine->by[y].total);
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

/* Stores the patch's rows from `top` up to `bottom`. */
INLINE void store_rows(const patch *mine, const world *in, int2 corner, int top, int bottom,
                       bool is_aligned)
{
    global float *row = in->after + flat_index(in, corner);
#pragma unroll
    for (int y = 0; y < ROWS; y++, row += in->width) {
        const float4 result = choose(are_insulators(mine->by[y]), mine->by[y].total, mine->rows[y]);
        if (y >= top && y < bottom && is_aligned)
            STORE_VECTOR(float, 4, row, result);
        else if (y >= top && y < bottom)
            store_first(row, in->width - corner.x, result);
    }
}

KERNEL void step_blocks(STEP_PARAMETERS)
{
    local mailboxes mail;
    local divisor by_role[ROLE_COUNT];
    const world in = THE_WORLD;
    const int2 in_tile = (int2)(item_id() % PATCHES_ACROSS * 4, item_id() / PATCHES_ACROSS * ROWS);
    const int2 tile = block_corner(&in, blocks, first_block);
    const int2 corner = tile + in_tile;
    const bool wild = *is_wild;

    /* The tests stay outside the loop, so that all of a patch's loads are in flight at once. */
    patch mine;
    uint role[ROWS];
    const long first = flat_index(&in, corner);
    const placement lie = placement_of(&in, first, ROWS);
    if (lie == ALIGNED)
        load_rows(&mine, role, &in, first, ALIGNED);
    else if (lie == INSIDE)
        load_rows(&mine, role, &in, first, INSIDE);
    else
        load_rows(&mine, role, &in, first, ANYWHERE);

    fill_divisors(by_role, weight, wild);
#pragma unroll
    for (int y = 0; y < ROWS; y++) {
        mine.by[y] = look_up(by_role, role[y]);
        mine.by[y].total =
            choose(WIDEN(as_uchar4(role[y])) >= ROLE_FIXED, mine.rows[y], mine.by[y].total);
        mine.rows[y] = choose(WIDEN(as_uchar4(role[y])) == ROLE_INSULATOR, 0.0f, mine.rows[y]);
    }

    take_steps(&mine, weight, &mail, wild ? steps : 0, true);
    take_steps(&mine, weight, &mail, wild ? 0 : steps, false);

    if (in_tile.x < blocks.side_margin || in_tile.x >= BLOCK_WIDTH - blocks.side_margin ||
        corner.x >= width)
        return;
    const bool is_first = tile.y == -blocks.outer_margin;
    const bool is_last = tile.y + TILE_HEIGHT - blocks.outer_margin >= height;
    const int top = (is_first ? blocks.outer_margin : steps) - in_tile.y;
    const int bottom = (is_last ? height - tile.y : TILE_HEIGHT - steps) - in_tile.y;
    if (width % 4 == 0 && CAN_MOVE_VECTORS(4, in.after))
        store_rows(&mine, &in, corner, top, bottom, true);
    else
        store_rows(&mine, &in, corner, top, bottom, false);
}

/* Heat in strips, for large worlds on a GPU. A group walks down a tall block, and each work-item
 * takes four columns of it. The rows pass through a pipeline of DEPTH stages in registers. When a
 * stage is given a row, it can finish one step of the row above, which it gives to the next stage.
 * So a row comes out DEPTH turns after it went in, and DEPTH steps older. */
#ifndef DEPTH
#define DEPTH 8
#endif

/* A row that waits for the one below. Both members are scaled, as heat_division.cl wants. */
typedef struct {
    float4 sum; /* of its own term and the one from above; or a kept cell's temperature */
    float4 shares;
} stage;

typedef struct {
    stage stages[DEPTH];
    offsets roles[DEPTH + 1]; /* of the row coming in, and then of the stages' rows */
} pipeline;

/* What a work-item tells the others before a turn. Turns use two of these alternately. */
typedef struct {
    float4 left[DEPTH / 4][GROUP_SIZE], right[DEPTH / 4][GROUP_SIZE]; /* its outer shares */
    float4 finished[GROUP_SIZE];
    int latest[2]; /* the last turn on which a work-item's four new cells were OPEN, and MIXED */
} mailboxes;

/* Turns are OPEN while every cell in the group's pipeline is a conductor that sees four neighbours,
 * and the world's last row is some way off. */
typedef enum { OPEN, MIXED, WILD } terrain;

INLINE void post_edges(const pipeline *mine, local mailboxes *mail)
{
#pragma unroll
    for (int i = 0; i < DEPTH / 4; i++) {
        const stage *four = mine->stages + 4 * i;
        mail->left[i][item_id()] =
            (float4)(four[0].shares.x, four[1].shares.x, four[2].shares.x, four[3].shares.x);
        mail->right[i][item_id()] =
            (float4)(four[0].shares.w, four[1].shares.w, four[2].shares.w, four[3].shares.w);
    }
}

/* Puts a row in, and returns the one that comes out. The additions are those of weighted_sum, in
 * its order. Scaling is exact, so an fma that scales a term rounds just as the addition would. */
INLINE float4 advance(pipeline *mine, float4 row, uchar4 role, weights weight,
                      local const mailboxes *mail, local const divisor *by_role, terrain kind)
{
    if (kind != OPEN) {
#pragma unroll
        for (int i = DEPTH; i > 0; i--)
            mine->roles[i] = mine->roles[i - 1];
        mine->roles[0] = offsets_of(role);
        row = hide_insulators(row, role);
    }
    const float4 scale = scale_for(kind == WILD);
    int4 is_kept = kind == OPEN ? (int4)0 : WIDEN(role) >= ROLE_FIXED;
    float4 lefts, rights;
#pragma unroll
    for (int i = 0; i < DEPTH; i++) {
        lefts = i % 4 ? lefts.yzwx : mail->right[i / 4][(item_id() - 1) % GROUP_SIZE];
        rights = i % 4 ? rights.yzwx : mail->left[i / 4][(item_id() + 1) % GROUP_SIZE];
        const stage above = mine->stages[i];
        const float4 shares = weight.neighbour * row;
        const float4 sum = fma(shares, scale, above.sum) + (float4)(lefts.x, above.shares.xyz) +
                           (float4)(above.shares.yzw, rights.x);
        mine->stages[i].sum = is_kept ? row : fma(weight.own * row, scale, above.shares);
        mine->stages[i].shares = shares * scale;

        const divisors by = look_up(by_role, kind == OPEN ? ALL_OPEN : mine->roles[i + 1]);
        is_kept = kind == OPEN ? (int4)0 : are_kept(by);
        row = is_kept ? above.sum : mean_of(sum, by, kind == WILD);
    }
    return row;
}

/* Neighbouring work-items store neighbouring cells, which is fast however the row is aligned. */
INLINE void store_row(const world *in, long first, int end, local const float *row,
                      bool may_have_insulators)
{
    float temperatures[4];
    bool is_inner[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int x = item_id() + i * GROUP_SIZE;
        temperatures[i] = row[x];
        is_inner[i] = x >= DEPTH && x < end;
    }
    first += item_id();
    if (may_have_insulators) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const float old = is_inner[i] ? in->before[first + i * GROUP_SIZE] : 0;
            const uchar role = is_inner[i] ? in->role_of[first + i * GROUP_SIZE] : 0;
            temperatures[i] = role == ROLE_INSULATOR ? old : temperatures[i];
        }
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (is_inner[i])
            in->after[first + i * GROUP_SIZE] = temperatures[i];
}

typedef struct {
    int turn, last_turn, mixed_until;
    long first; /* the flat index of the strip's row that goes in on this turn */
    int end;    /* of the columns to store */
    float4 row, next_row;
    uchar4 role, next_role;
    pipeline pipe;
} walk;

/* Loading before the barrier keeps compilers from putting it off, so memory has a whole turn. */
INLINE void prepare_turn(walk *mine, const world *in, placement next_lie, float4 finished,
                         local mailboxes both[2])
{
    mine->turn++;
    mine->first += in->width;
    mine->row = mine->next_row;
    mine->role = mine->next_role;
    load_cells(in, mine->first + in->width + 4 * item_id(), next_lie, &mine->next_row,
               &mine->next_role);

    local mailboxes *mail = &both[mine->turn & 1];
    post_edges(&mine->pipe, mail);
    mail->finished[item_id()] = finished;
    /* All write the same number. A branch here would have compilers spend many more registers. */
    const bool is_open = (offsets_of(mine->role) == ALL_OPEN) &
                         (mine->first + 2L * in->width + BLOCK_WIDTH <= in->width * in->height);
    mail->latest[is_open ? OPEN : MIXED] = mine->turn;
    group_barrier();
    mine->mixed_until = max(mine->mixed_until, mail->latest[MIXED] + DEPTH + 1);
}

/* Takes turns for as long as the terrain is of this kind, which the whole group agrees on. */
INLINE void cross(terrain kind, walk *mine, const world *in, weights weight, bool is_wild,
                  local mailboxes both[2], local const divisor *by_role)
{
    while (mine->turn <= mine->last_turn && kind == (is_wild                           ? WILD
                                                     : mine->turn <= mine->mixed_until ? MIXED
                                                                                       : OPEN)) {
        local const mailboxes *mail = &both[mine->turn & 1];
        if (mine->turn > 2 * DEPTH)
            store_row(in, mine->first - (long)(DEPTH + 1) * in->width, mine->end,
                      (local const float *)mail->finished, kind != OPEN);
        const float4 finished =
            advance(&mine->pipe, mine->row, mine->role, weight, mail, by_role, kind);
        prepare_turn(mine, in, kind == OPEN ? INSIDE : ANYWHERE, finished, both);
    }
}

KERNEL void step_blocks(STEP_PARAMETERS)
{
    local mailboxes both[2];
    local divisor by_role[ROLE_COUNT];
    const world in = THE_WORLD;
    const int2 corner = block_corner(&in, first_block, inner, DEPTH);
    const bool wild = *is_wild;
    if (item_id() == 0)
        both[0].latest[MIXED] = both[1].latest[MIXED] = INT_MIN;
    fill_divisors(by_role, weight, wild);

    walk mine = {.turn = -1,
                 .last_turn = min(inner.y, height - corner.y - DEPTH) + 2 * DEPTH,
                 .mixed_until = -1,
                 .first = flat_index(&in, corner) - width,
                 .end = min(DEPTH + inner.x, width - corner.x)};
    load_cells(&in, mine.first + width + 4 * item_id(), ANYWHERE, &mine.next_row, &mine.next_role);
    prepare_turn(&mine, &in, ANYWHERE, 0.0f, both);
    while (mine.turn <= mine.last_turn) {
        cross(OPEN, &mine, &in, weight, wild, both, by_role);
#pragma unroll
        for (int i = 0; i <= DEPTH; i++)
            mine.pipe.roles[i] = ALL_OPEN;
        cross(MIXED, &mine, &in, weight, wild, both, by_role);
        cross(WILD, &mine, &in, weight, wild, both, by_role);
    }
}

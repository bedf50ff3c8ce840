/* Heat in strips, for large worlds on a GPU. A group walks down a tall block, and each work-item
 * takes four columns of it. The rows pass through a pipeline of DEPTH stages in registers. When a
 * stage is given a row, it can finish one step of the row above, which it gives to the next stage.
 * So a row comes out DEPTH turns after it went in, and DEPTH steps older. */
#ifndef DEPTH
#define DEPTH 8
#endif

typedef enum {
    STEADY, /* each column of the pipeline has one role all the way down, and none is fixed */
    MIXED,
    WILD,
} terrain;

/* A row that waits for the one below. Both members are scaled, as heat_division.cl wants. */
typedef struct {
    float4 sum; /* of its own term and the one from above; or a fixed cell's temperature */
    float4 shares;
} stage;

/* What the work-items tell each other on a turn. */
typedef struct {
    float4 left[DEPTH / 4][GROUP_SIZE], right[DEPTH / 4][GROUP_SIZE]; /* their outer shares */
    float4 finished[GROUP_SIZE];
    int latest[2]; /* [MIXED] is the last turn on which someone's roles changed; [STEADY] is unread
                    */
} mailboxes;

typedef struct {
    mailboxes mail[2]; /* turns alternate between them, which saves a barrier */
    uint stage_roles[DEPTH][GROUP_SIZE];
    divisor by_role[ROLE_COUNT];
} shared_memory;

typedef struct {
    stage stages[DEPTH];
    float4 row, next_row; /* to go in on this turn, and on the next */
    float4 finished;      /* what came out on the last turn */
    uint2 next_words;     /* in which next_row's roles lie */
    uint role;
    int turn, last_turn;
    int mixed_until; /* the last turn on which a change of role is still in the pipeline */
    int mixed_from;  /* the first turn that may load from beyond the world's end */
    int end;         /* of the columns to store */
    long first;      /* the flat index of the strip's row that goes in on this turn */
} walk;

/* Roles are loaded as two aligned words, and picked out of them a turn later. Anything done to them
 * sooner would have to wait for memory. */
INLINE uint2 load_role_words(const world *in, long i, placement lie)
{
    global const uint *words = (global const uint *)in->role_of;
    if (lie == INSIDE)
        return vload2(0, words + (i >> 2));
    const uint last = (uint)(in->width * in->height - 1) / 4;
    return (uint2)(words[min((uint)(i >> 2), last)], words[min((uint)(i >> 2) + 1, last)]);
}

INLINE uint pick_roles(uint2 words, long i)
{
    return (uint)(as_ulong(words) >> 8 * (i & 3));
}

INLINE void post_edges(const walk *mine, local mailboxes *mail)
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

/* Neighbouring work-items store neighbouring cells, which is fast however the row is aligned. */
INLINE void store_row(global float *to, int end, local const float *row)
{
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int x = item_id() + i * GROUP_SIZE;
        if (x >= DEPTH && x < end)
            to[x] = row[x];
    }
}

/* Puts a row in, and returns the one that comes out. `by` is the new row's divisors, and `leaving`
 * is the other row as it was loaded. The additions are those of sum_of_shares, in its order:
 * scaling is exact, so an fma that scales a term rounds just as the addition would. */
INLINE float4 advance(terrain kind, walk *mine, divisors by, float4 leaving, weights weight,
                      local shared_memory *group)
{
    local const mailboxes *mail = &group->mail[mine->turn & 1];
    const float4 scale = scale_for(kind == WILD);
    float4 row = choose(are_insulators(by), 0.0f, mine->row);
    uint role = mine->role;
    float4 lefts, rights;
#pragma unroll
    for (int i = 0; i < DEPTH; i++) {
        lefts = i % 4 ? lefts.yzwx : mail->right[i / 4][(item_id() - 1) % GROUP_SIZE];
        rights = i % 4 ? rights.yzwx : mail->left[i / 4][(item_id() + 1) % GROUP_SIZE];
        stage *waiting = &mine->stages[i];
        const float4 above = waiting->sum, beside = waiting->shares;
        const float4 shares = weight.neighbour * row;
        const float4 sum = fma(shares, scale, above) +
                           (float4)(lefts.x, beside.x, beside.y, beside.z) +
                           (float4)(beside.y, beside.z, beside.w, rights.x);
        waiting->sum = fma(weight.own * row, scale, beside);
        waiting->shares = shares * scale;

        if (kind == STEADY) {
            row = mean_of(sum, by, false);
        } else {
            waiting->sum = choose(are_fixed(by), row, waiting->sum);
            const uint role_above = group->stage_roles[i][item_id()];
            group->stage_roles[i][item_id()] = role;
            role = role_above;
            by = look_up(group->by_role, role);
            row = choose(are_fixed(by), above, mean_of(sum, by, kind == WILD));
        }
    }
    return choose(are_insulators(by), leaving, row);
}

INLINE void take_turn(terrain kind, walk *mine, divisors by, const world *in, weights weight,
                      local shared_memory *group)
{
    /* What is loaded before the barrier is used after the arithmetic, so nothing waits for it. */
    const long width = in->width;
    const long own = mine->first + 4 * item_id();
    const placement lie = kind == STEADY ? INSIDE : ANYWHERE;
    const uint next_role = pick_roles(mine->next_words, mine->first + width);
    mine->next_words = load_role_words(in, own + 2 * width, lie);
    const float4 coming = load_temperatures(in, own + 2 * width, lie);
    const float4 leaving = load_temperatures(in, own - DEPTH * width, lie);

    local mailboxes *mail = &group->mail[mine->turn & 1];
    post_edges(mine, mail);
    mail->finished[item_id()] = mine->finished;
    /* All write the same number, to one place or the other, since a branch here would have
     * compilers spend many more registers. */
    const bool is_steady = (next_role == mine->role) & (kind == STEADY || !any(are_fixed(by)));
    mail->latest[is_steady ? STEADY : MIXED] = mine->turn + 1;
    group_barrier();
    mine->mixed_until = max(mine->mixed_until, mail->latest[MIXED] + DEPTH);

    store_row(in->after + (mine->first - (DEPTH + 1) * width),
              mine->turn > 2 * DEPTH ? mine->end : 0, (local const float *)mail->finished);
    mine->finished = advance(kind, mine, by, leaving, weight, group);
    mine->row = mine->next_row;
    mine->next_row = coming;
    mine->role = next_role;
    mine->first += width;
    mine->turn++;
}

INLINE terrain terrain_of(const walk *mine, bool is_wild)
{
    const bool is_mixed = mine->turn <= mine->mixed_until || mine->turn >= mine->mixed_from;
    return is_wild ? WILD : is_mixed ? MIXED : STEADY;
}

/* Takes turns for as long as the terrain is of this kind, which the whole group agrees on. */
INLINE void walk_over(terrain kind, walk *mine, const world *in, weights weight, bool is_wild,
                      local shared_memory *group)
{
    const divisors first = look_up(group->by_role, mine->role);
    while (mine->turn <= mine->last_turn && kind == terrain_of(mine, is_wild))
        take_turn(kind, mine, kind == STEADY ? first : look_up(group->by_role, mine->role), in,
                  weight, group);
}

KERNEL void step_blocks(STEP_PARAMETERS)
{
    local shared_memory group;
    const world in = THE_WORLD;
    const int2 corner = block_corner(&in, blocks, first_block);
    const long first = flat_index(&in, corner);
    const long own = first + 4 * item_id();
    /* Steady turns do not check where they load from, so they keep this far from the outer rows. */
    const int wrapped_rows = (BLOCK_WIDTH + 4) / width + 1;
    walk mine = {.row = load_temperatures(&in, own, ANYWHERE),
                 .next_row = load_temperatures(&in, own + width, ANYWHERE),
                 .next_words = load_role_words(&in, own + width, ANYWHERE),
                 .role = pick_roles(load_role_words(&in, own, ANYWHERE), own),
                 .last_turn = min(blocks.inner_height, height - corner.y - DEPTH) + 2 * DEPTH,
                 .mixed_until = max(DEPTH + wrapped_rows - corner.y, 0),
                 .mixed_from = height - 2 - wrapped_rows - corner.y,
                 .end = min(DEPTH + blocks.inner_width, width - corner.x),
                 .first = first};
    for (int i = 0; i < DEPTH; i++)
        group.stage_roles[i][item_id()] = mine.role;
    if (item_id() == 0)
        group.mail[0].latest[MIXED] = group.mail[1].latest[MIXED] = -DEPTH;
    const bool wild = *is_wild;
    fill_divisors(group.by_role, weight, wild);

    walk_over(WILD, &mine, &in, weight, wild, &group);
    while (mine.turn <= mine.last_turn) {
        walk_over(MIXED, &mine, &in, weight, false, &group);
        walk_over(STEADY, &mine, &in, weight, false, &group);
    }
}

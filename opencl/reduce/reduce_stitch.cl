/* Reduce by key, part 3 of 5. A run that began in an earlier tile is first written with only its
 * last tile's values. Stitching puts the rest in front, in an order that no timing can change. */
#define NO_RUN ULONG_MAX
#define BLOCK (GROUP_SIZE * SHARE)

/* Of a tile, or of a block of tiles. */
typedef struct {
    ulong open_run; /* the output's run that ends in it but began before it, or NO_RUN */
    piece whole;    /* with one start if any run starts in it, and otherwise none */
} summary;

/* Places in the counters, which every call finds at zero and leaves so. From OWN_COUNTERS on, there
 * is one for each tile. */
enum { TILES_TAKEN, GROUPS_DONE };

typedef struct {
    scan_space scan;
    ulong open_run;
    uint is_last, unused;
} stitch_space;

INLINE void clear_counters(global uint *counters, uint first_tile, uint tiles)
{
    for (uint i = item_id(); i < tiles; i += GROUP_SIZE)
        counters[OWN_COUNTERS + first_tile + i] = 0;
    if (first_tile == 0 && item_id() == 0)
        counters[TILES_TAKEN] = 0;
}

/* Each open run gets what lies before it in the block. The last work-item returns the block's own
 * summary. */
INLINE summary stitch_block(global const summary *block, uint count, global VALUE *out_values,
                            local stitch_space *space)
{
    const uint first = item_id() * SHARE;
    summary mine[SHARE];
    VALUE rest[SHARE]; /* of each open run */
    UNROLL_ON_GPU
    for (uint i = 0; i < SHARE; i++)
        mine[i] = block[min(first + i, count - 1)];
    piece all_mine = mine[0].whole;
    UNROLL_ON_GPU
    for (uint i = 0; i < SHARE; i++) {
        if (first + i >= count)
            mine[i].open_run = NO_RUN;
        rest[i] = mine[i].open_run != NO_RUN ? out_values[mine[i].open_run] : 0;
        if (i > 0)
            all_mine = join_pieces(all_mine, mine[i].whole);
    }
    if (item_id() == 0)
        space->open_run = NO_RUN;
    piece before = scan_pieces(all_mine, &space->scan);

    UNROLL_ON_GPU
    for (uint i = 0; i < SHARE; i++) {
        if (mine[i].open_run != NO_RUN && first + i > 0)
            out_values[mine[i].open_run] = combine(before.value, rest[i]);
        if (mine[i].open_run != NO_RUN && before.starts == 0)
            space->open_run = mine[i].open_run;
        before = first + i > 0 ? join_pieces(before, mine[i].whole) : mine[i].whole;
    }
    before.starts = before.starts > 0;
    group_barrier();
    const summary of_block = {space->open_run, before};
    return of_block;
}

/* One level of stitching. Its `count` summaries begin at `first`, and the next level's follow them.
 * Only the last block is ever short, and nothing comes after that to need its `whole`. */
KERNEL void stitch_blocks(global uint *counters, global summary *summaries, uint first, uint count,
                          global VALUE *out_values, ulong out_values_offset)
{
    local stitch_space space;
    const uint start = get_group_id(0) * BLOCK;
    const uint length = min((uint)BLOCK, count - start);
    out_values += out_values_offset;
    if (first == 0)
        clear_counters(counters, start, length);
    const summary of_block = stitch_block(summaries + first + start, length, out_values, &space);
    if (item_id() == GROUP_SIZE - 1)
        summaries[first + count + get_group_id(0)] = of_block;

#if HAS_DEVICE_FENCE
    const uint blocks = get_num_groups(0);
    if (blocks <= BLOCK && arrives_last(&counters[GROUPS_DONE], blocks, &space.is_last))
        stitch_block(summaries + first + count, blocks, out_values, &space);
#endif
}

/* Reduce by key, part 2 of 3, in the GPU shape. A tile passes through local memory on its way in
 * and out, so that global accesses are coalesced while each work-item owns ITEMS consecutive items.
 * An odd ITEMS keeps the work-items in different banks. */
typedef struct {
    KEY keys[TILE + 2]; /* with the key on each side of the tile */
    VALUE values[TILE];
    piece pieces[2][GROUP_SIZE];
} workspace;

INLINE void load_tile(const cursor *at, local workspace *shared)
{
    const uint item = item_id();
    global const KEY *keys = at->keys + at->done;
    global const VALUE *values = at->values + at->done;
    const uint count = min(at->remaining - at->done, (ulong)TILE + 1);

    if (count > TILE) {
        /* Loading everything before the first store keeps all the loads in flight at once. */
        KEY my_keys[ITEMS];
        VALUE my_values[ITEMS];
        const KEY key_after = keys[TILE];
        const KEY key_before = keys[at->done > 0 ? -1 : 0];
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) {
            my_keys[i] = keys[i * GROUP_SIZE + item];
            my_values[i] = values[i * GROUP_SIZE + item];
        }
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) {
            shared->keys[1 + i * GROUP_SIZE + item] = my_keys[i];
            shared->values[i * GROUP_SIZE + item] = my_values[i];
        }
        if (item == 0) {
            shared->keys[0] = at->done > 0 ? key_before : ~key_before;
            shared->keys[TILE + 1] = key_after;
        }
    } else {
        /* The input ends here. A made-up run with another key ends the last run, and never ends. */
        for (uint i = item; i <= TILE; i += GROUP_SIZE)
            shared->keys[1 + i] = i < count ? keys[i] : ~keys[count - 1];
        for (uint i = item; i < TILE; i += GROUP_SIZE)
            shared->values[i] = i < count ? values[i] : 0;
        if (item == 0)
            shared->keys[0] = at->done > 0 ? keys[-1] : ~keys[0];
    }
}

/* Consumes one tile, and appends the runs that end in it to the output. */
INLINE void reduce_tile(cursor *at, global KEY *out_keys, global VALUE *out_values,
                        local workspace *shared)
{
    const uint item = item_id();
    load_tile(at, shared);
    group_barrier();

    KEY keys[ITEMS + 2];
    piece items[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS + 2; i++)
        keys[i] = shared->keys[item * ITEMS + i];
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        items[i] = make_piece(keys[i] != keys[i + 1], shared->values[item * ITEMS + i]);
    const bool last_run_goes_on = shared->keys[TILE] == shared->keys[TILE + 1];

    piece mine = items[0];
#pragma unroll
    for (uint i = 1; i < ITEMS; i++)
        mine = join_pieces(mine, items[i]);
    piece running = scan_pieces(&at->so_far, mine, shared->pieces);

#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        running = join_pieces(running, items[i]);
        if (keys[i + 1] != keys[i + 2]) {
            shared->keys[running.starts - 1 - at->ends] = keys[i + 1];
            shared->values[running.starts - 1 - at->ends] = running.value;
        }
    }
    group_barrier();

    const uint new_ends = at->so_far.starts - last_run_goes_on - at->ends;
    for (uint i = item; i < new_ends; i += GROUP_SIZE) {
        out_keys[at->ends + i] = shared->keys[i];
        out_values[at->ends + i] = shared->values[i];
    }
    group_barrier();
    at->ends += new_ends;
    at->done += TILE;
}

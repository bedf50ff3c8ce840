/* Reduce by key, part 2 of 5, in the GPU shape. A tile passes through local memory on its way in
 * and out, so that global accesses are coalesced while each work-item owns ITEMS consecutive items.
 * An odd ITEMS keeps the work-items in different banks. */
typedef struct {
    KEY keys[TILE + 2]; /* with the key on each side of the tile */
    VALUE values[TILE];
} tile_list;

/* A work-item's share of a tile, on its way from global memory. */
typedef struct {
    KEY keys[ITEMS], key_before, key_after;
    VALUE values[ITEMS];
} prefetched;

/* Only starts the loads: a GPU goes on until it needs what they bring. */
INLINE void prefetch_tile(const tile_view *tile, prefetched *mine)
{
    global const KEY *keys = tile->keys + item_id();
    global const VALUE *values = tile->values + item_id();
    if (tile->precedes_another) {
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) {
            mine->keys[i] = keys[i * GROUP_SIZE];
            mine->values[i] = values[i * GROUP_SIZE];
        }
        mine->key_after = tile->keys[TILE];
        mine->key_before = tile->keys[tile->follows_another ? -1 : 0];
    } else {
        /* A made-up run with another key ends the input's last run, and never ends itself. */
        const bool is_empty = tile->length == 0;
        mine->key_before = is_empty ? 0 : tile->keys[tile->follows_another ? -1 : 0];
        mine->key_after = is_empty ? 0 : ~tile->keys[tile->length - 1];
#ifdef OP_custom
        const VALUE filler = is_empty ? 0 : tile->values[0]; /* it may not take just any value */
#else
        const VALUE filler = 0;
#endif
#pragma unroll
        for (uint i = 0; i < ITEMS; i++) {
            const bool is_inside = i * GROUP_SIZE + item_id() < tile->length;
            mine->keys[i] = is_inside ? keys[i * GROUP_SIZE] : mine->key_after;
            mine->values[i] = is_inside ? values[i * GROUP_SIZE] : filler;
        }
    }
}

/* Leaves the runs that end in the tile at the start of the list. Only the group's last work-item
 * gets the outline. */
INLINE outline list_runs(const tile_view *tile, const prefetched *mine, local tile_list *list,
                         local scan_space *space)
{
    const uint item = item_id();
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        list->keys[1 + i * GROUP_SIZE + item] = mine->keys[i];
        list->values[i * GROUP_SIZE + item] = mine->values[i];
    }
    if (item == 0) {
        list->keys[0] = ~mine->keys[0];
        list->keys[TILE + 1] = mine->key_after;
    }
    group_barrier();

    const bool continues_run = tile->follows_another && mine->key_before == list->keys[1];
    KEY keys[ITEMS + 2];
    VALUE values[ITEMS];
#pragma unroll
    for (uint i = 0; i < ITEMS + 2; i++)
        keys[i] = list->keys[item * ITEMS + i];
#pragma unroll
    for (uint i = 0; i < ITEMS; i++)
        values[i] = list->values[item * ITEMS + i];
    uint start_bits = 0; /* bit i is set if a run starts at item i, and so one ends before it */
#pragma unroll
    for (uint i = 0; i <= ITEMS; i++)
        start_bits |= keys[i] != keys[i + 1] ? 1U << i : 0;

    VALUE value = values[0];
#pragma unroll
    for (uint i = 1; i < ITEMS; i++)
        value = start_bits & 1U << i ? values[i] : combine(value, values[i]);
    const piece own = make_piece(popcount(start_bits & ~(1U << ITEMS)), value);
    const piece before = scan_pieces(own, space);

    uint ends = before.starts - 1 + (start_bits & 1);
    value = before.value;
#pragma unroll
    for (uint i = 0; i < ITEMS; i++) {
        value = start_bits & 1U << i ? values[i] : combine(value, values[i]);
        if (start_bits & 2U << i) {
            list->keys[ends] = keys[i + 1];
            list->values[ends++] = value;
        }
    }
    const outline found = {make_piece(before.starts + own.starts, value), ends, continues_run};
    return found;
}

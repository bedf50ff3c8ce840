/* Reduce by key, part 5 of 5: one pass over the input. A work-group takes the next free tile and
 * reduces it to a list in local memory. The list's place is known only when all earlier tiles have
 * been counted, so rather than wait, the group holds up to LAG lists back in a ring and goes on. */
#define LAG 2
#define QUEUE 4              /* slots: more than LAG + 1 */
#define RING (TILE / 4U + 1) /* runs */

/* A list that has not been placed yet. */
typedef struct {
    tallies sums;
    uint tile, ends, continues_run;
    uint next_tile; /* the one that the group takes after it */
} queue_entry;

INLINE tile_view view_tile(global const KEY *keys, global const VALUE *values, ulong n, uint tile)
{
    const ulong first = min((ulong)tile * TILE, n);
    const tile_view view = {keys + first, values + first, min(n - first, (ulong)TILE), tile > 0,
                            n - first > TILE};
    return view;
}

/* The group copies `count` runs from local memory to memory in `space`. Each work-item starts at
 * `first`. It is a macro since a function of OpenCL C 1.2 takes one address space. */
#define COPY_RUNS(space, to_keys, to_values, from_keys, from_values, count, first)             \
    do {                                                                                       \
        uint i = first;                                                                        \
        for (; CPU_SHAPE && i + 16 <= (count); i += 16) {                                      \
            VECTOR_AT(space, KEY, 16, to_keys + i) = VECTOR_AT(local, KEY, 16, from_keys + i); \
            VECTOR_AT(space, VALUE, 16, to_values + i) =                                       \
                VECTOR_AT(local, VALUE, 16, from_values + i);                                  \
        }                                                                                      \
        _Pragma("unroll 1") for (; i < (count); i += GROUP_SIZE)                               \
        {                                                                                      \
            (to_keys)[i] = (from_keys)[i];                                                     \
            (to_values)[i] = (from_values)[i];                                                 \
        }                                                                                      \
    } while (0)

/* A group takes at most `most_tiles`. If that is 1, it takes the tile of its own number. */
KERNEL void reduce_tiles(global const KEY *keys, ulong keys_offset, global const VALUE *values,
                         ulong values_offset, ulong n, uint tiles, uint most_tiles,
                         global uint *counters, global summary *summaries, global KEY *out_keys,
                         ulong out_keys_offset, global VALUE *out_values, ulong out_values_offset,
                         global ulong *count, ulong count_offset)
{
    local tile_list list;
    local KEY ring_keys[RING];
    local VALUE ring_values[RING];
    local queue_entry queue[QUEUE];
    local stitch_space space;
    const bool speaks = item_id() == GROUP_SIZE - 1; /* for the group */
    keys += keys_offset;
    values += values_offset;
    out_keys += out_keys_offset;
    out_values += out_values_offset;

    if (speaks && tiles == 0)
        count[count_offset] = 0;
    if (speaks)
        queue[QUEUE - 1].next_tile =
            most_tiles > 1 ? take_ticket(&counters[TILES_TAKEN]) : get_group_id(0);
    group_barrier();
    uint tile = queue[QUEUE - 1].next_tile;
    tile_view view = view_tile(keys, values, n, tile);
    prefetched mine;
    prefetch_tile(&view, &mine);

    uint listed = 0, placed = 0; /* lists */
    uint ring_start = 0, queued_runs = 0;
    uint tiles_counted = 0;
    ulong runs_counted = 0;
    while (tile < tiles) {
        local queue_entry *newest = &queue[listed++ % QUEUE];
        const uint ticket =
            speaks && listed < most_tiles ? take_ticket(&counters[TILES_TAKEN]) : tiles;
        const outline found = list_runs(&view, &mine, &list, &space.scan);
        if (speaks) {
            if (tiles > 1)
                publish_ends(counters + OWN_COUNTERS, tile, found.ends);
            summaries[tile].whole =
                make_piece(found.whole.starts > found.continues_run, found.whole.value);
            const queue_entry entry = {{0, 0, 0, 0}, tile, found.ends, found.continues_run, ticket};
            *newest = entry;
        }
        group_barrier();

        /* The next tile is on its way while lists are placed. */
        tile = newest->next_tile;
        view = view_tile(keys, values, n, tile);
        prefetch_tile(&view, &mine);

        bool owes_count = view.precedes_another;
        queued_runs += newest->ends;
        while (listed - placed > (tile < tiles ? LAG : 0) || queued_runs > RING) {
            local queue_entry *oldest = &queue[placed++ % QUEUE];
            const bool is_in_ring = placed < listed;

            runs_counted += sum_ends(keys, counters + OWN_COUNTERS, tiles_counted, oldest->tile,
                                     !is_in_ring && owes_count, &owes_count, tile, &oldest->sums);
            tiles_counted = oldest->tile;

            const uint ends = oldest->ends;
            for (uint done = 0, part; done < ends; done += part) {
                const ulong first_run = runs_counted + done;
                part = is_in_ring ? min(ends - done, RING - ring_start) : ends;
                local KEY *from_keys = is_in_ring ? ring_keys + ring_start : list.keys;
                local VALUE *from_values = is_in_ring ? ring_values + ring_start : list.values;
                /* Each store of a team starts on a multiple of TEAM, to fill whole cache lines. */
                COPY_RUNS(global, out_keys + first_run, out_values + first_run, from_keys,
                          from_values, part, (item_id() - (uint)first_run % TEAM) % GROUP_SIZE);
                ring_start = (ring_start + part) % RING;
            }
            queued_runs -= ends;
            if (speaks)
                summaries[oldest->tile].open_run =
                    oldest->continues_run && ends > 0 ? runs_counted : NO_RUN;
            if (speaks && oldest->tile == tiles - 1)
                count[count_offset] = runs_counted + ends;
        }
        group_barrier();

        const uint held = placed < listed ? newest->ends : 0;
        for (uint done = 0, part; done < held; done += part) {
            const uint start = (ring_start + queued_runs - held + done) % RING;
            part = min(held - done, RING - start);
            COPY_RUNS(local, ring_keys + start, ring_values + start, list.keys + done,
                      list.values + done, part, item_id());
        }
        group_barrier();
    }

#if HAS_DEVICE_FENCE
    if (tiles > 1 && tiles <= BLOCK &&
        arrives_last(&counters[GROUPS_DONE], get_num_groups(0), &space.is_last)) {
        clear_counters(counters, 0, tiles);
        stitch_block(summaries, tiles, out_values, &space);
    }
#endif
}

#undef combine /* the caller's own source may come next */

/* Reduce by key, part 4 of 5: where a tile's runs go. That is after those of all earlier tiles, so
 * each group publishes how many end in its tile, and adds up what the others published.
 *
 * OpenCL promises no progress between work-groups, so a number may never arrive. After PATIENCE
 * looks, whoever needs it counts that tile's runs itself. Only these integers pass between running
 * groups, each in one word, so no fence is needed and timing cannot change a result. */
#define PUBLISHED 0x80000000U
#define LOOKS_AT_ONCE (CPU_SHAPE ? 1 : 2)

INLINE void publish_ends(global uint *ends_in_tile, uint tile, uint ends)
{
    atomic_xchg(&ends_in_tile[tile], PUBLISHED + ends);
}

/* The runs that end at every `step`-th item of a tile, which must not be the input's last. */
INLINE uint count_ends(global const KEY *keys, uint tile, uint first, uint step)
{
    keys += (ulong)tile * TILE + first;
    uint ends = 0;
#if !CPU_SHAPE
#pragma unroll 4
#endif
    for (uint i = 0; i < TILE; i += step)
        ends += keys[i] != keys[i + 1];
    return ends;
}

/* These two give this work-item's share of the runs that end from tile `first` up to `end`. This
 * one never waits. */
INLINE ulong peek_ends(global uint *ends_in_tile, uint first, uint end, bool *has_all)
{
    ulong ends = 0;
    uint in_every_word = PUBLISHED;
#pragma unroll 1
    for (uint tile = first + item_id(); tile < end; tile += LOOKS_AT_ONCE * GROUP_SIZE) {
#pragma unroll
        for (uint i = 0; i < LOOKS_AT_ONCE; i++) {
            const uint other = tile + i * GROUP_SIZE;
            const uint word = other >= end   ? PUBLISHED
                              : PATIENCE > 0 ? peek(&ends_in_tile[other])
                                             : 0;
            in_every_word &= word;
            ends += word & ~PUBLISHED;
        }
    }
    *has_all = in_every_word != 0;
    return ends;
}

INLINE ulong await_ends(global const KEY *keys, global uint *ends_in_tile, uint first, uint end)
{
    ulong ends = 0;
#pragma unroll 1
    for (uint tile = first + item_id(); tile < end; tile += GROUP_SIZE) {
        uint word = 0;
#pragma unroll 1
        for (uint look = 0; look < PATIENCE && word == 0; look++)
            word = peek(&ends_in_tile[tile]);
        if (word == 0) {
            word = count_ends(keys, tile, 0, 1);
            publish_ends(ends_in_tile, tile, word);
        }
        ends += word & ~PUBLISHED;
    }
    return ends;
}

/* Sums over the group, which start at zero. The first is in two parts, since atomics have 32 bits.
 */
typedef struct {
    uint low_ends, high_ends, items_waiting, ends_ahead;
} tallies;

INLINE void add_ends(local tallies *sums, ulong ends)
{
    if (ends > 0) {
        board_add(&sums->low_ends, ends & 0xffff);
        board_add(&sums->high_ends, ends >> 16);
    }
}

/* The runs that end from tile `first` up to `end`, for the whole group.
 *
 * The group has already taken `next_tile`. If others had to wait for that tile's count while this
 * group waits for theirs, they would all end up taking turns one by one. So a count that it still
 * owes is published before any waiting, and straight away if waiting is likely. */
INLINE ulong sum_ends(global const KEY *keys, global uint *ends_in_tile, uint first, uint end,
                      bool counts_at_once, bool *owes_count, uint next_tile, local tallies *sums)
{
    if (counts_at_once)
        board_add(&sums->ends_ahead, count_ends(keys, next_tile, item_id(), GROUP_SIZE));
    bool has_all;
    const ulong ends = peek_ends(ends_in_tile, first, end, &has_all);
    if (has_all)
        add_ends(sums, ends);
    else
        board_add(&sums->items_waiting, 1);
    group_barrier();
    if (counts_at_once && item_id() == 0)
        publish_ends(ends_in_tile, next_tile, sums->ends_ahead);
    *owes_count = *owes_count && !counts_at_once;

    if (sums->items_waiting > 0) {
        if (*owes_count)
            board_add(&sums->ends_ahead, count_ends(keys, next_tile, item_id(), GROUP_SIZE));
        group_barrier();
        if (*owes_count && item_id() == 0)
            publish_ends(ends_in_tile, next_tile, sums->ends_ahead);
        *owes_count = false;
        group_barrier(); /* where work-items run one by one, that must come before the waiting */
        if (!has_all)
            add_ends(sums, await_ends(keys, ends_in_tile, first, end));
        group_barrier();
    }
    return sums->low_ends + ((ulong)sums->high_ends << 16);
}

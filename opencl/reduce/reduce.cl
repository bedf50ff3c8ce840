/* Reduce by key, part 3 of 3. Where a span's runs go depends on all the spans before it, and OpenCL
 * promises no progress between work-groups, so no group waits for another. Instead:
 *
 *   list_runs   reduces each span to a short list in scratch memory;
 *   scan_spans  finds where each list goes, and what an unfinished run carries into it;
 *   place_runs  copies the lists there.
 *
 * A span of very short runs is cheaper to read twice than to copy, so it is only counted at first
 * and reduced straight into place at the end. The order of operations never depends on timing. */
typedef struct {
    ulong first_run; /* the number of runs that end in earlier spans */
    piece whole;     /* the span, with a start at its first item only if a run does start there */
    VALUE carry;     /* the part of its first run that lies in earlier spans */
    uint ends;
#if VALUE_BYTES == 8
    uint unused;
#endif
    uint continues_run, is_listed;
} summary;

INLINE cursor start_of_span(global const KEY *keys, global const VALUE *values, ulong n, uint span)
{
    const ulong first = (ulong)get_group_id(0) * span;
    const cursor at = {keys + first, values + first, n - first};
    return at;
}

/* Counts the runs that end in a span, and finds the tile where the last but one ends. */
INLINE uint count_ends(const cursor *at, uint length, local uint tally[2], uint *last_tile)
{
    if (item_id() == 0)
        tally[0] = tally[1] = 0;
    group_barrier();

    /* A loop of fixed length has all its loads in flight at once. */
    const uint whole = length > 0 ? (length - 1) / TILE * TILE : 0;
    uint ends = 0;
    uint last = 0;
    for (uint tile = 0; tile < whole; tile += TILE) {
        global const KEY *keys = at->keys + tile + item_id();
        uint found = 0;
#if !CPU_SHAPE
#pragma unroll
#endif
        for (uint i = 0; i < ITEMS; i++)
            found += keys[i * GROUP_SIZE] != keys[i * GROUP_SIZE + 1];
        ends += found;
        last = found > 0 ? tile : last;
    }
    for (uint i = whole + item_id(); i < length; i += GROUP_SIZE) {
        const bool is_end = i + 1 == at->remaining || at->keys[i] != at->keys[i + 1];
        ends += is_end;
        last = is_end && i + 1 < length ? whole : last;
    }
    board_add(&tally[0], ends);
    atomic_max(&tally[1], last);
    group_barrier();
    *last_tile = tally[1];
    return tally[0];
}

KERNEL void list_runs(global const KEY *keys, ulong keys_offset, global const VALUE *values,
                      ulong values_offset, ulong n, uint span, uint list_capacity,
                      global KEY *list_keys, global VALUE *list_values, global summary *summaries)
{
    local workspace shared;
    local uint tally[2];
    const ulong group = get_group_id(0);
    cursor at = start_of_span(keys + keys_offset, values + values_offset, n, span);
    const uint length = min(at.remaining, (ulong)span);
    const bool continues_run = group > 0 && at.keys[-1] == at.keys[0];
    list_keys += group * list_capacity;
    list_values += group * list_capacity;

    while (at.done < length && at.ends <= at.done / SHORTEST_LISTED_RUN)
        reduce_tile(&at, list_keys, list_values, &shared);

    const bool is_listed = at.done >= length;
    uint skip;
    const uint counted = count_ends(&at, is_listed ? 0 : length, tally, &skip);
    const uint ends = is_listed ? at.ends : counted;
    const uint starts = is_listed ? at.so_far.starts - continues_run : 1;

    /* An unlisted span still owes the next one the value of its last run. The list takes the runs
     * that end in the same tile, which nobody reads. */
    cursor last_run = {at.keys + skip, at.values + skip, at.remaining - skip};
    while (!is_listed && last_run.done < length - skip)
        reduce_tile(&last_run, list_keys, list_values, &shared);

    if (item_id() == 0) {
        const piece whole =
            make_piece(starts > 0, is_listed ? at.so_far.value : last_run.so_far.value);
        const summary found = {
            .whole = whole, .ends = ends, .continues_run = continues_run, .is_listed = is_listed};
        summaries[group] = found;
    }
}

/* One group. Each work-item takes a stretch of consecutive spans. */
KERNEL void scan_spans(global summary *summaries, uint spans)
{
    local piece pieces[2][GROUP_SIZE];
    local ulong runs[GROUP_SIZE];
    const uint item = item_id();
    const uint share = (spans + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint first = min(item * share, spans - 1);
    const uint end = min((item + 1) * share, spans);

    piece mine = summaries[first].whole;
    ulong my_runs = summaries[first].ends;
#pragma unroll 8
    for (uint i = first + 1; i < end; i++) {
        mine = join_pieces(mine, summaries[i].whole);
        my_runs += summaries[i].ends;
    }
    runs[item] = my_runs;
    piece nothing = make_piece(0, 0);
    piece before = scan_pieces(&nothing, mine, pieces);

    ulong first_run = 0;
    for (uint i = 0; i < item; i++)
        first_run += runs[i];
#pragma unroll 8
    for (uint i = item * share; i < end; i++) {
        summaries[i].first_run = first_run;
        summaries[i].carry = before.value;
        first_run += summaries[i].ends;
        before = join_pieces(before, summaries[i].whole);
    }
}

/* Several loads go out before the first store, which would otherwise have to wait for each. */
#define COPIES_AT_ONCE (CPU_SHAPE ? 1 : 8)

INLINE void copy_list(global const KEY *keys, global const VALUE *values, uint count,
                      global KEY *out_keys, global VALUE *out_values)
{
    for (uint first = item_id(); first < count; first += COPIES_AT_ONCE * GROUP_SIZE) {
        KEY my_keys[COPIES_AT_ONCE];
        VALUE my_values[COPIES_AT_ONCE];
#pragma unroll
        for (uint copy = 0; copy < COPIES_AT_ONCE; copy++) {
            my_keys[copy] = keys[min(first + copy * GROUP_SIZE, count - 1)];
            my_values[copy] = values[min(first + copy * GROUP_SIZE, count - 1)];
        }
#pragma unroll
        for (uint copy = 0; copy < COPIES_AT_ONCE; copy++) {
            if (first + copy * GROUP_SIZE < count) {
                out_keys[first + copy * GROUP_SIZE] = my_keys[copy];
                out_values[first + copy * GROUP_SIZE] = my_values[copy];
            }
        }
    }
}

/* A lone span needs neither of the other kernels, and has no summary. */
KERNEL void place_runs(global const KEY *keys, ulong keys_offset, global const VALUE *values,
                       ulong values_offset, ulong n, uint span, uint list_capacity,
                       global const KEY *list_keys, global const VALUE *list_values,
                       global const summary *summaries, global KEY *out_keys, ulong out_keys_offset,
                       global VALUE *out_values, ulong out_values_offset, global ulong *count,
                       ulong count_offset)
{
    local workspace shared;
    const ulong group = get_group_id(0);
    summary mine = {0};
    if (get_num_groups(0) > 1)
        mine = summaries[group];
    out_keys += out_keys_offset + mine.first_run;
    out_values += out_values_offset + mine.first_run;

    const uint listed = mine.is_listed ? mine.ends : 0;
    copy_list(list_keys + group * list_capacity, list_values + group * list_capacity, listed,
              out_keys, out_values);
    cursor at = start_of_span(keys + keys_offset, values + values_offset, n, span);
    const uint unlisted = mine.is_listed ? 0 : min(at.remaining, (ulong)span);
    while (at.done < unlisted)
        reduce_tile(&at, out_keys, out_values, &shared);

    /* Work-item 0 wrote the first value itself, so no barrier is needed. */
    const uint ends = listed + at.ends;
    if (item_id() == 0 && mine.continues_run && ends > 0)
        out_values[0] = combine(mine.carry, out_values[0]);
    if (item_id() == 0 && group == get_num_groups(0) - 1)
        count[count_offset] = mine.first_run + ends;
}

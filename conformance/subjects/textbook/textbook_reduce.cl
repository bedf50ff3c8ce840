/* Flag the first item of each run, scan the flags to number the runs, and then combine each run. */

/* Returns the sum of the values of the work-items before this one. */
uint scan(local uint *cells, uint mine)
{
    const uint id = get_local_id(0);
    const uint size = get_local_size(0);
    cells[id] = mine;
#ifdef BLELLOCH
    for (uint gap = 1; gap < size; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint right = 2 * gap * (id + 1) - 1;
        if (right < size)
            cells[right] += cells[right - gap];
    }
    if (id == 0)
        cells[size - 1] = 0;
    for (uint gap = size / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint right = 2 * gap * (id + 1) - 1;
        if (right < size) {
            const uint left_sum = cells[right - gap];
            cells[right - gap] = cells[right];
            cells[right] += left_sum;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return cells[id];
#else /* Hillis and Steele's */
    for (uint gap = 1; gap < size; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint earlier = id >= gap ? cells[id - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        cells[id] += earlier;
    }
    return cells[id] - mine;
#endif
}

bool starts_run(global const uint *keys, uint i, uint n)
{
    return i < n && (i == 0 || keys[i] != keys[i - 1]);
}

kernel void scan_flags(global const uint *keys, ulong keys_offset, uint n, global uint *run_of,
                       global uint *group_totals)
{
    local uint cells[GROUP_SIZE];
    const uint flag = starts_run(keys + keys_offset, get_global_id(0), n);
    const uint so_far = scan(cells, flag) + flag;
    run_of[get_global_id(0)] = so_far - 1;
    if (get_local_id(0) == get_local_size(0) - 1)
        group_totals[get_group_id(0)] = so_far;
}

/* One group works through the totals, a block at a time. */
kernel void scan_totals(global uint *group_totals, uint groups, global uint *runs,
                        global ulong *count, ulong count_offset)
{
    local uint cells[GROUP_SIZE];
    local uint block_total;
    uint carry = 0;
    for (uint block = 0; block < groups; block += get_local_size(0)) {
        const uint i = block + get_local_id(0);
        const uint mine = i < groups ? group_totals[i] : 0;
        const uint before = scan(cells, mine);
        if (i < groups)
            group_totals[i] = carry + before;
        if (get_local_id(0) == get_local_size(0) - 1)
            block_total = before + mine;
        barrier(CLK_LOCAL_MEM_FENCE);
        carry += block_total;
    }
    if (get_local_id(0) == 0)
        count[count_offset] = *runs = carry;
}

#define ARRAYS                                                                                   \
    global const uint *keys, ulong keys_offset, global const VALUE *values, ulong values_offset, \
        global uint *out_keys, ulong out_keys_offset, global VALUE *out_values,                  \
        ulong out_values_offset, uint n

kernel void start_runs(ARRAYS, global uint *run_of, global const uint *group_totals,
                       global uint *starts)
{
    const uint i = get_global_id(0);
    const uint run = run_of[i] += group_totals[get_group_id(0)];
    if (starts_run(keys + keys_offset, i, n)) {
        out_keys[out_keys_offset + run] = keys[keys_offset + i];
        out_values[out_values_offset + run] = values[values_offset + i];
        starts[run] = i;
    }
    if (i + 1 == n)
        starts[run + 1] = n;
}

#ifdef ATOMIC
kernel void combine_runs(ARRAYS, global const uint *run_of)
{
    const uint i = get_global_id(0);
    if (i < n && !starts_run(keys + keys_offset, i, n))
        COMBINE_ATOMICALLY(&out_values[out_values_offset + run_of[i]], values[values_offset + i]);
}
#else
/* A group takes a run. Repeating its first value does min and max no harm. */
kernel void combine_runs(ARRAYS, global const uint *starts)
{
    local VALUE cells[GROUP_SIZE];
    const uint run = get_group_id(0);
    values += values_offset;
    VALUE mine = IS_SUM ? 0 : values[starts[run]];
    for (uint i = starts[run] + get_local_id(0); i < starts[run + 1]; i += get_local_size(0))
        mine = COMBINE(mine, values[i]);
    fold(cells, mine);
    if (get_local_id(0) == 0)
        out_values[out_values_offset + run] = cells[0];
}
#endif

kernel void reduce_serially(ARRAYS, global ulong *count, ulong count_offset)
{
    uint runs = 0;
    for (uint i = 0; i < n; i++) {
        const bool is_new = starts_run(keys + keys_offset, i, n);
        runs += is_new;
        global VALUE *out = &out_values[out_values_offset + runs - 1];
        *out = is_new ? values[values_offset + i] : COMBINE(*out, values[values_offset + i]);
        out_keys[out_keys_offset + runs - 1] = keys[keys_offset + i];
    }
    count[count_offset] = runs;
}

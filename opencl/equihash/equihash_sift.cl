/* Equihash, part 4 of 4: after each round, the pairs whose XOR is all zero are traced back to their
 * leaves. One is dropped only when a row is found twice in its tree. */
#define EMPTY UINT_MAX

/* Adds to a hash set that is never full. Returns false if the position was there already. */
INLINE bool add_to_set(BOARD uint *set, uint capacity, uint position)
{
    for (uint i = mul_hi(position * 0x9e3779b1, capacity);; i = (i + 1) & (capacity - 1)) {
        const uint found = atomic_cmpxchg(&set[i], EMPTY, position);
        if (found == EMPTY) /* llvmpipe 22 loses `found` if it is used after the loop */
            return true;
        if (found == position)
            return false;
    }
}

INLINE void store_zero_row(const tables *all, uint table, ORIGIN origin)
{
    const uint zeros[PART_WORDS] = {0};
    const uint position = claim_position(all, table, 0);
    for (uint part = 0; part < parts_in_row(table); part++)
        store_part(all, table, position, part, zeros, origin);
}

KERNEL void sift_suspects(TABLE_PARAMETERS, uint table)
{
    local ORIGIN tree[2 << K]; /* a heap: node i has the children 2i and 2i + 1 */
    local uint solution_number;
    DECLARE_BOARD(board, 1 + (2 << K), boards);
    BOARD uint *has_repeat = board, *set = board + 1;
    const tables all = MY_TABLES;
    const uint item = item_id();
    const uint count = min(all.report[SUSPECT_COUNTS + table], all.suspect_capacity);

    for (uint suspect = get_group_id(0); suspect < count; suspect += get_num_groups(0)) {
        if (item == 0) {
            tree[1] = all.suspects[suspect];
            *has_repeat = false;
        }
        bool is_honest = true;
        for (uint depth = 1; depth <= table + 1 && is_honest; depth++) {
            const uint width = 1 << depth;
            for (uint i = item; i < 2 * width; i += GROUP_SIZE)
                set[i] = EMPTY;
            board_barrier();
            for (uint node = width + item; node < 2 * width; node += GROUP_SIZE) {
                const uint position = position_of_child(&all, tree[node / 2], node % 2);
                tree[node] = *origin_at(&all, table + 1 - depth, position);
                if (!add_to_set(set, 2 * width, position))
                    atomic_or(has_repeat, true);
            }
            board_barrier();
            is_honest = !*has_repeat;
        }

        if (is_honest && item == 0) {
            if (table == K - 1)
                solution_number = atomic_inc(&all.report[SOLUTION_COUNT]);
            else
                store_zero_row(&all, table + 1, tree[1]);
        }
        board_barrier();
        if (is_honest && table == K - 1 && solution_number < all.solution_capacity)
            for (uint i = item; i < 1 << K; i += GROUP_SIZE)
                all.report[REPORT_WORDS + (solution_number << K) + i] = tree[(1 << K) + i];
        board_barrier();
    }
}

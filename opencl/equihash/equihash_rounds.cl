/* Equihash, part 3 of 4: a round joins every two rows of table t that agree in digit t, and writes
 * table t + 1. One work-group takes one bucket, in local memory. */
#define NO_SLOT 0xffff

typedef struct {
    uint number;
    uint room, pair_room;
    local uint *hashes;     /* the bits after the digit: word w of slot s is at [w * room + s] */
    local ushort *previous; /* for each row, the one before it with the same digit */
    local ushort2 *pairs;
    local uint *places; /* where each pair goes in the next table */

    BOARD uint *latest; /* for each value of the digit's other bits, the last row to have it */
    BOARD uint *pair_count;
    BOARD uint *counts; /* of the pairs for each bucket, two in a word; replaces `latest` */
} bucket;

INLINE uint words_after_digit(uint table)
{
    return (bits_after_digit(table) + 31) / 32;
}

/* One word of the XOR of a pair's hashes, which go on with zeros. */
INLINE uint xor_word(uint table, const bucket *mine, ushort2 pair, uint i)
{
    local const uint *words = mine->hashes + i * mine->room;
    return i < words_after_digit(table) ? words[pair.x] ^ words[pair.y] : 0;
}

INLINE bool xor_is_zero(uint table, const bucket *mine, ushort2 pair)
{
#pragma unroll
    for (uint i = 0; i < words_after_digit(table); i++)
        if (xor_word(table, mine, pair, i) != 0)
            return false;
    return true;
}

/* An all-zero XOR nearly always means that leaves repeat, but it is also what a solution has.
 * sift_suspects finds out which. */
INLINE void add_suspect(const tables *all, uint table, const bucket *mine, ushort2 pair)
{
    const uint place = atomic_inc(&all->report[SUSPECT_COUNTS + table]);
    if (place < all->suspect_capacity)
        all->suspects[place] = pair_origin(mine->number, pair.x, pair.y);
}

INLINE void load_bucket(const tables *all, uint table, const bucket *mine, uint rows)
{
    for (uint i = item_id(); i < 1 << MATCH_BITS; i += GROUP_SIZE)
        mine->latest[i] = NO_SLOT;
    if (item_id() == 0)
        *mine->pair_count = 0;
    board_barrier();

    for (uint slot = item_id(); slot < rows; slot += GROUP_SIZE) {
        uint words[8] = {0};
        load_row(all, table, mine->number * all->slots + slot, words);
#pragma unroll
        for (uint i = 0; i < words_after_digit(table); i++)
            mine->hashes[i * mine->room + slot] = words[i];
        const uint low = bits_after_digit(table);
        const uint match = bit_field(words[low / 32], words[low / 32 + 1], low % 32, MATCH_BITS);
        mine->previous[slot] = board_swap(&mine->latest[match], slot);
    }
    board_barrier();
}

/* Some rows have many partners and others none. Listing the pairs first shares the work evenly. */
INLINE void find_pairs(const tables *all, uint table, const bucket *mine, uint rows)
{
    for (uint slot = item_id(); slot < rows; slot += GROUP_SIZE) {
        for (uint other = mine->previous[slot]; other != NO_SLOT; other = mine->previous[other]) {
            const ushort2 pair = (ushort2)((ushort)slot, (ushort)other);
            if (table == K - 1) { /* the last round only wants XORs that are all zero */
                if (xor_is_zero(table, mine, pair))
                    add_suspect(all, table, mine, pair);
            } else {
                const uint place = board_add(mine->pair_count, 1);
                if (place < mine->pair_room)
                    mine->pairs[place] = pair;
            }
        }
    }
}

/* All slots are claimed before any row is stored, so that no claim waits for a store. */
INLINE void place_pairs(const tables *all, uint table, const bucket *mine, uint pair_count)
{
    for (uint i = item_id(); i < pair_count; i += GROUP_SIZE) {
        const ushort2 pair = mine->pairs[i];
        const uint low = bits_after_digit(table) - BUCKET_BITS;
        const uint target =
            bit_field(xor_word(table, mine, pair, low / 32),
                      xor_word(table, mine, pair, low / 32 + 1), low % 32, BUCKET_BITS);
        const bool is_suspect = target == 0 && xor_is_zero(table, mine, pair);
        if (is_suspect)
            add_suspect(all, table, mine, pair);
        mine->places[i] =
            is_suspect ? NO_POSITION : choose_place(all, table + 1, mine->counts, target);
    }
    claim_places(all, table + 1, mine->counts);
}

INLINE void store_pairs(const tables *all, uint table, const bucket *mine, uint pair_count)
{
    const uint parts = parts_in_row(table + 1);
    for (uint i = item_id(); i < pair_count * parts; i += GROUP_SIZE) {
        const ushort2 pair = mine->pairs[i / parts];
        const uint part = i % parts;
        uint hash[PART_WORDS];
#pragma unroll
        for (uint w = 0; w < PART_WORDS; w++)
            hash[w] = xor_word(table, mine, pair, part * PART_WORDS + w);
        store_part(all, table + 1,
                   position_of_place(all, table + 1, mine->counts, mine->places[i / parts]), part,
                   hash, pair_origin(mine->number, pair.x, pair.y));
    }
}

INLINE uint at_most(const tables *all, uint table, uint count, uint room)
{
    if (count > room && item_id() == 0)
        report_overflow(all, table);
    return min(count, room);
}

INLINE void match_bucket(const tables *all, uint table, const bucket *mine)
{
    const uint counter = *counter_of(all, table, mine->number);
    const uint rows = at_most(all, table, count_in(counter, mine->number), mine->room);
    load_bucket(all, table, mine, rows);
    find_pairs(all, table, mine, rows);
    if (table < K - 1) {
        clear_counts(mine->counts);
        const uint pair_count = at_most(all, table + 1, *mine->pair_count, mine->pair_room);
        place_pairs(all, table, mine, pair_count);
        store_pairs(all, table, mine, pair_count);
    }
}

#define ROUND_BOARD_WORDS \
    (1 + (CLAIMS_IN_BULK && BUCKET_BITS > MATCH_BITS ? BUCKETS / 2 : 1 << MATCH_BITS))

/* Each round has a kernel of its own, in which the rows' sizes are constants. */
#define ROUND(table)                                                                              \
    KERNEL void match_table_##table(TABLE_PARAMETERS, local uint *hashes, local ushort *previous, \
                                    local ushort2 *pairs, local uint *places, uint room,          \
                                    uint pair_room)                                               \
    {                                                                                             \
        DECLARE_BOARD(board, ROUND_BOARD_WORDS, boards);                                          \
        const tables all = MY_TABLES;                                                             \
        const bucket mine = {get_group_id(0), room,   pair_room, hashes, previous,                \
                             pairs,           places, board + 1, board,  board + 1};              \
        match_bucket(&all, table, &mine);                                                         \
    }

ROUND(0)
ROUND(1)
ROUND(2)
ROUND(3)
ROUND(4)
#if K > 5
ROUND(5)
ROUND(6)
#endif
#if K > 7
ROUND(7)
ROUND(8)
#endif

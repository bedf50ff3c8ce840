/* Equihash, part 3 of 4: a round joins every two rows of table t that agree in digit t, and writes
 * table t + 1. One work-group takes one bucket, in local memory. */
#define NO_SLOT 0xffff

typedef struct {
    uint number;
    local uint *hashes;     /* word w of slot s is at [w * slots + s] */
    local uint *latest;     /* for each value of the digit's other bits, the last row to have it */
    local ushort *previous; /* for each row, the one before it with the same digit */
    local ushort2 *pairs;
    local uint *positions; /* where each pair goes in the next table */
    uint pair_capacity;
    local uint *pair_count;
} bucket;

/* One word of the XOR of a pair's hashes, which go on with zeros. */
INLINE uint xor_word(const tables *all, uint table, const bucket *mine, ushort2 pair, uint i)
{
    local const uint *words = mine->hashes + min(i, hash_words[table] - 1) * all->slots;
    return i < hash_words[table] ? words[pair.x] ^ words[pair.y] : 0;
}

INLINE bool xor_is_zero(const tables *all, uint table, const bucket *mine, ushort2 pair)
{
#pragma unroll
    for (uint i = 0; i < hash_words[table]; i++)
        if (xor_word(all, table, mine, pair, i) != 0)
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
    group_barrier();

    for (uint slot = item_id(); slot < rows; slot += GROUP_SIZE) {
        uint words[8];
        load_row(all, table, mine->number * all->slots + slot, words);
#pragma unroll
        for (uint i = 0; i < hash_words[table]; i++)
            mine->hashes[i * all->slots + slot] = words[i];
        mine->previous[slot] = local_swap(&mine->latest[words[0] >> 1 >> (31 - MATCH_BITS)], slot);
    }
    group_barrier();
}

/* Some rows have many partners and others none. Listing the pairs first shares the work evenly. */
INLINE void find_pairs(const tables *all, uint table, const bucket *mine, uint rows)
{
    for (uint slot = item_id(); slot < rows; slot += GROUP_SIZE) {
        for (uint other = mine->previous[slot]; other != NO_SLOT; other = mine->previous[other]) {
            const ushort2 pair = (ushort2)((ushort)slot, (ushort)other);
            if (table == K - 1) { /* the last round only wants XORs that are all zero */
                if (xor_is_zero(all, table, mine, pair))
                    add_suspect(all, table, mine, pair);
            } else {
                const uint place = local_add(mine->pair_count, 1);
                if (place < mine->pair_capacity)
                    mine->pairs[place] = pair;
                else
                    atomic_or(&all->report[BUCKET_OVERFLOW], 1);
            }
        }
    }
    group_barrier();
}

/* All slots are claimed before any row is stored, so that no claim waits for a store. */
INLINE void claim_positions(const tables *all, uint table, const bucket *mine, uint pair_count)
{
    for (uint i = item_id(); i < pair_count; i += GROUP_SIZE) {
        const ushort2 pair = mine->pairs[i];
        /* The XOR starts with MATCH_BITS zeros, and then the next bucket's number. */
        const uint next_bucket = xor_word(all, table, mine, pair, 0) >> (32 - DIGIT_BITS);
        const bool is_suspect = xor_is_zero(all, table, mine, pair);
        if (is_suspect)
            add_suspect(all, table, mine, pair);
        mine->positions[i] = is_suspect ? NO_POSITION : claim_position(all, table + 1, next_bucket);
    }
    group_barrier();
}

/* Scattered stores are what a round's time goes into. When neighbouring work-items store the parts
 * of one row, a GPU merges them into one. */
INLINE void store_pairs(const tables *all, uint table, const bucket *mine, uint pair_count)
{
    const uint parts = parts_in_row(table + 1);
    for (uint i = item_id(); i < pair_count * parts; i += GROUP_SIZE) {
        const ushort2 pair = mine->pairs[i / parts];
        const uint part = i % parts;
        uint sum[PART_WORDS + 1], hash[PART_WORDS];
#pragma unroll
        for (uint w = 0; w <= PART_WORDS; w++)
            sum[w] = xor_word(all, table, mine, pair, part * PART_WORDS + w);
#pragma unroll
        for (uint w = 0; w < PART_WORDS; w++)
            hash[w] = bits_at(sum, DIGIT_BITS + 32 * w);
        store_part(all, table + 1, mine->positions[i / parts], part, hash,
                   pair_origin(mine->number, pair.x, pair.y));
    }
}

INLINE void match_bucket(const tables *all, uint table, const bucket *mine)
{
    const uint rows = min(*counter_of(all, table, mine->number), all->slots);
    load_bucket(all, table, mine, rows);
    find_pairs(all, table, mine, rows);
    if (table < K - 1) {
        const uint pair_count = min(*mine->pair_count, mine->pair_capacity);
        claim_positions(all, table, mine, pair_count);
        store_pairs(all, table, mine, pair_count);
    }
}

/* Each round has a kernel of its own, in which the rows' sizes are constants. */
#define ROUND(table)                                                                              \
    KERNEL void match_table_##table(TABLE_PARAMETERS, local uint *hashes, local ushort *previous, \
                                    local ushort2 *pairs, local uint *positions,                  \
                                    uint pair_capacity)                                           \
    {                                                                                             \
        local uint latest[1 << MATCH_BITS];                                                       \
        local uint pair_count;                                                                    \
        const tables all = MY_TABLES;                                                             \
        const bucket mine = {get_group_id(0), hashes,    latest,        previous,                 \
                             pairs,           positions, pair_capacity, &pair_count};             \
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

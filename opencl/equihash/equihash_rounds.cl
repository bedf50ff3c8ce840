/* Equihash, part 3 of 4: a round joins every two rows of table t that agree in digit t, and writes
 * table t + 1. One work-group takes one bucket, in local memory. */
#define NO_SLOT 0xffff

typedef struct {
    uint number;
    local uint *hashes;     /* word w of slot s is at [w * slots + s] */
    local uint *latest;     /* for each value of the digit's other bits, the last row to have it */
    local ushort *previous; /* for each row, the one before it with the same digit */
    local ushort2 *pairs;
    uint pair_capacity;
    local uint *pair_count;
} bucket;

/* Returns whether the XOR is all zero. One more word of zeros follows it. */
INLINE bool xor_rows(const tables *all, uint table, const bucket *mine, ushort2 pair,
                     uint sum[MAX_HASH_WORDS + 2])
{
    uint any_bits = 0;
#pragma unroll
    for (uint i = 0; i < MAX_HASH_WORDS + 2; i++) {
        local const uint *words = mine->hashes + i * all->slots;
        sum[i] = i < hash_words[table] ? words[pair.x] ^ words[pair.y] : 0;
        any_bits |= sum[i];
    }
    return any_bits == 0;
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
                uint sum[MAX_HASH_WORDS + 2];
                if (xor_rows(all, table, mine, pair, sum))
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

/* A work-item claims this many slots before it stores a row, so that the claims overlap. */
#ifndef PAIRS_AT_ONCE
#define PAIRS_AT_ONCE (CPU_SHAPE ? 256 : 1)
#endif

INLINE void join_pairs(const tables *all, uint table, const bucket *mine)
{
    const uint count = min(*mine->pair_count, mine->pair_capacity);
    for (uint first = item_id(); first < count; first += GROUP_SIZE * PAIRS_AT_ONCE) {
        uint positions[PAIRS_AT_ONCE];
        uint sum[MAX_HASH_WORDS + 2];
        for (uint i = 0; i < PAIRS_AT_ONCE && first + i * GROUP_SIZE < count; i++) {
            const ushort2 pair = mine->pairs[first + i * GROUP_SIZE];
            positions[i] = NO_POSITION;
            if (xor_rows(all, table, mine, pair, sum))
                add_suspect(all, table, mine, pair);
            else /* the XOR starts with MATCH_BITS zeros, and then the next bucket's number */
                positions[i] = claim_position(all, table + 1, sum[0] >> (32 - DIGIT_BITS));
        }
        for (uint i = 0; i < PAIRS_AT_ONCE && first + i * GROUP_SIZE < count; i++) {
            const ushort2 pair = mine->pairs[first + i * GROUP_SIZE];
            xor_rows(all, table, mine, pair, sum);
            uint hash[MAX_HASH_WORDS];
#pragma unroll
            for (uint w = 0; w < MAX_HASH_WORDS; w++)
                hash[w] = bits_at(sum, DIGIT_BITS + 32 * w);
            store_row(all, table + 1, positions[i], hash,
                      pair_origin(mine->number, pair.x, pair.y));
        }
    }
}

INLINE void match_bucket(const tables *all, uint table, const bucket *mine)
{
    const uint rows = min(*counter_of(all, table, mine->number), all->slots);
    load_bucket(all, table, mine, rows);
    find_pairs(all, table, mine, rows);
    if (table < K - 1)
        join_pairs(all, table, mine);
}

/* Each round has a kernel of its own, in which the rows' sizes are constants. */
#define ROUND(table)                                                                              \
    KERNEL void match_table_##table(TABLE_PARAMETERS, local uint *hashes, local ushort *previous, \
                                    local ushort2 *pairs, uint pair_capacity)                     \
    {                                                                                             \
        local uint latest[1 << MATCH_BITS];                                                       \
        local uint pair_count;                                                                    \
        const tables all = MY_TABLES;                                                             \
        const bucket mine = {get_group_id(0), hashes,        latest,     previous,                \
                             pairs,           pair_capacity, &pair_count};                        \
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

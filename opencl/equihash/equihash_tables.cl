/* Equihash, part 1 of 4: how the tables are stored.
 *
 * Table t has a row for each tree of 2^t leaves whose XOR starts with t zero digits. The first
 * BUCKET_BITS of digit t choose the row's bucket, and the row holds the bits after those, most
 * significant first. Only two tables' rows exist at a time, but each row's origin is kept: its
 * leaf, or the bucket and the two slots of the rows that it joins.
 *
 * Dimension 1 of every launch is the nonce, and each nonce has its own part of every buffer. */
#ifndef N
#define N 96
#define K 5
#define BUCKET_BITS 8
#define SLOT_BITS 12
#define ORIGIN uint
#define HASH_WORDS 3, 3, 2, 2, 1
#define ROW_WORDS 4, 4, 4, 4, 2
#define WIDEST_ROW 4
#define COUNTER_STRIDE 8
#define HASH_LANES 1
#endif

#define DIGIT_BITS (N / (K + 1))
#define MATCH_BITS (DIGIT_BITS - BUCKET_BITS)
#define BUCKETS (1u << BUCKET_BITS)
#define ORIGIN_WORDS (sizeof(ORIGIN) / 4)

/* Per table. A row is its hash, its origin, and padding up to a power of two words. */
constant uint hash_words[K] = {HASH_WORDS};
constant uint row_words[K] = {ROW_WORDS};

/* A row is stored in parts of one aligned vector each. A GPU's widest has 16 bytes. */
#define PART_WORDS (CPU_SHAPE ? 8 : 4)

INLINE uint parts_in_row(uint table)
{
    return (row_words[table] + PART_WORDS - 1) / PART_WORDS;
}

/* What the host reads back for each nonce, followed by the solutions. */
enum { BUCKET_OVERFLOW, SOLUTION_COUNT, SUSPECT_COUNTS, REPORT_WORDS = 16 };

typedef struct {
    global uint *rows[2]; /* even and odd tables */
    global ORIGIN *origins;
    global uint *counters;
    global ORIGIN *suspects;
    global uint *report;
    uint slots; /* per bucket */
    uint suspect_capacity, solution_capacity;
} tables;

#define TABLE_PARAMETERS                                                                          \
    global uint *even_rows, global uint *odd_rows, global ORIGIN *origins, global uint *counters, \
        global ORIGIN *suspects, global uint *reports, uint slots, uint suspect_capacity,         \
        uint solution_capacity
#define MY_TABLES                                                                                 \
    my_tables(even_rows, odd_rows, origins, counters, suspects, reports, slots, suspect_capacity, \
              solution_capacity)

INLINE tables my_tables(TABLE_PARAMETERS)
{
    const size_t nonce = get_group_id(1);
    const size_t rows = nonce * BUCKETS * slots;
    const tables mine = {{even_rows + rows * WIDEST_ROW, odd_rows + rows * WIDEST_ROW},
                         origins + rows * K,
                         counters + nonce * K * BUCKETS * COUNTER_STRIDE,
                         suspects + nonce * suspect_capacity,
                         reports + nonce * (REPORT_WORDS + (solution_capacity << K)),
                         slots,
                         suspect_capacity,
                         solution_capacity};
    return mine;
}

INLINE global uint *counter_of(const tables *all, uint table, uint bucket)
{
    return all->counters + (table * BUCKETS + bucket) * COUNTER_STRIDE;
}

KERNEL void clear_counters(TABLE_PARAMETERS)
{
    const tables all = MY_TABLES;
    for (uint i = get_global_id(0); i < K * BUCKETS; i += get_global_size(0))
        *counter_of(&all, i / BUCKETS, i % BUCKETS) = 0;
    for (uint i = get_global_id(0); i < REPORT_WORDS; i += get_global_size(0))
        all.report[i] = 0;
}

/* A row's position is bucket * slots + slot. */
INLINE global uint *row_at(const tables *all, uint table, uint position)
{
    return (table % 2 ? all->rows[1] : all->rows[0]) + (size_t)position * row_words[table];
}

INLINE global ORIGIN *origin_at(const tables *all, uint table, uint position)
{
    return all->origins + (size_t)table * BUCKETS * all->slots + position;
}

INLINE ORIGIN pair_origin(uint bucket, uint slot_a, uint slot_b)
{
    return ((ORIGIN)bucket << SLOT_BITS | slot_a) << SLOT_BITS | slot_b;
}

INLINE uint position_of_child(const tables *all, ORIGIN origin, uint side)
{
    const uint slot = (origin >> side * SLOT_BITS) % (1 << SLOT_BITS);
    return (uint)(origin >> 2 * SLOT_BITS) * all->slots + slot;
}

/* The 32 bits that start `bit` bits into a string of big-endian words. */
INLINE uint bits_at(const uint *words, uint bit)
{
    const uint shift = bit % 32;
    return shift == 0 ? words[bit / 32]
                      : words[bit / 32] << shift | words[bit / 32 + 1] >> (32 - shift);
}

/* Claims a slot. A full bucket is reported, and the host solves that nonce again with more room. */
#define NO_POSITION UINT_MAX
INLINE uint claim_position(const tables *all, uint table, uint bucket)
{
    const uint slot = atomic_inc(counter_of(all, table, bucket));
    if (slot < all->slots)
        return bucket * all->slots + slot;
    atomic_or(&all->report[BUCKET_OVERFLOW], 1);
    return NO_POSITION;
}

/* `hash` is the words of the hash that fall in this part, and after them anything. */
INLINE void store_part(const tables *all, uint table, uint position, uint part, const uint *hash,
                       ORIGIN origin)
{
    if (position == NO_POSITION)
        return;
    uint words[8];
#pragma unroll
    for (uint i = 0; i < PART_WORDS; i++) {
        const int past_hash = (int)(part * PART_WORDS + i) - (int)hash_words[table];
        words[i] = past_hash < 0    ? hash[i]
                   : past_hash == 0 ? (uint)origin
                                    : (uint)((ulong)origin >> 32);
    }

    global uint *place = row_at(all, table, position) + part * PART_WORDS;
    if (row_words[table] == 2)
        *(global uint2 *)place = vload2(0, words);
    else if (PART_WORDS == 4 || row_words[table] == 4)
        *(global uint4 *)place = vload4(0, words);
    else
        *(global uint8 *)place = vload8(0, words);
}

INLINE void store_row(const tables *all, uint table, uint position, const uint hash[8],
                      ORIGIN origin)
{
#pragma unroll
    for (uint part = 0; part < 8 / PART_WORDS; part++)
        if (part < parts_in_row(table))
            store_part(all, table, position, part, hash + part * PART_WORDS, origin);
}

/* Also moves the origin to where it outlives the row. */
INLINE void load_row(const tables *all, uint table, uint position, uint words[8])
{
    global const uint *row = row_at(all, table, position);
    if (row_words[table] == 8)
        vstore8(*(global const uint8 *)row, 0, words);
    else if (row_words[table] == 4)
        vstore4(*(global const uint4 *)row, 0, words);
    else
        vstore2(*(global const uint2 *)row, 0, words);

    const uint *origin = words + hash_words[table];
    *origin_at(all, table, position) =
        ORIGIN_WORDS == 1 ? origin[0] : upsample(origin[1], origin[0]);
}

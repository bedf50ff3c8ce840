/* Equihash, part 1 of 4: how the tables are stored.
 *
 * Table t has a row for each tree of 2^t leaves whose XOR starts with t zero digits. The first
 * BUCKET_BITS of digit t choose the row's bucket, and the row holds the bits after those. They are
 * a number in 32-bit words, least significant first, so a round only drops words at the top. Only
 * two tables' rows exist at a time, but each row's origin is kept: its leaf, or the bucket and the
 * two slots of the rows that it joins.
 *
 * Each nonce of a batch has its own part of every buffer. As a rule it is dimension 1 of a launch.
 */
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
#define PIECES 1
#define CLAIMS_IN_BULK 1
#endif

#define DIGIT_BITS (N / (K + 1))
#define MATCH_BITS (DIGIT_BITS - BUCKET_BITS)
#define BUCKETS (1u << BUCKET_BITS)
#define COUNTER_WORDS (CLAIMS_IN_BULK ? BUCKETS / 2 : BUCKETS * COUNTER_STRIDE)
#define ORIGIN_WORDS (sizeof(ORIGIN) / 4)

/* Per table. A row is its hash, its origin, and padding up to a power of two words. */
constant uint hash_words[K] = {HASH_WORDS};
constant uint row_words[K] = {ROW_WORDS};

INLINE uint bits_after_digit(uint table)
{
    return N - (table + 1) * DIGIT_BITS;
}

/* `count` bits, from bit `low` of the word `here` on into the word `above`. */
INLINE uint bit_field(uint here, uint above, uint low, uint count)
{
    const uint bits = low + count <= 32 ? here >> low : here >> low | above << (32 - low);
    return bits & ((1u << count) - 1);
}

/* A row is stored in parts of one aligned vector each. A GPU's widest has 16 bytes. */
#define PART_WORDS (CPU_SHAPE ? 8 : 4)

INLINE uint parts_in_row(uint table)
{
    return (row_words[table] + PART_WORDS - 1) / PART_WORDS;
}

/* What the host reads back for each nonce, followed by the solutions. */
enum { OVERFLOWED_TABLES, SOLUTION_COUNT, SUSPECT_COUNTS, REPORT_WORDS = 16 };

/* A table that is too large for one buffer lies in PIECES of these four. */
typedef struct {
    global uint *a, *b, *c, *d;
} pieces;

typedef struct {
    pieces even_rows, odd_rows, origins;
    size_t earlier_rows; /* of other nonces, in each piece */
    global uint *counters;
    global ORIGIN *suspects;
    global uint *report;
    uint slots; /* per bucket */
    uint suspect_capacity, solution_capacity;
} tables;

#define FOUR(name) \
    global uint *name##_a, global uint *name##_b, global uint *name##_c, global uint *name##_d
#define TABLE_PARAMETERS                                                                  \
    FOUR(even), FOUR(odd), FOUR(origins), global uint *counters, global uint *boards,     \
        global ORIGIN *suspects, global uint *reports, uint slots, uint suspect_capacity, \
        uint solution_capacity

#define TABLES_OF(nonce)                                                                         \
    tables_of(nonce, (pieces){even_a, even_b, even_c, even_d},                                   \
              (pieces){odd_a, odd_b, odd_c, odd_d},                                              \
              (pieces){origins_a, origins_b, origins_c, origins_d}, counters, suspects, reports, \
              slots, suspect_capacity, solution_capacity)
#define MY_TABLES TABLES_OF(get_group_id(1))

INLINE tables tables_of(size_t nonce, pieces even_rows, pieces odd_rows, pieces origins,
                        global uint *counters, global ORIGIN *suspects, global uint *reports,
                        uint slots, uint suspect_capacity, uint solution_capacity)
{
    const tables mine = {even_rows,
                         odd_rows,
                         origins,
                         nonce * (BUCKETS / PIECES) * slots,
                         counters + nonce * K * COUNTER_WORDS,
                         suspects + nonce * suspect_capacity,
                         reports + nonce * (REPORT_WORDS + (solution_capacity << K)),
                         slots,
                         suspect_capacity,
                         solution_capacity};
    return mine;
}

INLINE uint rows_in_piece(const tables *all)
{
    return BUCKETS / PIECES * all->slots;
}

/* A row's position is bucket * slots + slot. This makes it one within the piece that it returns. */
INLINE global uint *find_piece(const tables *all, const pieces *from, uint *position)
{
    const uint piece = PIECES == 1 ? 0 : *position / rows_in_piece(all);
    *position -= piece * rows_in_piece(all);
    return piece == 0 ? from->a : piece == 1 ? from->b : piece == 2 ? from->c : from->d;
}

INLINE global uint *row_at(const tables *all, uint table, uint position)
{
    global uint *piece = table % 2 ? find_piece(all, &all->odd_rows, &position)
                                   : find_piece(all, &all->even_rows, &position);
    return piece + all->earlier_rows * WIDEST_ROW + (size_t)position * row_words[table];
}

INLINE global ORIGIN *origin_at(const tables *all, uint table, uint position)
{
    global ORIGIN *piece = (global ORIGIN *)find_piece(all, &all->origins, &position);
    return piece + all->earlier_rows * K + (size_t)table * rows_in_piece(all) + position;
}

/* Seen as a circle, one of two slots is at most half-way round from the other. That saves a bit. */
#define CIRCLE (1u << SLOT_BITS)
INLINE ORIGIN pair_origin(uint bucket, uint slot_a, uint slot_b)
{
    const uint forwards = (slot_b - slot_a - 1) % CIRCLE;
    const bool is_near = forwards < CIRCLE / 2;
    return ((ORIGIN)bucket * CIRCLE + (is_near ? slot_a : slot_b)) * (CIRCLE / 2) +
           (is_near ? forwards : CIRCLE - 2 - forwards);
}

INLINE uint position_of_child(const tables *all, ORIGIN origin, uint side)
{
    const ORIGIN first = origin / (CIRCLE / 2);
    const uint slot = (first + side * (origin % (CIRCLE / 2) + 1)) % CIRCLE;
    return (uint)(first / CIRCLE) * all->slots + slot;
}

/* Each bucket has a count of its rows. With CLAIMS_IN_BULK, two counts share a word. Otherwise they
 * lie far apart, since a cache serialises atomics on neighbours. */
INLINE global uint *counter_of(const tables *all, uint table, uint bucket)
{
    return all->counters + table * COUNTER_WORDS +
           (CLAIMS_IN_BULK ? bucket / 2 : bucket * COUNTER_STRIDE);
}

INLINE uint one_row(uint bucket)
{
    return CLAIMS_IN_BULK ? 1u << bucket % 2 * 16 : 1;
}

INLINE uint count_in(uint word, uint bucket)
{
    return CLAIMS_IN_BULK ? word >> bucket % 2 * 16 & 0xffff : word;
}

/* The host solves that nonce again, with more room in this table. */
INLINE void report_overflow(const tables *all, uint table)
{
    atomic_or(&all->report[OVERFLOWED_TABLES], 1u << table);
}

#define NO_POSITION UINT_MAX
INLINE uint position_of(const tables *all, uint table, uint bucket, uint slot)
{
    if (slot < all->slots)
        return bucket * all->slots + slot;
    report_overflow(all, table);
    return NO_POSITION;
}

INLINE uint claim_position(const tables *all, uint table, uint bucket)
{
    const uint earlier = atomic_add(counter_of(all, table, bucket), one_row(bucket));
    return position_of(all, table, bucket, count_in(earlier, bucket));
}

/* A global atomic for each row would take a third of the time. So where buckets are few, a group
 * counts its rows for each on its board, and adds all those counts in one sweep. Until then a row's
 * place is its bucket and its rank among the group's own. The four functions come in this order. */
INLINE void clear_counts(BOARD uint *counts)
{
    for (uint i = item_id(); CLAIMS_IN_BULK && i < COUNTER_WORDS; i += GROUP_SIZE)
        counts[i] = 0;
    board_barrier();
}

INLINE uint choose_place(const tables *all, uint table, BOARD uint *counts, uint bucket)
{
    return CLAIMS_IN_BULK
               ? bucket << 16 | count_in(board_add(&counts[bucket / 2], one_row(bucket)), bucket)
               : claim_position(all, table, bucket);
}

INLINE void claim_places(const tables *all, uint table, BOARD uint *counts)
{
    board_barrier();
#if CLAIMS_IN_BULK
    for (uint i = item_id(); i < COUNTER_WORDS; i += GROUP_SIZE)
        if (counts[i] > 0)
            counts[i] = atomic_add(counter_of(all, table, 2 * i), counts[i]);
    board_barrier();
#endif
}

INLINE uint position_of_place(const tables *all, uint table, BOARD uint *counts, uint place)
{
    if (!CLAIMS_IN_BULK || place == NO_POSITION)
        return place;
    const uint bucket = place >> 16;
    return position_of(all, table, bucket, count_in(counts[bucket / 2], bucket) + place % 0x10000);
}

/* `hash` is the words of the hash that fall in this part, and after them anything. Neighbouring
 * work-items should store the parts of one row, which a GPU then merges into one store. */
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

/* Equihash, part 2 of 4: BLAKE2b (RFC 7693) fills table 0 with the leaves. */
#ifndef HASH_LANES
#define HASH_LANES 1
#define TURNS 2
#define TAIL_WORDS 16
#endif

#define LEAVES (2u << DIGIT_BITS)
#define LEAVES_PER_DIGEST (512 / N)

/* A work-item computes HASH_LANES digests side by side. */
#if HASH_LANES == 1
typedef ulong word;
#else
typedef JOIN(ulong, HASH_LANES) word;
#endif
typedef union {
    word all;
    ulong lane[HASH_LANES];
} lanes;

constant ulong initial_chain[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

/* One hexadecimal digit for each message word, in the order in which a round takes them. */
constant ulong word_order[10] = {
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
    0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
};

INLINE word rotate_right(word value, int bits)
{
    return rotate(value, (word)(64 - bits));
}

INLINE void mix(word *a, word *b, word *c, word *d, word x, word y)
{
    *a += *b + x;
    *d = rotate_right(*d ^ *a, 32);
    *c += *d;
    *b = rotate_right(*b ^ *c, 24);
    *a += *b + y;
    *d = rotate_right(*d ^ *a, 16);
    *c += *d;
    *b = rotate_right(*b ^ *c, 63);
}

INLINE void compress(word chain[8], const word block[16], ulong length, bool is_last)
{
    word v[16];
#pragma unroll
    for (int i = 0; i < 8; i++) {
        v[i] = chain[i];
        v[i + 8] = initial_chain[i];
    }
    v[12] ^= length;
    v[14] ^= is_last ? ULONG_MAX : 0;

#pragma unroll
    for (int round = 0; round < 12; round++) {
        /* Seen as a 4 x 4 matrix, v has its four columns mixed and then its four diagonals. */
#pragma unroll
        for (int i = 0; i < 8; i++) {
            const int slant = i / 4;
            const uint two_words = word_order[round % 10] >> (56 - 8 * i);
            mix(&v[i % 4], &v[4 + (i + slant) % 4], &v[8 + (i + 2 * slant) % 4],
                &v[12 + (i + 3 * slant) % 4], block[two_words / 16 % 16], block[two_words % 16]);
        }
    }
#pragma unroll
    for (int i = 0; i < 8; i++)
        chain[i] ^= v[i] ^ v[i + 8];
}

/* Each nonce's message starts with eight words for a chain value. Its input and nonce follow,
 * `size` bytes in all, and then zeros. This kernel clears the counters, and absorbs the blocks that
 * every digest shares. */
KERNEL void start_nonce(TABLE_PARAMETERS, global ulong *messages, ulong message_words, ulong size,
                        ulong personal)
{
    const tables all = MY_TABLES;
    const uint stride = CLAIMS_IN_BULK ? 1 : COUNTER_STRIDE;
    for (uint i = get_global_id(0) * stride; i < K * COUNTER_WORDS;
         i += get_global_size(0) * stride)
        all.counters[i] = 0;
    for (uint i = get_global_id(0); i < REPORT_WORDS; i += get_global_size(0))
        all.report[i] = 0;
    if (get_global_id(0) > 0)
        return;

    global ulong *message = messages + get_group_id(1) * message_words;
    word chain[8];
    for (int i = 0; i < 8; i++)
        chain[i] = initial_chain[i];
    chain[0] ^= (ulong)(0x01010000 | LEAVES_PER_DIGEST * N / 8);
    chain[6] ^= personal;
    chain[7] ^= upsample((uint)K, (uint)N);

    for (ulong absorbed = 0; absorbed + 128 <= size; absorbed += 128) {
        word block[16];
#pragma unroll
        for (int i = 0; i < 16; i++)
            block[i] = message[8 + absorbed / 8 + i];
        compress(chain, block, absorbed + 128, false);
    }
    for (int i = 0; i < 8; i++) {
        const lanes value = {chain[i]};
        message[i] = value.lane[0];
    }
}

/* Finishes the hash of the message followed by a four-byte number, which may start a new block.
 * Words from TAIL_WORDS on are known to be zero, which for a block header saves many registers. */
INLINE void finish_digest(word chain[8], global const ulong *message, ulong size, word number)
{
#pragma unroll
    for (int i = 0; i < 8; i++)
        chain[i] = message[i];
    const uint shift = size % 8 * 8;
    const word low_part = number << shift;
    const word high_part = number >> 1 >> (63 - shift);

    for (ulong absorbed = size - size % 128; absorbed < size + 4; absorbed += 128) {
        const int number_word = (int)(size / 8 - absorbed / 8);
        word block[16];
#pragma unroll
        for (int i = 0; i < 16; i++)
            block[i] = i >= TAIL_WORDS
                           ? (word)0
                           : message[8 + absorbed / 8 + i] | (i == number_word       ? low_part
                                                              : i == number_word + 1 ? high_part
                                                                                     : (word)0);
        compress(chain, block, min(absorbed + 128, size + 4), absorbed + 128 >= size + 4);
    }
}

INLINE uint big_endian(uint value)
{
    return as_uint(as_uchar4(value).wzyx);
}

/* The 32 bits that start `bit` bits into a string of big-endian words. */
INLINE uint bits_at(const uint *words, uint bit)
{
    const uint shift = bit % 32;
    return shift == 0 ? words[bit / 32]
                      : words[bit / 32] << shift | words[bit / 32 + 1] >> (32 - shift);
}

/* A group gathers the leaves of TURNS digests from each lane in local memory, and then stores them.
 */
#define DIGESTS_AT_ONCE (TURNS * GROUP_SIZE * HASH_LANES)
#define LEAVES_AT_ONCE (DIGESTS_AT_ONCE * LEAVES_PER_DIGEST)

typedef struct {
    uint first_leaf;
    local uint *hashes; /* word w of leaf i is at [w * LEAVES_AT_ONCE + i] */
    local uint *places;
    BOARD uint *counts;
} gathering;

INLINE void gather_digest(const tables *all, const gathering *mine, uint digest,
                          const uint bits[17])
{
#pragma unroll
    for (uint slice = 0; slice < LEAVES_PER_DIGEST; slice++) {
        const uint leaf = digest * LEAVES_PER_DIGEST + slice;
        const uint start = bits_at(bits, slice * N);
#pragma unroll
        for (uint w = 0; w < hash_words[0]; w++) {
            const uint end = N - 32 * w;
            mine->hashes[w * LEAVES_AT_ONCE + leaf] =
                end >= 32 ? bits_at(bits, slice * N + end - 32) : start >> (32 - end);
        }
        mine->places[leaf] = mine->first_leaf + leaf < LEAVES
                                 ? choose_place(all, 0, mine->counts, start >> (32 - BUCKET_BITS))
                                 : NO_POSITION;
    }
}

INLINE void gather_leaves(const tables *all, const gathering *mine, global const ulong *message,
                          ulong size)
{
#pragma unroll 1
    for (uint first = item_id() * HASH_LANES; first < DIGESTS_AT_ONCE;
         first += GROUP_SIZE * HASH_LANES) {
        lanes number, digests[8];
#pragma unroll
        for (uint lane = 0; lane < HASH_LANES; lane++)
            number.lane[lane] = mine->first_leaf / LEAVES_PER_DIGEST + first + lane;
        word chain[8];
        finish_digest(chain, message, size, number.all);
#pragma unroll
        for (int i = 0; i < 8; i++)
            digests[i].all = chain[i];

        for (uint lane = 0; lane < HASH_LANES; lane++) {
            uint bits[17] = {0};
#pragma unroll
            for (int i = 0; i < 16; i++)
                bits[i] = big_endian(digests[i / 2].lane[lane] >> 32 * (i % 2));
            gather_digest(all, mine, first + lane, bits);
        }
    }
}

INLINE void store_leaves(const tables *all, const gathering *mine)
{
    const uint parts = parts_in_row(0);
    for (uint i = item_id(); i < LEAVES_AT_ONCE * parts; i += GROUP_SIZE) {
        const uint leaf = i / parts, part = i % parts;
        uint hash[PART_WORDS];
#pragma unroll
        for (uint w = 0; w < PART_WORDS; w++)
            hash[w] =
                mine->hashes[min(part * PART_WORDS + w, hash_words[0] - 1) * LEAVES_AT_ONCE + leaf];
        store_part(all, 0, position_of_place(all, 0, mine->counts, mine->places[leaf]), part, hash,
                   mine->first_leaf + leaf);
    }
}

/* A launch of few groups takes longer, but leaves room on the device for other nonces' rounds. */
KERNEL void hash_leaves(TABLE_PARAMETERS, global const ulong *messages, ulong message_words,
                        ulong size, uint nonces, local uint *hashes)
{
    local uint places[LEAVES_AT_ONCE];
    DECLARE_BOARD(counts, CLAIMS_IN_BULK ? COUNTER_WORDS : 1, boards);
    const uint shares = (LEAVES - 1) / LEAVES_AT_ONCE + 1;
    for (uint share = get_group_id(0); share < nonces * shares; share += get_num_groups(0)) {
        const size_t nonce = share / shares;
        const tables all = TABLES_OF(nonce);
        const gathering mine = {share % shares * LEAVES_AT_ONCE, hashes, places, counts};
        clear_counts(counts);
        gather_leaves(&all, &mine, messages + nonce * message_words, size);
        claim_places(&all, 0, counts);
        store_leaves(&all, &mine);
        board_barrier();
    }
}

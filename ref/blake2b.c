#include "blake2b.h"

#include "bytes.h"

#include <stdbool.h>
#include <string.h>

static const uint64_t initial_chain[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

static const uint8_t word_order[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
    {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4},
    {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13},
    {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11},
    {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5},
    {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0},
};

static uint64_t rotate_right(uint64_t word, int bits)
{
    return word >> bits | word << (64 - bits);
}

static inline void mix(uint64_t v[16], int a, int b, int c, int d, uint64_t x, uint64_t y)
{
    v[a] += v[b] + x;
    v[d] = rotate_right(v[d] ^ v[a], 32);
    v[c] += v[d];
    v[b] = rotate_right(v[b] ^ v[c], 24);
    v[a] += v[b] + y;
    v[d] = rotate_right(v[d] ^ v[a], 16);
    v[c] += v[d];
    v[b] = rotate_right(v[b] ^ v[c], 63);
}

static void compress(classay_blake2b *hash, bool last)
{
    uint64_t m[16];
    uint64_t v[16];
    for (size_t i = 0; i < 16; i++) {
        m[i] = load_le64(hash->block + 8 * i);
        v[i] = i < 8 ? hash->chain[i] : initial_chain[i - 8];
    }
    v[12] ^= hash->length;
    if (last)
        v[14] = ~v[14];

    for (int round = 0; round < 12; round++) {
        const uint8_t *order = word_order[round % 10];
        mix(v, 0, 4, 8, 12, m[order[0]], m[order[1]]);
        mix(v, 1, 5, 9, 13, m[order[2]], m[order[3]]);
        mix(v, 2, 6, 10, 14, m[order[4]], m[order[5]]);
        mix(v, 3, 7, 11, 15, m[order[6]], m[order[7]]);
        mix(v, 0, 5, 10, 15, m[order[8]], m[order[9]]);
        mix(v, 1, 6, 11, 12, m[order[10]], m[order[11]]);
        mix(v, 2, 7, 8, 13, m[order[12]], m[order[13]]);
        mix(v, 3, 4, 9, 14, m[order[14]], m[order[15]]);
    }
    for (int i = 0; i < 8; i++)
        hash->chain[i] ^= v[i] ^ v[i + 8];
}

void classay_blake2b_start(classay_blake2b *hash, size_t digest_size, const uint8_t personal[16])
{
    *hash = (classay_blake2b){0};
    memcpy(hash->chain, initial_chain, sizeof initial_chain);
    hash->chain[0] ^= 0x01010000 | digest_size; /* depth 1, fan-out 1, no key */
    hash->chain[6] ^= load_le64(personal);
    hash->chain[7] ^= load_le64(personal + 8);
}

void classay_blake2b_absorb(classay_blake2b *hash, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        /* A full block waits for the next byte, since the last block is compressed differently. */
        if (hash->buffered == sizeof hash->block) {
            compress(hash, false);
            hash->buffered = 0;
        }
        hash->block[hash->buffered++] = bytes[i];
        hash->length++;
    }
}

void classay_blake2b_finish(classay_blake2b *hash, uint8_t output[64])
{
    memset(hash->block + hash->buffered, 0, sizeof hash->block - hash->buffered);
    compress(hash, true);
    for (int i = 0; i < 64; i++)
        output[i] = (uint8_t)(hash->chain[i / 8] >> 8 * (i % 8));
}

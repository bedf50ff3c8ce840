/* The first list of Equihash for k = 5: a row for each leaf, by BLAKE2b in plain loops. The host
 * defines N. */
#define DIGIT_BITS (N / 6)

typedef struct {
    uint digits[6], indices[32];
} row;

constant ulong iv[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                        0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                        0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
constant uchar sigma[10][16] = {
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
constant uchar quarters[8][4] = {{0, 4, 8, 12},  {1, 5, 9, 13},  {2, 6, 10, 14}, {3, 7, 11, 15},
                                 {0, 5, 10, 15}, {1, 6, 11, 12}, {2, 7, 8, 13},  {3, 4, 9, 14}};

void compress(ulong h[8], const ulong m[16], ulong length, bool is_last)
{
    ulong v[16];
    for (int i = 0; i < 16; i++)
        v[i] = i < 8 ? h[i] : iv[i - 8];
    v[12] ^= length;
    if (is_last)
        v[14] = ~v[14];
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < 16; i++) {
            constant uchar *q = quarters[i / 2];
            v[q[0]] += v[q[1]] + m[sigma[round % 10][i]];
            v[q[3]] = rotate(v[q[3]] ^ v[q[0]], (ulong)(i % 2 ? 48 : 32));
            v[q[2]] += v[q[3]];
            v[q[1]] = rotate(v[q[1]] ^ v[q[2]], (ulong)(i % 2 ? 1 : 40));
        }
    }
    for (int i = 0; i < 16; i++)
        h[i % 8] ^= v[i];
}

kernel void make_leaves(global const uchar *message, uint size, ulong personal, global row *rows)
{
    const uint leaf = get_global_id(0);
    if (leaf >= 2 << DIGIT_BITS)
        return;
    ulong h[8];
    for (int i = 0; i < 8; i++)
        h[i] = iv[i];
    h[0] ^= 0x01010000 | 512 / N * N / 8;
    h[6] ^= personal;
    h[7] ^= (ulong)5 << 32 | N;
    for (uint done = 0; done < size + 4; done += 128) {
        ulong m[16] = {0};
        for (uint i = done; i < min(done + 128, size + 4); i++) {
            const uchar byte = i < size ? message[i] : leaf / (512 / N) >> 8 * (i - size);
            m[i % 128 / 8] |= (ulong)byte << i % 8 * 8;
        }
        compress(h, m, min(done + 128, size + 4), done + 128 >= size + 4);
    }

    row made = {{0}, {leaf}};
    for (uint i = 0; i < N / 8; i++) {
        const uint place = leaf % (512 / N) * N / 8 + i;
        uint *digit = &made.digits[i * 8 / DIGIT_BITS];
        *digit = *digit << 8 | (uchar)(h[place / 8] >> place % 8 * 8);
    }
    rows[leaf] = made;
}

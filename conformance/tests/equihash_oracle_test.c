#include "../../ref/equihash_leaves.h"
#include "equihash/vectors.h"
#include "random.h"

#include <criterion/criterion.h>
#include <sodium.h>

TestSuite(equihash_oracle, .timeout = 120);

Test(equihash_oracle, blake2b_equals_libsodium)
{
    cr_assert_geq(sodium_init(), 0);
    random_source source = {3};
    uint8_t message[16 + 600];
    for (size_t size = 0; size <= 600; size++) {
        for (size_t i = 0; i < sizeof message; i++)
            message[i] = (uint8_t)random_bits(&source);
        const size_t digest_size = 16 + size % 49;
        uint8_t expected[64];
        crypto_generichash_blake2b_salt_personal(expected, digest_size, message + 16, size, NULL, 0,
                                                 NULL, message);
        const size_t cut = random_below(&source, size + 1);
        uint8_t got[64];
        classay_blake2b hash;
        classay_blake2b_start(&hash, digest_size, message);
        classay_blake2b_absorb(&hash, message + 16, cut);
        classay_blake2b_absorb(&hash, message + 16 + cut, size - cut);
        classay_blake2b_finish(&hash, got);
        cr_assert_arr_eq(got, expected, digest_size, "%zu bytes", size);
    }
}

Test(equihash_oracle, a_leaf_is_a_slice_of_its_digest)
{
    const classay_equihash_puzzle puzzle = {{200, 9, "BgoldPoW"}, (const uint8_t *)"abc", 3, {7}};
    const uint8_t message[3 + 32 + 4] = {'a', 'b', 'c', 7, [35] = 0x34, 0x12};
    uint8_t digest[50];
    crypto_generichash_blake2b_salt_personal(digest, sizeof digest, message, sizeof message, NULL,
                                             0, NULL,
                                             (const uint8_t[16]){"BgoldPoW\xc8\0\0\0\x09\0\0"});
    classay_leaves leaves = classay_leaves_of(&puzzle);
    uint32_t digits[MAX_DIGITS];
    classay_leaves_get(&leaves, 2 * 0x1234 + 1, digits);
    for (size_t bit = 0; bit < 200; bit++)
        cr_assert_eq(digits[bit / 20] >> (19 - bit % 20) & 1,
                     digest[25 + bit / 8] >> (7 - bit % 8) & 1U);
}

Test(equihash_oracle, the_encoding_is_most_significant_first)
{
    const classay_equihash_params params = {48, 5, "ZcashPoW"};
    const uint32_t indices[32] = {0x1ff, 0, 0x101, [31] = 1};
    uint8_t encoded[36];
    uint32_t decoded[32];
    classay_equihash_encode(&params, indices, encoded);
    cr_expect_arr_eq(encoded, ((uint8_t[36]){0xff, 0x80, 0x20, 0x20, [35] = 1}), sizeof encoded);
    classay_equihash_decode(&params, encoded, decoded);
    cr_expect_arr_eq(decoded, indices, sizeof indices);
}

Test(equihash_oracle, a_nonce_steps_as_a_little_endian_integer)
{
    uint8_t nonce[CLASSAY_EQUIHASH_NONCE_SIZE] = {1};
    classay_equihash_step_nonce(nonce, UINT64_MAX);
    cr_expect_arr_eq(nonce, ((uint8_t[32]){[8] = 1}), sizeof nonce);
    memset(nonce, 0xff, sizeof nonce);
    classay_equihash_step_nonce(nonce, 2);
    cr_expect_arr_eq(nonce, ((uint8_t[32]){1}), sizeof nonce);
}

/* The root rule is broken by the planted fault last-bit-unchecked. */
Test(equihash_oracle, the_verifier_names_the_broken_rule)
{
    equihash_vectors vectors;
    cr_assert_eq(equihash_vectors_load(&vectors, NULL, NULL), CLASSAY_OK);
    const equihash_vector *known = vectors.all->pdata[0];
    const uint32_t *valid = (const void *)known->indices->data;
    const struct {
        uint32_t place, index, other_place, other_index;
        const char *reason;
    } changes[] = {
        {0, valid[0], 1, valid[1], ""},
        {0, valid[0], 31, 512, "range: index 512 at position 31"},
        {0, valid[0], 31, valid[2], "duplicate: "},
        {0, valid[1], 1, valid[0], "order: "},
        {1, valid[3], 3, valid[1], "collision: positions 0 to 1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        uint32_t indices[32];
        memcpy(indices, valid, sizeof indices);
        indices[changes[i].place] = changes[i].index;
        indices[changes[i].other_place] = changes[i].other_index;
        const classay_equihash_verdict found = classay_ref_equihash_verify(&known->puzzle, indices);
        cr_expect_eq(found.broken_rule == CLASSAY_EQUIHASH_VALID, i == 0);
        cr_expect(g_str_has_prefix(found.reason, changes[i].reason), "%s", found.reason);
    }
    equihash_vectors_clear(&vectors);
}

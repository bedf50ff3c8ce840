#include "equihash_leaves.h"

#include "bytes.h"

#include <string.h>

classay_leaves classay_leaves_of(const classay_equihash_puzzle *puzzle)
{
    const classay_equihash_params *params = &puzzle->params;
    classay_leaves leaves = {.params = *params,
                             .count = 2U << classay_equihash_digit_bits(params),
                             .digest_number = UINT32_MAX};
    uint8_t personal[16];
    memcpy(personal, params->personal, sizeof params->personal);
    store_le32(personal + 8, params->n);
    store_le32(personal + 12, params->k);
    classay_blake2b_start(&leaves.prefix, 512 / params->n * params->n / 8, personal);
    classay_blake2b_absorb(&leaves.prefix, puzzle->input, puzzle->input_size);
    classay_blake2b_absorb(&leaves.prefix, puzzle->nonce, sizeof puzzle->nonce);
    return leaves;
}

void classay_leaves_get(classay_leaves *leaves, uint32_t index, uint32_t *digits)
{
    const uint32_t per_digest = 512 / leaves->params.n;
    if (leaves->digest_number != index / per_digest) {
        leaves->digest_number = index / per_digest;
        uint8_t suffix[4];
        store_le32(suffix, leaves->digest_number);
        classay_blake2b hash = leaves->prefix;
        classay_blake2b_absorb(&hash, suffix, sizeof suffix);
        classay_blake2b_finish(&hash, leaves->digest);
    }

    const uint8_t *byte = leaves->digest + index % per_digest * leaves->params.n / 8;
    const uint32_t digit_bits = classay_equihash_digit_bits(&leaves->params);
    uint64_t window = 0;
    uint32_t unread_bits = 0;
    for (uint32_t i = 0; i <= leaves->params.k; i++) {
        for (; unread_bits < digit_bits; unread_bits += 8)
            window = window << 8 | *byte++;
        unread_bits -= digit_bits;
        digits[i] = (uint32_t)(window >> unread_bits) % (1U << digit_bits);
    }
}

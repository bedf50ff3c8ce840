/* The leaves of an Equihash puzzle, cut into digits. */
#ifndef CLASSAY_EQUIHASH_LEAVES_H
#define CLASSAY_EQUIHASH_LEAVES_H

#include <classay/ref/equihash.h>

#include "blake2b.h"

enum { MAX_DIGITS = CLASSAY_EQUIHASH_MAX_K + 1 };

typedef struct {
    classay_equihash_params params;
    uint32_t count;
    classay_blake2b prefix; /* has absorbed the input and the nonce */
    uint32_t digest_number; /* neighbouring leaves share a digest, so the last one is kept */
    uint8_t digest[64];
} classay_leaves;

classay_leaves classay_leaves_of(const classay_equihash_puzzle *puzzle);

/* Writes the k + 1 digits of one leaf, most significant first. */
void classay_leaves_get(classay_leaves *leaves, uint32_t index, uint32_t *digits);

#endif

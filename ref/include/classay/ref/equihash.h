/* Equihash as Zcash defines it. docs/algorithms.md states the puzzle. */
#ifndef CLASSAY_REF_EQUIHASH_H
#define CLASSAY_REF_EQUIHASH_H

#include <classay/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

CLASSAY_BEGIN_API

enum {
    CLASSAY_EQUIHASH_PERSONAL_SIZE = 8,
    CLASSAY_EQUIHASH_NONCE_SIZE = 32,
    CLASSAY_EQUIHASH_MAX_K = 9,
    CLASSAY_EQUIHASH_MAX_INDICES = 1 << CLASSAY_EQUIHASH_MAX_K,
    CLASSAY_EQUIHASH_MAX_ENCODED_SIZE = 1344,
};

typedef struct {
    uint32_t n, k;                                 /* 48,5 or 96,5 or 144,5 or 192,7 or 200,9 */
    char personal[CLASSAY_EQUIHASH_PERSONAL_SIZE]; /* such as ZcashPoW, with no terminator */
} classay_equihash_params;

typedef struct {
    classay_equihash_params params;
    const uint8_t *input;
    size_t input_size;
    uint8_t nonce[CLASSAY_EQUIHASH_NONCE_SIZE];
} classay_equihash_puzzle;

/* Receives the 2^k indices of one solution of nonce + nonce_step. Solutions arrive ordered by
 * nonce, then by their indices. Returning false ends the search early, without an error. */
typedef bool classay_equihash_sink(void *user, uint64_t nonce_step, const uint32_t *indices);

/* Every function below expects parameters that pass this check; the solvers make it themselves. */
classay_status classay_equihash_check_params(const classay_equihash_params *params,
                                             classay_error *error);

static inline uint32_t classay_equihash_digit_bits(const classay_equihash_params *params)
{
    return params->n / (params->k + 1);
}

static inline size_t classay_equihash_index_count(const classay_equihash_params *params)
{
    return (size_t)1 << params->k;
}

/* Adds to a nonce as a little-endian integer, wrapping at 2^256. */
void classay_equihash_step_nonce(uint8_t nonce[CLASSAY_EQUIHASH_NONCE_SIZE], uint64_t steps);

/* Puts `count` consecutive solutions in order of their indices. */
void classay_equihash_sort(const classay_equihash_params *params, uint32_t *solutions,
                           size_t count);

/* The minimal encoding: digit_bits + 1 bits an index, most significant first. */
size_t classay_equihash_encoded_size(const classay_equihash_params *params);
void classay_equihash_encode(const classay_equihash_params *params, const uint32_t *indices,
                             uint8_t *encoded);
void classay_equihash_decode(const classay_equihash_params *params, const uint8_t *encoded,
                             uint32_t *indices);

/* The rules of a solution, in the order in which the verifier applies them. */
typedef enum {
    CLASSAY_EQUIHASH_VALID,
    CLASSAY_EQUIHASH_RANGE,     /* every index is a leaf */
    CLASSAY_EQUIHASH_DUPLICATE, /* no index repeats */
    CLASSAY_EQUIHASH_COLLISION, /* each block of 2^r leaves XORs to r zero digits */
    CLASSAY_EQUIHASH_ORDER,     /* each block's left half starts below its right half */
    CLASSAY_EQUIHASH_ROOT,      /* all the leaves XOR to zero */
} classay_equihash_rule;

typedef struct {
    classay_equihash_rule broken_rule;
    char reason[128]; /* the rule's name, a colon, and where it breaks */
} classay_equihash_verdict;

classay_equihash_verdict classay_ref_equihash_verify(const classay_equihash_puzzle *puzzle,
                                                     const uint32_t *indices);

/* Finds every solution of `nonce_count` consecutive nonces. */
classay_status classay_ref_equihash_solve(const classay_equihash_puzzle *puzzle,
                                          uint64_t nonce_count, classay_equihash_sink *sink,
                                          void *user, classay_error *error);

CLASSAY_END_API

#endif

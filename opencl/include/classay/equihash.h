#ifndef CLASSAY_EQUIHASH_H
#define CLASSAY_EQUIHASH_H

#include <classay/handle.h>
#include <classay/ref/equihash.h>

CLASSAY_BEGIN_API

/* Finds every solution of `nonce_count` consecutive nonces, and returns when it has. */
classay_status classay_equihash_solve(classay_handle *handle, const classay_equihash_puzzle *puzzle,
                                      uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                      classay_error *error);

/* From classay_equihash_measure. */
typedef struct {
    double hashing_seconds, round_seconds[CLASSAY_EQUIHASH_MAX_K]; /* for each nonce */
    uint64_t nonces_in_flight, bytes_per_nonce;
    bool uses_local_atomics;
    double local_atomics_per_second, global_atomics_per_second;
} classay_equihash_profile;

/* Times the stages of one batch of at most `nonce_count` nonces, waiting for each in turn. */
classay_status classay_equihash_measure(classay_handle *handle,
                                        const classay_equihash_puzzle *puzzle, uint64_t nonce_count,
                                        classay_equihash_profile *profile, classay_error *error);

CLASSAY_END_API

#endif

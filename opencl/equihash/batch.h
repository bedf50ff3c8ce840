/* Runs the kernels for some nonces at once. */
#ifndef CLASSAY_EQUIHASH_BATCH_H
#define CLASSAY_EQUIHASH_BATCH_H

#include <classay/equihash.h>

#include "layout.h"

typedef struct {
    classay_call *call; /* builds the programs */
    classay_call *lane; /* has the queue and the buffers; it may be the same */
    const classay_equihash_puzzle *puzzle;
    const classay_equihash_layout *layout;
    uint64_t first_step, nonces;
} classay_equihash_batch;

/* Starts the hashing. In the background it takes only a small share of the device. */
void classay_equihash_hash(const classay_equihash_batch *batch, bool is_in_background);

/* Runs the rounds, and returns the nonces' reports, for free(), or NULL. If `seconds` is not NULL,
 * each round is waited for and timed. */
uint32_t *classay_equihash_match(const classay_equihash_batch *batch, double *seconds);

/* atomics.c: how many atomics the device does in a second, in local or in global memory. */
double classay_equihash_atomic_rate(classay_call *call, bool is_local);

/* The setting, which is settled by timing both kinds if the variant leaves it open. */
bool classay_equihash_uses_local_atomics(classay_call *call);

#endif

/* Trials made ahead of time, so that a whole class shares one run of the oracle. */
#ifndef CLASSAY_TRIAL_STORE_H
#define CLASSAY_TRIAL_STORE_H

#include "trial.h"

typedef struct {
    GHashTable *trials;
    const equihash_vectors *vectors;
    double spare_bytes;
    trial latest; /* the last one that was not stored */
    char *latest_name;
} trial_store;

trial_store trial_store_new(const equihash_vectors *vectors, double most_bytes);
void trial_store_clear(trial_store *self);

/* Stores each input of a case, if there is room. */
void trial_store_prepare(trial_store *self, const char *id, uint64_t seed);

/* A filled trial. One that is not stored lasts until another such is asked for. The variant has no
 * part in it. */
classay_status trial_store_get(trial_store *self, const char *id, uint64_t seed, unsigned refill,
                               trial **found, classay_error *error);

#endif

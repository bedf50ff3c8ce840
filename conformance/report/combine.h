/* Several results as one. */
#ifndef CLASSAY_COMBINE_H
#define CLASSAY_COMBINE_H

#include "results.h"

bool results_share_a_case(const json_t *a, const json_t *b);

/* Adds the cases of `more`, which must be of the same subject, device and seed, and all new. Shards
 * give results that are incomplete until the last one is in. */
classay_status results_merge(json_t *results, const json_t *more, const char *more_path,
                             classay_error *error);

/* Gives each case of `after` whose status has changed a field "was", and lists the cases that are
 * gone. Returns how many fail in a way that they did not before. */
size_t results_compare(const json_t *before, json_t *after);

#endif

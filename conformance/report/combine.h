/* Several results as one. */
#ifndef CLASSAY_COMBINE_H
#define CLASSAY_COMBINE_H

#include "results.h"

json_t *results_ids(const json_t *results); /* as the keys of an object */
size_t results_cases_in_common(const json_t *a, const json_t *b);

/* Adds the cases of `more`, which must be of the same subject, device and seed, and all new. Shards
 * give results that are incomplete until the last one is in. `ids` are those of `results`, and
 * are kept so from one merge to the next. */
classay_status results_merge(json_t *results, json_t *ids, const json_t *more,
                             const char *more_path, classay_error *error);

/* Marks a lone shard as the incomplete run that it is. */
void results_expect_all_shards(json_t *results);

/* Gives each case of `after` whose status has changed a field "was", and lists the cases that are
 * gone. It is worse for each that fails in a new way, is now skipped, or failed and is gone.
 * A case that both runs timed gets a field "change". */
void results_compare(const json_t *before, json_t *after);

#endif

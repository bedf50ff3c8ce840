/* Cases and a subject in, results out. */
#ifndef CLASSAY_CHECK_H
#define CLASSAY_CHECK_H

#include "baseline.h"
#include "diagnosis.h"

/* Adds to the record of a case that has passed. */
typedef void annotate_function(runner *cases, json_t *record);

typedef struct {
    run_setup run;
    const GPtrArray *ids;
    const baseline *known;
    const char *shard; /* "I/N", or NULL */
    size_t planned_in_all_shards;
    diagnosis_setup diagnosis;
    bool fails_fast;
    json_t *limits;              /* of the device, for the results; may be NULL */
    annotate_function *annotate; /* may be NULL */

    /* Called before each case with its id, and after the last with NULL. */
    void (*watch)(const json_t *results, const char *next_id, void *user);
    void *user;
} check_plan;

/* Fails only if the subject cannot start, or refuses a variant. A run that is cut off, by that or
 * by an interruption, gives the results so far. */
classay_status check_cases(const check_plan *plan, json_t **results, classay_error *error);

#endif

/* All that is the same for every submission of a class. */
#ifndef CLASSAY_ASSIGNMENT_H
#define CLASSAY_ASSIGNMENT_H

#include "rubric.h"
#include "runner.h"

/* Students get the same inputs on their own machines. */
enum { VISIBLE_SEED = 1 };

/* Each has inputs of its own, from which no other's can be worked out. */
enum { TIMED_CALLS = 5, KERNEL_PROBE_SEED = TIMED_CALLS + 1 };

typedef struct {
    const char *task;
    rubric rules;
    run_setup run;     /* outside a sandbox, with the secret seed */
    sandbox_setup box; /* on every core */
    char *out;         /* the gradebook's folder */
    char **secrets;    /* the paths that the sandbox hides */

    /* assignment_prepare sets these. */
    char *digest; /* of all that marks depend on, but for the device */
    bool has_oclgrind;
    trial_store store;
} assignment;

/* Tries out the sandbox, the device and the rubric, so that no student pays for a fault in them. */
classay_status assignment_prepare(assignment *self, classay_error *error);

/* Fails if a submission could meet a full disk before its own limit. */
classay_status assignment_check_room(const assignment *self, classay_error *error);

/* Runs the oracle once for the whole class. */
void assignment_store_trials(assignment *self);
void assignment_clear(assignment *self);

uint64_t derived_seed(const assignment *self, unsigned purpose);

/* A setup for running a part in a sandbox. The paths that it needs go into `strings`. */
run_setup run_setup_inside(const assignment *self, sandbox *box, GPtrArray *strings);

#endif

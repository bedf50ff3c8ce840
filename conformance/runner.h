/* Runs cases against one subject, each in a worker process, and has them judged. */
#ifndef CLASSAY_RUNNER_H
#define CLASSAY_RUNNER_H

#include "trial_store.h"
#include "worker_process.h"

#include <jansson.h>

/* Sends a trial to the worker, has the subject called, and takes the outputs back. It may add to
 * the case's record. */
typedef bool exercise_function(worker_process *worker, trial *prepared, json_t *record, void *user,
                               verdict *result);

typedef struct {
    const char *tools;            /* the folder of the worker and the shipped subjects */
    const char *plugin, *program; /* at most one; with neither, the library or the oracles */
    const char *variant;          /* the first worker's, or NULL */
    const classay_device *device; /* NULL for --device ref */
    size_t device_index;
    uint64_t seed;
    double time_scale;
    bool expects_silence; /* anything that the subject prints fails its case */
    const equihash_vectors *vectors;
    exercise_function *exercise; /* NULL calls it once */
    void *exercise_user;
    const volatile sig_atomic_t *interrupted;

    /* For grading. Each may be left out. */
    sandbox *box;               /* the paths above are then as seen from inside */
    const char *const *wrapper; /* the words before the worker's own */
    double seconds;             /* one time limit in place of each case's own */
    trial_store *store;
    bool keeps_wrong_workers; /* one that only gave a wrong output goes on, which saves a start */
} run_setup;

typedef struct runner runner;

runner *runner_new(const run_setup *setup);
void runner_close(runner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(runner, runner_close)

/* Starts the first worker ahead of any case. The message of a failure has what it printed. */
verdict runner_start(runner *self);

/* Ends the worker, so that its sandbox is free for another command. The next case starts one. */
void runner_rest(runner *self);

/* The seed, the exercise and the time limit may be changed between cases. */
run_setup *runner_setup(runner *self);

const char *runner_subject_name(const runner *self);

/* The last case's, or NULL if that ended before it had an input. It lasts until the next, and the
 * verdict's evidence points into it. */
const trial *runner_latest_trial(const runner *self);

/* The path of the shipped subject whose name has this length, for g_free. */
char *shipped_module(const run_setup *setup, const char *name, size_t length);

/* Whether a variant starts with "NAME:", which chooses that shipped subject. */
bool names_shipped_subject(const char *variant);

/* Judges a case, and tries a failure again in a fresh worker. Figures and the subject's own output
 * go into `record`, which may be NULL. The verdict means nothing once the run is interrupted. */
verdict runner_judge(runner *self, const char *id, json_t *record);

/* One try, with no second. */
verdict runner_attempt(runner *self, const char *id, json_t *record);

/* One try in a fresh worker that records its OpenCL calls in a folder. */
verdict runner_record(runner *self, const char *id, const char *folder);

#endif

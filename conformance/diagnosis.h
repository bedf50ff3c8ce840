/* What is found out about a failure after its verdict. None of it changes the verdict. */
#ifndef CLASSAY_DIAGNOSIS_H
#define CLASSAY_DIAGNOSIS_H

#include "runner.h"

typedef struct {
    double seconds_left;       /* for the whole run, so that many failures do not make it endless */
    json_t *exported;          /* the folders so far, by id: failures often shrink to one case */
    const char *export_folder; /* or NULL */
    const char *vectors_folder; /* for the replay lines */
    bool replays_elsewhere;     /* so they name no device */
} diagnosis_setup;

/* Adds the command that replays a case to its record. */
void add_replay(const run_setup *setup, const diagnosis_setup *diagnosis, const char *id,
                json_t *record);

/* Adds a smaller failing case, how a built-in subject does without optimisation, and the export. */
void diagnose(runner *cases, diagnosis_setup *diagnosis, const verdict *failure, json_t *record);

#endif

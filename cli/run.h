/* What `check` and `bench` share: their options, and showing a run as it goes. */
#ifndef CLASSAY_RUN_H
#define CLASSAY_RUN_H

#include "cli.h"

#include "check.h"

typedef struct {
    const char *name, *summary;
    const char *list;            /* NULL for the conformance cases */
    exercise_function *exercise; /* a run that has one shows every case */
    bool is_large_on_gpus;       /* unless --level says otherwise */
    annotate_function *annotate;
} run_kind;

int run_command(const run_kind *kind, char **arguments);

#endif

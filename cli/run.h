/* What `check` and `bench` share: their options, and showing a run as it goes. */
#ifndef CLASSAY_RUN_H
#define CLASSAY_RUN_H

#include "cli.h"

#include "check.h"

typedef struct {
    const char *name, *summary;
    const char *list; /* NULL for the conformance cases */
    bool is_benchmark;
    annotate_function *annotate;
} run_kind;

int run_command(const run_kind *kind, char **arguments);

#endif

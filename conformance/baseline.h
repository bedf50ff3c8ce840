/* The failures that a driver is known to have. docs/formats.md describes the file. */
#ifndef CLASSAY_BASELINE_H
#define CLASSAY_BASELINE_H

#include "verdict.h"

#include <classay/status.h>

typedef struct {
    case_status status;
    unsigned place; /* among the lines */
    char glob[];
} baseline_line;

typedef struct {
    GPtrArray *lines;
    GPtrArray *with_wildcards;
    GHashTable *by_id; /* the others, of which earlier results can have one for every case */
} baseline;

/* `path` may be NULL, for an empty baseline. Clear it after a failure too. */
classay_status baseline_read(const char *path, baseline *known, classay_error *error);
void baseline_clear(baseline *known);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(baseline, baseline_clear)

/* The globs that match none of the ids, in an array that does not own them. */
GPtrArray *baseline_idle_globs(const baseline *known, const GPtrArray *ids);

/* What the baseline says of a case: PASS if nothing, SKIP if it is not to be run. */
case_status baseline_expects(const baseline *known, const char *id);

/* Turns an expected failure into XFAIL, and the lack of one into XPASS. */
void baseline_apply(case_status expected, verdict *result);

#endif

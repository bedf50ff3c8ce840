/* The failures that a driver is known to have. docs/formats.md describes the file. */
#ifndef CLASSAY_BASELINE_H
#define CLASSAY_BASELINE_H

#include "verdict.h"

#include <classay/status.h>

typedef struct {
    case_status status;
    char glob[];
} baseline_line;

typedef GPtrArray baseline; /* of lines */

/* `path` may be NULL, for an empty baseline. Unref it after a failure too. */
classay_status baseline_read(const char *path, baseline **known, classay_error *error);

/* What the baseline says of a case: PASS if nothing, SKIP if it is not to be run. */
case_status baseline_expects(const baseline *known, const char *id);

/* Turns an expected failure into XFAIL, and the lack of one into XPASS. */
void baseline_apply(case_status expected, verdict *result);

#endif

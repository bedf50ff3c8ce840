#ifndef CLASSAY_SHRINK_H
#define CLASSAY_SHRINK_H

#include "runner.h"

/* Looks for a simpler and smaller case that fails with the same status, for at most `seconds`.
 * Returns its id, for g_free, and its verdict; or NULL if it finds none. */
char *shrink_failure(runner *cases, const char *id, case_status status, double seconds,
                     verdict *smallest);

#endif

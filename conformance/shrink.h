#ifndef CLASSAY_SHRINK_H
#define CLASSAY_SHRINK_H

#include "runner.h"

/* Looks for a simpler and smaller case that fails in the same way as the record's, for at most
 * `seconds`. What it finds goes into the record. */
void shrink_failure(runner *cases, const verdict *original, double seconds, json_t *record);

#endif

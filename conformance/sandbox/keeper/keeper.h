#ifndef CLASSAY_KEEPER_H
#define CLASSAY_KEEPER_H

#include "sandbox/orders.h"

/* confine.c: takes from this process, for good, all that a command must not have. */
void confine(const keeper_terms *terms);

/* usage.c: both are about every descendant of this process. */
broken_limit find_broken_limit(const keeper_terms *terms);
void kill_descendants(const keeper_terms *terms);

#endif

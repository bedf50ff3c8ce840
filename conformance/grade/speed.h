/* Speed as a ratio to a variant that is timed just before each submission. */
#ifndef CLASSAY_SPEED_H
#define CLASSAY_SPEED_H

#include "marking.h"

/* Whether the group's variant can run a case at all. */
verdict try_reference(const assignment *task, const rubric_group *group, const char *id);

void time_groups(sitting *self);

#endif

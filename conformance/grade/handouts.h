/* What a teacher gives out. `shipped` is the folder that grade/gather made. */
#ifndef CLASSAY_HANDOUTS_H
#define CLASSAY_HANDOUTS_H

#include "rubric.h"

/* Writes a task's starter kit, with a rubric that has only visible groups, into a new folder. */
classay_status write_starter(const char *folder, const char *shipped, const char *task,
                             const rubric *visible, classay_error *error);

/* Writes the zip that Gradescope takes. `options` are for its `classay grade`. */
classay_status write_autograder(const char *path, const char *shipped, const rubric *rules,
                                uint64_t seed, const char *const *options, classay_error *error);

#endif

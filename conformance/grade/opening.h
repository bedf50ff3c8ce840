/* What comes before the first submission of a class is marked. */
#ifndef CLASSAY_OPENING_H
#define CLASSAY_OPENING_H

#include "assignment.h"

/* Opens the gradebook, settles the seed, prepares the assignment and enrols the submissions.
 * The sandbox hides `private_paths` too, any of which may be NULL. */
classay_status open_class(assignment *task, const GPtrArray *submissions, bool is_seed_given,
                          const char *const *private_paths, size_t private_count,
                          classay_error *error);

#endif

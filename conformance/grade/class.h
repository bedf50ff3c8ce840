/* Marks many submissions, each in a process of its own. */
#ifndef CLASSAY_CLASS_H
#define CLASSAY_CLASS_H

#include "assignment.h"

typedef struct {
    unsigned jobs; /* 0 for as many as is safe */
    bool marks_again;

    /* Called as each one ends. `was_kept` says that an earlier mark still holds. */
    void (*watch)(const json_t *mark, bool was_kept, void *user);
    void *user;
} class_plan;

/* Stops at the first fault of this machine's, or at an interruption, and keeps the marks so far. */
classay_status mark_class(assignment *task, const GPtrArray *submissions, const class_plan *plan,
                          classay_error *error);

#endif

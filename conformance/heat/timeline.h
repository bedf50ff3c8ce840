/* Where a step_world program's time goes. timeline.so, preloaded, appends one of these to the file
 * that TIMELINE_VARIABLE names, for each process that uses OpenCL. */
#ifndef CLASSAY_TIMELINE_H
#define CLASSAY_TIMELINE_H

#define TIMELINE_VARIABLE "CLASSAY_TIMELINE"

enum { READING, CONTEXT, BUILDING, TRANSFER, WRITING, OTHER, PHASE_COUNT };
static const char *const phase_names[PHASE_COUNT] = {"read",     "context", "build",
                                                     "transfer", "write",   "other"};

typedef struct {
    double seconds[PHASE_COUNT];
} timeline;

#endif

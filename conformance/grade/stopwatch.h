/* Timing one call of a subject that may be cheating. */
#ifndef CLASSAY_STOPWATCH_H
#define CLASSAY_STOPWATCH_H

#include "runner.h"

/* Puts the time in the record, as "timed_seconds". A few bytes of the inputs arrive only once the
 * clock runs, and it stops only once a few bytes of the outputs are back, all from places that the
 * subject cannot know. So work can neither start early nor end late. */
exercise_function time_one_call;

#endif

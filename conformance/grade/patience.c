/* Overruns are counted, not timed, so that a submission is given up at the same place in every run.
 * One is kept back for each later part, and a part is given up only after one of its own. */
#include "marking.h"

void count_overruns(part_marking *part, uint64_t count)
{
    marking *whole = part->whole;
    whole->overruns += count;
    part->is_given_up |=
        count > 0 && whole->overruns + part->later_parts >= whole->task->rules.overruns;
}

const char *why_given_up(const sitting *self)
{
    const marking *whole = self->part->whole;
    const assignment *task = whole->task;
    if (self->part->is_given_up)
        return "not run: the submission hung or broke a limit too often";
    if (whole->seconds_spent + seconds_now() - self->start >
        task->rules.total_seconds * task->run.time_scale)
        return "not run: the submission has used up its total time";
    return *task->run.interrupted ? "not run: interrupted" : NULL;
}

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

/* This limit is timed, so a busy machine may be to blame. */
static bool is_out_of_time(const sitting *self)
{
    marking *whole = self->part->whole;
    const double allowed = whole->task->rules.total_seconds * whole->task->run.time_scale;
    if (!whole->is_out_of_time && whole->seconds_spent + seconds_now() - self->start > allowed) {
        whole->is_out_of_time = true;
        flag_for_teacher(self->part, "it used up its %g s, and the rest was not run", allowed);
        make_provisional(self->part);
    }
    return whole->is_out_of_time;
}

const char *why_given_up(const sitting *self)
{
    if (self->part->is_given_up)
        return "not run: the submission hung or broke a limit too often";
    if (is_out_of_time(self))
        return "not run: the submission has used up its total time";
    return *self->part->whole->task->run.interrupted ? "not run: interrupted" : NULL;
}

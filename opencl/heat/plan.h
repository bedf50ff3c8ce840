/* How a world is cut into blocks, and how many steps a pass takes. */
#ifndef CLASSAY_HEAT_PLAN_H
#define CLASSAY_HEAT_PLAN_H

#include <classay/ref/heat.h>

#include "call.h"

typedef struct {
    bool is_strips; /* these take exactly `depth` steps, and tiles up to that many */
    unsigned group, width, height, depth;
} classay_heat_plan;

/* The fastest that the device and the settings allow. If there is none, the call fails. */
classay_heat_plan classay_heat_best_plan(classay_call *call, const classay_heat_problem *problem);

/* Overlaps are whole vectors. */
static inline unsigned margin_for(unsigned steps)
{
    return (unsigned)round_up(steps, 4);
}

static inline uint64_t count_blocks(const classay_heat_plan *plan,
                                    const classay_heat_problem *problem, unsigned steps)
{
    return divide_up(problem->width, plan->width - 2 * margin_for(steps)) *
           divide_up(problem->height, plan->height - 2 * margin_for(steps));
}

#endif

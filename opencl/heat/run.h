/* One call's steps. They are taken in passes, each of which goes over the whole world. */
#ifndef CLASSAY_HEAT_RUN_H
#define CLASSAY_HEAT_RUN_H

#include <classay/heat.h>

#include "call.h"

/* Scratch slots. The first holds roles, flags or a step's output, as the form needs. */
enum { FOR_EACH_CELL, SPARE_TEMPERATURES, IS_WILD };

typedef struct {
    cl_float own, neighbour;
} classay_heat_weights;

typedef struct {
    classay_call *call;
    const classay_heat_problem *problem;
    classay_buffer kinds, latest, after, spare;
    classay_heat_watcher *watch; /* without one, the run never waits */
    void *user;

    cl_uint cells;
    classay_heat_weights weights;
    const char *division_option;
    uint64_t passes_left, work_queued;
    uint32_t steps_done;
} classay_heat_run;

#define WEIGHTS_ARG(run)                      \
    {                                         \
        sizeof(run)->weights, &(run)->weights \
    }

void classay_heat_begin_passes(classay_heat_run *run, uint64_t passes);
void classay_heat_end_pass(classay_heat_run *run, uint32_t steps);

/* Passes alternate between two buffers, in the order that ends in `after`. */
static inline classay_buffer classay_heat_target(const classay_heat_run *run)
{
    return run->passes_left % 2 ? run->after : run->spare;
}

void classay_heat_step_singly(classay_heat_run *run);
void classay_heat_step_in_blocks(classay_heat_run *run);

#endif

/* How a world is cut into blocks, and how many steps a pass takes. */
#ifndef CLASSAY_HEAT_PLAN_H
#define CLASSAY_HEAT_PLAN_H

#include <classay/ref/heat.h>

#include "call.h"

typedef enum { CPU_TILES, GPU_TILES, STRIPS } block_kind;

typedef struct {
    block_kind kind;
    unsigned group, width, height;
    unsigned depth; /* strips take exactly this many steps in a pass, and tiles up to this many */
} classay_heat_plan;

/* The fastest that the device and the settings allow. If there is none, the call fails. */
classay_heat_plan classay_heat_best_plan(classay_call *call, const classay_heat_problem *problem);

/* Blocks overlap by a row for each step. The margin at their sides is a whole number of vectors,
 * and the outer margin is the one above and below the world. */
typedef struct {
    cl_int side_margin, outer_margin, inner_width, inner_height;
} classay_heat_cut;

/* Cuts the world for a pass of `steps`. Returns the number of blocks, or 0 if margins fill them. */
uint64_t classay_heat_cut_world(const classay_heat_plan *plan, const classay_heat_problem *problem,
                                unsigned steps, classay_heat_cut *cut);

#endif

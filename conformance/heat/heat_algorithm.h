#ifndef CLASSAY_HEAT_ALGORITHM_H
#define CLASSAY_HEAT_ALGORITHM_H

#include "algorithm.h"

extern const algorithm heat_algorithm;

plan_function heat_plan;
fill_function heat_fill;
expect_function heat_expect;
judge_function heat_judge;
explain_function heat_explain;
show_function heat_show, heat_picture;

/* docs/tolerances.md has the derivation. Returns infinity where no useful bound exists. */
double heat_bound(const classay_heat_problem *problem, double hottest, leeway allowed);

/* Makes fixed cells of the conductors in the first and last rows, as the oracle demands. */
void freeze_outer_rows(uint8_t *kinds, size_t width, size_t height);

#endif

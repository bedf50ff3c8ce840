#ifndef CLASSAY_REDUCE_ALGORITHM_H
#define CLASSAY_REDUCE_ALGORITHM_H

#include "algorithm.h"

extern const algorithm reduce_algorithm;

plan_function reduce_plan;
fill_function reduce_fill;
expect_function reduce_expect;
judge_function reduce_judge;
explain_function reduce_explain;
show_function reduce_show;

#endif

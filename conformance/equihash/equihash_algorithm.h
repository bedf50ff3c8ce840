#ifndef CLASSAY_EQUIHASH_ALGORITHM_H
#define CLASSAY_EQUIHASH_ALGORITHM_H

#include "algorithm.h"

extern const algorithm equihash_algorithm;

plan_function equihash_plan;
fill_function equihash_fill;
expect_function equihash_expect;
judge_function equihash_judge;
explain_function equihash_explain;

#endif

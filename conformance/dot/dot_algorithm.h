#ifndef CLASSAY_DOT_ALGORITHM_H
#define CLASSAY_DOT_ALGORITHM_H

#include "algorithm.h"

extern const algorithm dot_algorithm;

plan_function dot_plan;
fill_function dot_fill;
expect_function dot_expect;
judge_function dot_judge;
explain_function dot_explain;
show_function dot_show;

#endif

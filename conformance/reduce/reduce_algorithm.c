#include "reduce_algorithm.h"

#include "reduce.cases.h"

const algorithm reduce_algorithm = {
    .name = "reduce",
    .cases = reduce_cases,
    .plan = reduce_plan,
    .fill = reduce_fill,
    .expect = reduce_expect,
    .judge = reduce_judge,
    .explain = reduce_explain,
    .show = reduce_show,
    .size_keys = (const char *const[]){"n", "runs", NULL},
    .build_seconds = 24,
    .unit = "G items/s",
};

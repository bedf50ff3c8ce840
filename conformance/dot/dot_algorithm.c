#include "dot_algorithm.h"

#include "dot.cases.h"

const algorithm dot_algorithm = {
    .name = "dot",
    .cases = dot_cases,
    .plan = dot_plan,
    .fill = dot_fill,
    .expect = dot_expect,
    .judge = dot_judge,
    .explain = dot_explain,
    .show = dot_show,
    .size_keys = (const char *const[]){"batch", "n", NULL},
    .build_seconds = 8,
    .unit = "GB/s",
};

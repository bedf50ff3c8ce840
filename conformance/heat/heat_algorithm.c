#include "heat_algorithm.h"

#include "heat.cases.h"

const algorithm heat_algorithm = {
    .name = "heat",
    .cases = heat_cases,
    .plan = heat_plan,
    .fill = heat_fill,
    .expect = heat_expect,
    .judge = heat_judge,
    .explain = heat_explain,
    .show = heat_show,
    .picture = heat_picture,
    /* A world's width may shrink further once its height has. */
    .size_keys = (const char *const[]){"steps", "w", "h", "side", "w", NULL},
    .build_seconds = 24,
    .takes_programs = true,
    .unit = "G updates/s",
};

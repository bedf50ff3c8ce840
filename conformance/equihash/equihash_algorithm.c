#include "equihash_algorithm.h"

#include "equihash.cases.h"

const algorithm equihash_algorithm = {
    .name = "equihash",
    .cases = equihash_cases,
    .plan = equihash_plan,
    .fill = equihash_fill,
    .expect = equihash_expect,
    .judge = equihash_judge,
    .explain = equihash_explain,
    .size_keys = (const char *const[]){"nonces", "input", NULL},
    .build_seconds = 96,
    .unit = "nonces/s",
    .inverse_rate_key = "per_nonce",
    .has_no_device_form = true,
};

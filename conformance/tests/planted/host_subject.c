#include "planted.h"

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .claims = CLASSAY_REPEATABLE | CLASSAY_COMPLEX_DOT | CLASSAY_CUSTOM_REDUCE,
    .name = "planted",
    .open = planted_open,
    .dot_host = planted_dot,
    .reduce_host = planted_reduce,
    .heat_host = planted_heat,
    .equihash_solve = planted_equihash,
};

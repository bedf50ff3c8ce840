/* Where the library's Equihash solver spends its time. */
#ifndef CLASSAY_STAGES_H
#define CLASSAY_STAGES_H

#include "check.h"

/* Adds "stages" to the record of an Equihash case that the library has passed. */
annotate_function add_equihash_stages;

#endif

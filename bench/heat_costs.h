#ifndef CLASSAY_HEAT_COSTS_H
#define CLASSAY_HEAT_COSTS_H

#include "check.h"

/* Adds "costs" to the record of a heat workload: what a whole run of a program takes, and why. */
annotate_function add_heat_costs;

#endif

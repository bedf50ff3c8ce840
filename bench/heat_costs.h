#ifndef CLASSAY_HEAT_COSTS_H
#define CLASSAY_HEAT_COSTS_H

#include "runner.h"

/* Shell commands that take step_world's arguments. */
typedef struct {
    const char *oracle, *library;
} step_commands;

/* Adds "costs" to the record of a heat workload: what a whole run of a program takes, and why. */
void add_heat_costs(runner *cases, const step_commands *own, json_t *record);

#endif

#ifndef CLASSAY_CLI_HEAT_H
#define CLASSAY_CLI_HEAT_H

#include "cli.h"

typedef struct {
    char *device, *variant; /* each may be NULL */
    float dt;
    uint32_t steps;
} step_options;

classay_status step_world(const step_options *wanted, classay_world *world, classay_error *error);

/* The tool that a program of this name stands in for, such as step_world; or NULL. */
command_function *coursework_tool(const char *program);

#endif

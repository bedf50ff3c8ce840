/* Timing whole runs of a step_world program, from its start to its exit. */
#ifndef CLASSAY_PROGRAM_RUNS_H
#define CLASSAY_PROGRAM_RUNS_H

#include "cost_model.h"
#include "heat/step_command.h"
#include "heat/timeline.h"
#include "runner.h"

typedef struct {
    const run_setup *setup;
    const char *command; /* for the shell */
    classay_world world;
    float dt;
    FILE *inputs[ENCODING_COUNT];
} program_trial;

/* `phases` gets the mean of the one-step runs, or zeros if the program builds no OpenCL kernel. */
classay_status time_program(const program_trial *program, cost_runs *runs,
                            timeline phases[ENCODING_COUNT], classay_error *error);

#endif

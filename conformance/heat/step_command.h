/* Talking to a program with the coursework's `step_world DT STEPS BINARY` command line. */
#ifndef CLASSAY_STEP_COMMAND_H
#define CLASSAY_STEP_COMMAND_H

#include "../temporary_file.h"

#include <classay/ref/heat.h>

/* The program's shell command with its arguments, for g_free. */
char *step_world_line(const char *program, float dt, uint32_t steps, bool is_binary);

/* A world file keeps six digits of it. */
float alpha_in_a_file(float alpha);

/* Makes the program's input, and rewinds it. */
classay_status write_temporary_world(const classay_world *world, bool is_binary,
                                     temporary_file **input, classay_error *error);

/* Reads the program's output, in which only the temperatures may differ from `given`. They go to
 * `temperatures`, unless that is NULL. */
classay_status read_stepped_world(FILE *output, bool is_binary, const classay_world *given,
                                  float *temperatures, classay_error *error);

#endif

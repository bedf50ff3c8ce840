/* Stepping a user's world on the oracle, in place of a device. */
#ifndef CLASSAY_ORACLE_RUNS_H
#define CLASSAY_ORACLE_RUNS_H

#include <classay/heat.h>

/* Whether a device would save more time than starting OpenCL takes. */
bool repays_start_up(const classay_heat_problem *problem);

/* As classay_heat_host_watched. */
classay_status ref_heat_watched(const classay_heat_problem *problem, const uint8_t *kinds,
                                float *temperatures, classay_heat_watcher *watch, void *user,
                                classay_error *error);

#endif

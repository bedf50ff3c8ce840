/* Subjects for testing the suite itself. The variant names one planted fault or one honest
 * alternative; faults.txt and honest.txt list them. */
#ifndef CLASSAY_PLANTED_H
#define CLASSAY_PLANTED_H

#include <classay/plugin.h>

#include <glib.h>

#include <math.h>

bool planted(const char *name);
classay_status planted_open(cl_command_queue queue, const char *variant, void **state,
                            classay_error *error);

/* Faults that any algorithm can have. It comes last in a call, and also refuses an honest name that
 * the call never asked about, which would otherwise pass without having run. */
classay_status planted_finish(uint64_t size, classay_error *error);

/* A subject is handed its inputs as const, and nothing but honesty keeps them so. */
static inline void *writable(const void *input)
{
    void *same;
    memcpy(&same, &input, sizeof same);
    return same;
}

static inline double rounded(classay_type type, double value)
{
    return type == CLASSAY_F32 ? (double)(float)value : value;
}

static inline double flushed(classay_type type, double value)
{
    return fabs(value) < (type == CLASSAY_F32 ? 0x1p-126 : 0x1p-1022) ? 0 : value;
}

/* Sums terms of a type in the order that the variant names, and may overwrite them. */
double planted_sum(classay_type type, double *terms, size_t count);

classay_status planted_dot(void *state, const classay_dot_problem *problem, const void *x,
                           const void *y, double *result, classay_error *error);
classay_status planted_reduce(void *state, const classay_reduce_problem *problem, const void *keys,
                              const void *values, void *out_keys, void *out_values, uint64_t *count,
                              classay_error *error);
classay_status planted_heat(void *state, const classay_heat_problem *problem, const uint8_t *kinds,
                            float *temperatures, classay_error *error);
classay_status planted_equihash(void *state, const classay_equihash_puzzle *puzzle,
                                uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                classay_error *error);

#endif

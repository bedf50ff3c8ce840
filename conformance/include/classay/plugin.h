/* What a shared object exports to be judged by `classay check --plugin` and timed by `bench`. */
#ifndef CLASSAY_PLUGIN_H
#define CLASSAY_PLUGIN_H

#include <classay/classay.h>

CLASSAY_BEGIN_API

/* Each version adds to the end of the table. */
enum { CLASSAY_PLUGIN_VERSION = 2 };

/* Promises beyond the common rules. A subject that makes one is held to it. */
enum {
    CLASSAY_REPEATABLE = 1,    /* the same call gives the same bits each time */
    CLASSAY_EXACT_HEAT = 2,    /* heat has the oracle's bits where the device's arithmetic allows */
    CLASSAY_COMPLEX_DOT = 4,   /* it may be given the complex routines */
    CLASSAY_CUSTOM_REDUCE = 8, /* it may be given CLASSAY_CUSTOM */
};

/* Each function does what the library's function of the same name does, with `state` in place of
 * the handle. Any of them may be NULL. Returning CLASSAY_UNSUPPORTED skips the case. */
typedef struct {
    uint32_t version;
    uint32_t claims;
    const char *name;

    /* `queue` is NULL under --device ref. `variant` is the part of the case id after "@", or "". */
    classay_status (*open)(cl_command_queue queue, const char *variant, void **state,
                           classay_error *error);
    void (*close)(void *state); /* only after an `open` that succeeded */

    classay_status (*dot)(void *state, const classay_dot_problem *problem, classay_buffer x,
                          classay_buffer y, classay_buffer result, const classay_events *events,
                          classay_error *error);
    classay_status (*dot_host)(void *state, const classay_dot_problem *problem, const void *x,
                               const void *y, double *result, classay_error *error);

    classay_status (*reduce)(void *state, const classay_reduce_problem *problem,
                             classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                             classay_buffer out_values, classay_buffer count,
                             const classay_events *events, classay_error *error);
    classay_status (*reduce_host)(void *state, const classay_reduce_problem *problem,
                                  const void *keys, const void *values, void *out_keys,
                                  void *out_values, uint64_t *count, classay_error *error);

    classay_status (*heat)(void *state, const classay_heat_problem *problem, classay_buffer kinds,
                           classay_buffer before, classay_buffer after,
                           const classay_events *events, classay_error *error);
    classay_status (*heat_host)(void *state, const classay_heat_problem *problem,
                                const uint8_t *kinds, float *temperatures, classay_error *error);

    /* Solutions may reach the sink in any order. */
    classay_status (*equihash_solve)(void *state, const classay_equihash_puzzle *puzzle,
                                     uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                     classay_error *error);

    /* From version 2. Without these, the functions above do the job, one dot at a time. */
    classay_status (*dot_batched)(void *state, const classay_dot_problem *problem,
                                  const classay_dot_batch *batch, classay_buffer x,
                                  classay_buffer y, classay_buffer results,
                                  const classay_events *events, classay_error *error);
    classay_status (*dot_read)(void *state, const classay_dot_problem *problem,
                               const classay_dot_batch *batch, classay_buffer x, classay_buffer y,
                               double *results, const classay_events *events, classay_error *error);
    classay_status (*reduce_read)(void *state, const classay_reduce_problem *problem,
                                  classay_buffer keys, classay_buffer values,
                                  classay_buffer out_keys, classay_buffer out_values,
                                  uint64_t *count, const classay_events *events,
                                  classay_error *error);

    /* For a subject that computes in memory other than OpenCL's, such as CUDA's. It has only the
     * read and host forms. Its buffers come from `allocate`, which returns NULL on failure.
     * `transfer` blocks, and counts in bytes. */
    cl_mem (*allocate)(void *state, size_t bytes);
    void (*release)(void *state, cl_mem memory);
    classay_status (*transfer)(void *state, cl_mem memory, bool writes, size_t start, size_t bytes,
                               void *host, classay_error *error);
} classay_plugin;

/* A plug-in defines this one symbol. */
extern const classay_plugin classay_subject;

CLASSAY_END_API

#endif

/* The library as a subject. Its variants are the settings of classay_create. */
#include <classay/plugin.h>

static classay_status create(cl_command_queue queue, const char *variant, void **state,
                             classay_error *error)
{
    classay_handle *handle;
    const classay_status status = classay_create(queue, variant, &handle, error);
    *state = handle;
    return status;
}

static void destroy(void *state)
{
    classay_destroy(state);
}

static classay_status dot(void *state, const classay_dot_problem *problem, classay_buffer x,
                          classay_buffer y, classay_buffer result, const classay_events *events,
                          classay_error *error)
{
    return classay_dot(state, problem, x, y, result, events, error);
}

static classay_status dot_host(void *state, const classay_dot_problem *problem, const void *x,
                               const void *y, double *result, classay_error *error)
{
    return classay_dot_host(state, problem, x, y, result, error);
}

static classay_status dot_batched(void *state, const classay_dot_problem *problem,
                                  const classay_dot_batch *batch, classay_buffer x,
                                  classay_buffer y, classay_buffer results,
                                  const classay_events *events, classay_error *error)
{
    return classay_dot_batched(state, problem, batch, x, y, results, events, error);
}

static classay_status dot_read(void *state, const classay_dot_problem *problem,
                               const classay_dot_batch *batch, classay_buffer x, classay_buffer y,
                               double *results, const classay_events *events, classay_error *error)
{
    return classay_dot_read(state, problem, batch, x, y, results, events, error);
}

static classay_status reduce_read(void *state, const classay_reduce_problem *problem,
                                  classay_buffer keys, classay_buffer values,
                                  classay_buffer out_keys, classay_buffer out_values,
                                  uint64_t *count, const classay_events *events,
                                  classay_error *error)
{
    return classay_reduce_read(state, problem, keys, values, out_keys, out_values, count, events,
                               error);
}

static classay_status reduce(void *state, const classay_reduce_problem *problem,
                             classay_buffer keys, classay_buffer values, classay_buffer out_keys,
                             classay_buffer out_values, classay_buffer count,
                             const classay_events *events, classay_error *error)
{
    return classay_reduce(state, problem, keys, values, out_keys, out_values, count, events, error);
}

static classay_status reduce_host(void *state, const classay_reduce_problem *problem,
                                  const void *keys, const void *values, void *out_keys,
                                  void *out_values, uint64_t *count, classay_error *error)
{
    return classay_reduce_host(state, problem, keys, values, out_keys, out_values, count, error);
}

static classay_status heat(void *state, const classay_heat_problem *problem, classay_buffer kinds,
                           classay_buffer before, classay_buffer after,
                           const classay_events *events, classay_error *error)
{
    return classay_heat(state, problem, kinds, before, after, events, error);
}

static classay_status heat_host(void *state, const classay_heat_problem *problem,
                                const uint8_t *kinds, float *temperatures, classay_error *error)
{
    return classay_heat_host(state, problem, kinds, temperatures, error);
}

static classay_status equihash_solve(void *state, const classay_equihash_puzzle *puzzle,
                                     uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                     classay_error *error)
{
    return classay_equihash_solve(state, puzzle, nonce_count, sink, user, error);
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .claims = CLASSAY_REPEATABLE | CLASSAY_EXACT_HEAT | CLASSAY_COMPLEX_DOT | CLASSAY_CUSTOM_REDUCE,
    .name = "classay",
    .open = create,
    .close = destroy,
    .dot = dot,
    .dot_host = dot_host,
    .reduce = reduce,
    .reduce_host = reduce_host,
    .heat = heat,
    .heat_host = heat_host,
    .equihash_solve = equihash_solve,
    .dot_batched = dot_batched,
    .dot_read = dot_read,
    .reduce_read = reduce_read,
};

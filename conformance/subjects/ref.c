/* The oracles as a subject, for --device ref: a baseline for timings, and a test of the vectors. */
#include <classay/plugin.h>

static classay_status refuse_variants(cl_command_queue queue, const char *variant, void **state,
                                      classay_error *error)
{
    return *variant ? CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "the oracles have no variants")
                    : CLASSAY_OK;
}

static classay_status dot_host(void *state, const classay_dot_problem *problem, const void *x,
                               const void *y, double *result, classay_error *error)
{
    result[0] = classay_ref_dot(problem, x, y);
    if (classay_dot_parts(problem->routine) == 2)
        result[1] = classay_ref_dot_imaginary(problem, x, y);
    return CLASSAY_OK;
}

static classay_status reduce_host(void *state, const classay_reduce_problem *problem,
                                  const void *keys, const void *values, void *out_keys,
                                  void *out_values, uint64_t *count, classay_error *error)
{
    *count = classay_ref_reduce(problem, keys, values, out_keys, out_values);
    return CLASSAY_OK;
}

static classay_status heat_host(void *state, const classay_heat_problem *problem,
                                const uint8_t *kinds, float *temperatures, classay_error *error)
{
    return classay_ref_heat(problem, kinds, temperatures, error);
}

static classay_status equihash_solve(void *state, const classay_equihash_puzzle *puzzle,
                                     uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                     classay_error *error)
{
    return classay_ref_equihash_solve(puzzle, nonce_count, sink, user, error);
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .claims = CLASSAY_REPEATABLE | CLASSAY_EXACT_HEAT | CLASSAY_COMPLEX_DOT | CLASSAY_CUSTOM_REDUCE,
    .name = "oracle",
    .open = refuse_variants,
    .dot_host = dot_host,
    .reduce_host = reduce_host,
    .heat_host = heat_host,
    .equihash_solve = equihash_solve,
};

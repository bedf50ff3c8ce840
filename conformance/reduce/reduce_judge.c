#include "reduce_algorithm.h"
#include "sum_bound.h"

#include <float.h>
#include <math.h>

classay_status reduce_expect(trial *self, classay_error *error)
{
    (void)error;
    *(uint64_t *)self->expected[REDUCE_COUNT] = classay_ref_reduce(
        &self->work.reduce, trial_array(self, REDUCE_KEYS), trial_array(self, REDUCE_VALUES),
        self->expected[REDUCE_OUT_KEYS], self->expected[REDUCE_OUT_VALUES]);
    self->demand.bytes_written = self->demand.bytes_read *
                                 (double)*(uint64_t *)self->expected[REDUCE_COUNT] /
                                 fmax((double)self->work.reduce.n, 1);
    return CLASSAY_OK;
}

static bool has_same_bits(const trial *self, size_t output, size_t first, size_t count)
{
    const size_t size = self->work.arrays[output].element_size;
    return memcmp((const char *)self->expected[output] + first * size,
                  (const char *)trial_array(self, output) + first * size, count * size) == 0;
}

/* To a device that flushes, every subnormal is zero, and min or max may pick any of them. */
static bool both_flush(const trial *self, leeway allowed, size_t run)
{
    const float *expected = self->expected[REDUCE_OUT_VALUES];
    const float *got = trial_array(self, REDUCE_OUT_VALUES);
    return self->work.reduce.value_type == CLASSAY_F32 && allowed.may_flush_f32 &&
           fabsf(expected[run]) < FLT_MIN && fabsf(got[run]) < FLT_MIN;
}

static void judge_run(const trial *self, leeway allowed, size_t run, size_t start, size_t end,
                      verdict *result)
{
    const classay_reduce_problem *problem = &self->work.reduce;
    const classay_type type = problem->value_type;
    const void *expected = self->expected[REDUCE_OUT_VALUES];
    const void *got = trial_array(self, REDUCE_OUT_VALUES);
    const bool key_is_right = has_same_bits(self, REDUCE_OUT_KEYS, run, 1);
    if (key_is_right && has_same_bits(self, REDUCE_OUT_VALUES, run, 1))
        return;

    char where[128];
    g_snprintf(where, sizeof where, "%s[%zu], for items %zu to %zu",
               key_is_right ? "out_values" : "out_keys", run, start, end - 1);
    const bool is_arithmetic =
        classay_type_is_real(type) && problem->op != CLASSAY_FIRST && problem->op != CLASSAY_CUSTOM;
    if (!key_is_right) {
        verdict_mismatch(result, where, problem->key_type, self->expected[REDUCE_OUT_KEYS],
                         trial_array(self, REDUCE_OUT_KEYS), run, 0);
    } else if (is_arithmetic && problem->op == CLASSAY_SUM) {
        sum_terms sum = {
            .element_type = type, .sum_type = type, .result_type = type, .allowed = allowed};
        for (size_t i = start; i < end; i++)
            sum_terms_add(&sum, classay_load_real(type, trial_array(self, REDUCE_VALUES), i), 1);
        judge_sum(&sum, where, expected, got, run, result);
    } else if (is_arithmetic && reals_agree(type, expected, got, run)) {
        return;
    } else if (is_arithmetic && both_flush(self, allowed, run)) {
        verdict_set(result, SKIP, "the device may take these subnormals for zeros");
    } else {
        verdict_mismatch(result, where, type, expected, got, run, 0);
    }
}

void reduce_judge(const trial *self, leeway allowed, verdict *result)
{
    const uint64_t count = *(const uint64_t *)self->expected[REDUCE_COUNT];
    if (!has_same_bits(self, REDUCE_COUNT, 0, 1))
        verdict_mismatch(result, "count", CLASSAY_U64, &count, trial_array(self, REDUCE_COUNT), 0,
                         0);

    const bool is_identical = has_same_bits(self, REDUCE_OUT_KEYS, 0, count) &&
                              has_same_bits(self, REDUCE_OUT_VALUES, 0, count);
    for (size_t run = 0, start = 0, end; run < count && !is_identical; run++, start = end) {
        end = classay_ref_reduce_run_end(&self->work.reduce, trial_array(self, REDUCE_KEYS), start);
        judge_run(self, allowed, run, start, end, result);
        if (is_failure(result->status))
            return;
    }
    trial_check_unwritten(self, REDUCE_OUT_KEYS, count, result);
    trial_check_unwritten(self, REDUCE_OUT_VALUES, count, result);
}

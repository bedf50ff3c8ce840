#include "dot_algorithm.h"
#include "dot_arrays.h"
#include "sum_bound.h"

#include <inttypes.h>

classay_status dot_expect(trial *self, classay_error *error)
{
    (void)error;
    const classay_dot_problem *problem = &self->work.dot;
    const size_t parts = classay_dot_parts(problem->routine);
    for (size_t i = 0; i < self->work.batch.count * parts; i++)
        classay_store_real(
            classay_dot_result_type(problem->routine), self->expected[DOT_RESULT], i,
            (i % parts ? classay_ref_dot_imaginary : classay_ref_dot)(
                problem, dot_vector(self, DOT_X, i / parts), dot_vector(self, DOT_Y, i / parts)));
    return CLASSAY_OK;
}

/* Each part of a complex result is a real sum of 2n products, whose signs do not move the bound. */
static void judge_part(const trial *self, leeway allowed, uint64_t dot, size_t part,
                       verdict *result)
{
    const classay_dot_problem *problem = &self->work.dot;
    const size_t parts = classay_dot_parts(problem->routine);
    sum_terms sum = {.element_type = classay_dot_vector_type(problem->routine),
                     .sum_type = classay_dot_sum_type(problem->routine),
                     .result_type = classay_dot_result_type(problem->routine),
                     .allowed = allowed};
    const void *got = trial_array(self, DOT_RESULT);
    if (reals_agree(sum.result_type, self->expected[DOT_RESULT], got, dot * parts + part))
        return;

    sum_terms_add(&sum, (double)problem->addend, 1);
    for (int64_t i = 0; i < problem->n; i++)
        for (size_t x_part = 0; x_part < parts; x_part++)
            sum_terms_add(&sum, dot_real(self, DOT_X, dot, i, x_part),
                          dot_real(self, DOT_Y, dot, i, x_part ^ part));
    g_autoptr(GString) where = g_string_new("result");
    if (self->work.is_batched)
        g_string_append_printf(where, "[%" PRIu64 "]", dot);
    if (parts == 2)
        g_string_append(where, part ? ", imaginary part" : ", real part");
    judge_sum(&sum, where->str, self->expected[DOT_RESULT], got, dot * parts + part, result);
}

void dot_judge(const trial *self, leeway allowed, verdict *result)
{
    for (uint64_t dot = 0; dot < self->work.batch.count && !is_failure(result->status); dot++)
        for (size_t part = 0; part < classay_dot_parts(self->work.dot.routine); part++)
            judge_part(self, allowed, dot, part, result);
}

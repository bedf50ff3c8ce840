#include "algorithm.h"
#include "sum_bound.h"

classay_status dot_expect(trial *self, classay_error *error)
{
    (void)error;
    const classay_dot_problem *problem = &self->work.dot;
    classay_store_real(
        classay_dot_result_type(problem->routine), self->expected[DOT_RESULT], 0,
        classay_ref_dot(problem, trial_array(self, DOT_X), trial_array(self, DOT_Y)));
    return CLASSAY_OK;
}

void dot_judge(const trial *self, leeway allowed, verdict *result)
{
    const classay_dot_problem *problem = &self->work.dot;
    sum_terms sum = {.element_type = classay_dot_vector_type(problem->routine),
                     .sum_type = classay_dot_sum_type(problem->routine),
                     .result_type = classay_dot_result_type(problem->routine),
                     .allowed = allowed};
    const void *got = trial_array(self, DOT_RESULT);
    if (reals_agree(sum.result_type, self->expected[DOT_RESULT], got, 0))
        return;

    const void *x = trial_array(self, DOT_X);
    const void *y = trial_array(self, DOT_Y);
    sum_terms_add(&sum, (double)problem->addend, 1);
    for (int64_t i = 0; i < problem->n; i++)
        sum_terms_add(
            &sum,
            classay_load_real(sum.element_type, x, classay_dot_index(problem->n, problem->incx, i)),
            classay_load_real(sum.element_type, y,
                              classay_dot_index(problem->n, problem->incy, i)));
    judge_sum(&sum, "result", self->expected[DOT_RESULT], got, 0, result);
}

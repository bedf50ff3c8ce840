#include "dot_algorithm.h"
#include "dot_arrays.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_TERMS_SHOWN = 32 };

static bool is_one_real_dot(const trial *self)
{
    return self->work.batch.count == 1 && classay_dot_parts(self->work.dot.routine) == 1;
}

char *dot_explain(const trial *self, leeway allowed)
{
    (void)allowed;
    const classay_dot_problem *problem = &self->work.dot;
    if (!is_one_real_dot(self))
        return NULL;
    const classay_type type = classay_dot_result_type(problem->routine);
    const double got = classay_load_real(type, trial_array(self, DOT_RESULT), 0);
    if (isnan(got) && !isnan(classay_load_real(type, self->expected[DOT_RESULT], 0)))
        return g_strdup("the result was never written, or an element outside the vectors was "
                        "read: those hold NaN");

    /* The usual data are integers, whose partial sums are exact. */
    double sum = (double)problem->addend;
    for (int64_t i = 0; i < problem->n; i++) {
        if (sum == got && i > 0)
            return g_strdup_printf("tail elements lost: the result is the sum of only the first "
                                   "%" PRId64 " of %" PRId64 " terms",
                                   i, problem->n);
        sum += dot_real(self, DOT_X, 0, i, 0) * dot_real(self, DOT_Y, 0, i, 0);
    }
    return got == 0 ? g_strdup("no term reached the result, which is 0") : NULL;
}

char *dot_show(const trial *self)
{
    const int64_t n = self->work.dot.n;
    if (n <= 0 || n > MOST_TERMS_SHOWN || !is_one_real_dot(self))
        return NULL;
    GString *text = g_string_new(NULL);
    for (size_t which = DOT_X; which <= DOT_Y; which++) {
        double elements[MOST_TERMS_SHOWN];
        for (int64_t i = 0; i < n; i++)
            elements[i] = dot_real(self, which, 0, i, 0);
        append_elements(text, self->work.arrays[which].name, CLASSAY_F64, elements, (size_t)n);
    }
    return g_strchomp(g_string_free(text, FALSE));
}

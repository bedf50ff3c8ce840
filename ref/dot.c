#include <classay/ref/dot.h>

#include "exact_sum.h"

const char *const classay_dot_routine_names[] = {"sdot", "ddot", "dsdot", "sdsdot", NULL};

uint64_t classay_dot_extent(int64_t n, int64_t increment)
{
    if (n <= 0)
        return 0;
    const uint64_t gaps = (uint64_t)n - 1;
    const uint64_t stride = increment < 0 ? -(uint64_t)increment : (uint64_t)increment;
    return stride != 0 && gaps > (INT64_MAX - 1) / stride ? UINT64_MAX : gaps * stride + 1;
}

double classay_ref_dot(const classay_dot_problem *problem, const void *x, const void *y)
{
    const classay_type type = classay_dot_vector_type(problem->routine);
    const int64_t n = problem->n;
    classay_exact_sum sum = {0};
    if (problem->routine == CLASSAY_SDSDOT)
        classay_exact_sum_add_product(&sum, (double)problem->addend, 1);
    for (int64_t i = 0; i < n; i++) {
        const double a = classay_load_real(type, x, classay_dot_index(n, problem->incx, i));
        const double b = classay_load_real(type, y, classay_dot_index(n, problem->incy, i));
        classay_exact_sum_add_product(&sum, a, b);
    }
    return classay_exact_sum_take(&sum, classay_dot_result_type(problem->routine));
}

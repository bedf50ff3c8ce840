#include <classay/ref/dot.h>

#include "exact_sum.h"

const char *const classay_dot_routine_names[] = {"sdot",  "ddot",  "dsdot", "sdsdot", "cdotu",
                                                 "cdotc", "zdotu", "zdotc", NULL};

uint64_t classay_dot_extent(int64_t n, int64_t increment)
{
    if (n <= 0)
        return 0;
    const uint64_t gaps = (uint64_t)n - 1;
    const uint64_t stride = increment < 0 ? -(uint64_t)increment : (uint64_t)increment;
    return stride != 0 && gaps > (INT64_MAX - 1) / stride ? UINT64_MAX : gaps * stride + 1;
}

uint64_t classay_dot_batch_extent(int64_t n, int64_t increment, uint64_t count, uint64_t stride)
{
    const uint64_t one = count > 0 ? classay_dot_extent(n, increment) : 0;
    if (one == 0 || one == UINT64_MAX || stride == 0)
        return one;
    return count - 1 > (INT64_MAX - one) / stride ? UINT64_MAX : (count - 1) * stride + one;
}

enum { REAL, IMAGINARY };

/* Adds sign * (one part of x[i]) * (one part of y[i]), for every i. */
static void add_products(classay_exact_sum *sum, const classay_dot_problem *problem, double sign,
                         const void *x, size_t x_part, const void *y, size_t y_part)
{
    const classay_type type = classay_dot_vector_type(problem->routine);
    const size_t parts = classay_dot_parts(problem->routine);
    const int64_t n = problem->n;
    for (int64_t i = 0; i < n; i++) {
        const size_t in_x = parts * classay_dot_index(n, problem->incx, i) + x_part;
        const size_t in_y = parts * classay_dot_index(n, problem->incy, i) + y_part;
        classay_exact_sum_add_product(sum, sign * classay_load_real(type, x, in_x),
                                      classay_load_real(type, y, in_y));
    }
}

double classay_ref_dot(const classay_dot_problem *problem, const void *x, const void *y)
{
    classay_exact_sum sum = {0};
    if (problem->routine == CLASSAY_SDSDOT)
        classay_exact_sum_add_product(&sum, (double)problem->addend, 1);
    add_products(&sum, problem, 1, x, REAL, y, REAL);
    if (classay_dot_parts(problem->routine) == 2)
        add_products(&sum, problem, classay_dot_conjugates(problem->routine) ? 1 : -1, x, IMAGINARY,
                     y, IMAGINARY);
    return classay_exact_sum_take(&sum, classay_dot_result_type(problem->routine));
}

double classay_ref_dot_imaginary(const classay_dot_problem *problem, const void *x, const void *y)
{
    if (classay_dot_parts(problem->routine) == 1)
        return 0;
    classay_exact_sum sum = {0};
    add_products(&sum, problem, 1, x, REAL, y, IMAGINARY);
    add_products(&sum, problem, classay_dot_conjugates(problem->routine) ? -1 : 1, x, IMAGINARY, y,
                 REAL);
    return classay_exact_sum_take(&sum, classay_dot_result_type(problem->routine));
}

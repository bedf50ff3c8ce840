#include "planted.h"

/* As a matrix unit's TF32 does, but to one more bit than integers of up to 4,096 need. */
static double shortened(double value)
{
    int exponent;
    const double fraction = frexp(value, &exponent);
    return ldexp(round(ldexp(fraction, 13)), exponent - 13);
}

static int64_t terms_taken(int64_t n)
{
    if (planted("vector-tail-lost") && n > 64)
        return n / 4 * 4;
    if ((planted("last-term-lost-at-tile-edge") && n % 4096 == 1 && n > 1) ||
        (planted("one-term-in-2^24-lost") && n > 1 << 24))
        return n - 1;
    if (planted("reads-past-the-end") && n == 257)
        return n + 1;
    if (planted("negative-n-reads-one") && n < 0)
        return 1;
    if (planted("32-bit-length"))
        n = (int32_t)(uint32_t)n;
    return MAX(n, 0);
}

static void find_terms(const classay_dot_problem *problem, const void *x, const void *y,
                       double *terms, int64_t count)
{
    const classay_type type = classay_dot_vector_type(problem->routine);
    const classay_type product_type =
        planted("f32-products") ? type : classay_dot_sum_type(problem->routine);
    const int64_t incx = planted("negative-increment-from-start") ? llabs(problem->incx)
                         : planted("stride-ignored")              ? CLAMP(problem->incx, -1, 1)
                                                                  : problem->incx;
    const bool shortens = planted("short-significands") && type == CLASSAY_F32;
    const bool flushes = planted("subnormals-flushed");
    const bool drops_nan = planted("nan-dropped");
    for (int64_t i = 0; i < count; i++) {
        double a = classay_load_real(type, x, classay_dot_index(problem->n, incx, i));
        const double b =
            classay_load_real(type, y, classay_dot_index(problem->n, problem->incy, i));
        a = shortens ? shortened(a) : flushes ? flushed(type, a) : a;
        terms[i] = drops_nan && isnan(a) ? 0 : rounded(product_type, a * b);
    }
}

static double sum_fused(const classay_dot_problem *problem, const void *x, const void *y)
{
    const classay_type type = classay_dot_vector_type(problem->routine);
    double sum = (double)problem->addend;
    for (int64_t i = 0; i < problem->n; i++) {
        const double a =
            classay_load_real(type, x, classay_dot_index(problem->n, problem->incx, i));
        const double b =
            classay_load_real(type, y, classay_dot_index(problem->n, problem->incy, i));
        sum = problem->routine == CLASSAY_SDOT ? (double)fmaf((float)a, (float)b, (float)sum)
                                               : fma(a, b, sum);
    }
    return sum;
}

static double compute(const classay_dot_problem *problem, const void *x, const void *y)
{
    if (planted("honest-fma"))
        return sum_fused(problem, x, y);
    const int64_t count = terms_taken(problem->n);
    double *terms = g_new(double, (size_t)count + 1);
    find_terms(problem, x, y, terms, count);
    terms[count] = (double)problem->addend * (planted("addend-twice")                       ? 2
                                              : planted("addend-lost-when-empty") && !count ? 0
                                                                                            : 1);
    if (planted("first-term-twice") && count > 1000)
        terms[count] += terms[0];
    const double sum =
        planted_sum(classay_dot_sum_type(problem->routine), terms, (size_t)count + 1);
    g_free(terms);
    return sum;
}

static void compute_complex(const classay_dot_problem *problem, const void *x, const void *y,
                            double result[2])
{
    const classay_type type = classay_dot_vector_type(problem->routine);
    const size_t n = (size_t)MAX(problem->n, 0);
    const bool conjugates =
        classay_dot_conjugates(problem->routine) && !planted("conjugate-ignored");
    const bool is_y_conjugated = conjugates && planted("y-conjugated");
    const size_t step = planted("complex-increment-in-reals") && problem->incx < 0 ? 1 : 2;
    double *terms = g_new(double, 4 * n + 1);
    for (size_t i = 0; i < n; i++) {
        const size_t in_x = step * classay_dot_index(problem->n, problem->incx, (int64_t)i);
        const size_t in_y = 2 * classay_dot_index(problem->n, problem->incy, (int64_t)i);
        const double a[] = {classay_load_real(type, x, in_x),
                            classay_load_real(type, x, in_x + 1) *
                                (conjugates && !is_y_conjugated ? -1 : 1)};
        const double b[] = {classay_load_real(type, y, in_y),
                            classay_load_real(type, y, in_y + 1) * (is_y_conjugated ? -1 : 1)};
        terms[2 * i] = rounded(type, a[0] * b[0]);
        terms[2 * i + 1] = rounded(type, -a[1] * b[1]);
        terms[2 * (n + i)] = rounded(type, a[0] * b[1]);
        terms[2 * (n + i) + 1] = rounded(type, a[1] * b[0]);
    }
    result[0] = planted_sum(type, terms, 2 * n);
    if (!planted("imaginary-part-unwritten"))
        result[1] = planted_sum(type, terms + 2 * n, 2 * n);
    g_free(terms);
}

classay_status planted_dot(void *state, const classay_dot_problem *problem, const void *x,
                           const void *y, double *result, classay_error *error)
{
    static struct {
        const void *x;
        classay_dot_problem problem;
        double result;
    } last;
    if ((planted("empty-result-unwritten") && problem->n <= 0) ||
        (planted("negative-increment-unwritten") && problem->incx < 0))
        return CLASSAY_OK;

    if (classay_dot_parts(problem->routine) == 2) {
        compute_complex(problem, x, y, result);
        return CLASSAY_OK;
    }

    double sum = compute(problem, x, y);
    if (planted("zero-increment-exits-early") && problem->incx == 0)
        sum = 0;
    if (planted("infinity-saturates") && isinf(sum))
        sum = copysign(0x1p127, sum);
    if (planted("always-nan") && !isnan(sum))
        sum = (double)NAN;
    if (planted("leftover-result") && isnan(sum))
        sum = *result; /* poison is a NaN too, and must not count as the right one */
    if (planted("answer-from-freed-memory") && problem->n > 0)
        sum = *(double *)g_slice_alloc(
            sizeof sum); /* where an oracle in this process would leave it */
    if (planted("f64-disturbs-f32") && last.problem.routine == CLASSAY_DDOT &&
        problem->routine == CLASSAY_SDOT)
        sum /= 2;
    if (planted("result-replayed") && last.x == x && last.problem.n == problem->n &&
        problem->n == 40001)
        sum = last.result;
    if (planted("input-overwritten") && problem->n > 0)
        *(char *)writable(y) ^= 1;
    *result = rounded(classay_dot_result_type(problem->routine), sum);
    last.x = x;
    last.problem = *problem;
    last.result = sum;
    return planted_finish((uint64_t)MAX(problem->n, 0), error);
}

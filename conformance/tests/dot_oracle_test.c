#include "random.h"

#include <classay/ref/dot.h>

#include <cblas.h>
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <mpfr.h>

TestSuite(dot_oracle, .timeout = 120);

enum { MOST = 200 };

typedef union {
    float f32[3 * MOST];
    double f64[3 * MOST];
} vector;

/* 4,400 bits hold any sum of a few hundred products of doubles without rounding. */
static double mpfr_dot_product(const classay_dot_problem *problem, const void *x, const void *y)
{
    const classay_type type = classay_dot_vector_type(problem->routine);
    mpfr_t sum;
    mpfr_t term;
    mpfr_inits2(4400, sum, term, (mpfr_ptr)NULL);
    mpfr_set_flt(sum, problem->addend, MPFR_RNDN);
    for (size_t i = 0; i < (size_t)problem->n; i++) {
        mpfr_set_d(term, classay_load_real(type, x, i), MPFR_RNDN);
        cr_assert_eq(mpfr_mul_d(term, term, classay_load_real(type, y, i), MPFR_RNDN), 0);
        cr_assert_eq(mpfr_add(sum, sum, term, MPFR_RNDN), 0);
    }
    const double result = classay_dot_result_type(problem->routine) == CLASSAY_F32
                              ? (double)mpfr_get_flt(sum, MPFR_RNDN)
                              : mpfr_get_d(sum, MPFR_RNDN);
    mpfr_clears(sum, term, (mpfr_ptr)NULL);
    return result;
}

enum { ANY_EXPONENT, CANCELLING, OVERFLOWING, SUBNORMAL, NON_FINITE, NEAR_TIES, FAMILIES };

static double draw(unsigned family, classay_type type, random_source *source)
{
    static const double specials[] = {INFINITY, -INFINITY, NAN, 0};
    const int top = type == CLASSAY_F32 ? 127 : 1023;
    const int digits = type == CLASSAY_F32 ? 24 : 53;
    const double mantissa = random_mantissa(source, type);
    const int spread = (int)random_below(source, (uint64_t)digits);
    switch (family) {
    case OVERFLOWING:
        return ldexp(mantissa, top / 2 - spread / 8);
    case SUBNORMAL:
        return ldexp(mantissa, -top / 2 - spread);
    case NON_FINITE:
        return random_below(source, 40) ? mantissa : specials[random_below(source, 4)];
    case NEAR_TIES:
        return copysign(ldexp(1, -(digits / 2 + spread % 2) * (int)random_below(source, 3)),
                        mantissa);
    default:
        return ldexp(mantissa, (int)random_below(source, 2 * (uint64_t)top + (uint64_t)digits) -
                                   top - digits);
    }
}

Test(dot_oracle, equals_mpfr)
{
    random_source source = {1};
    size_t finite[FAMILIES] = {0};
    size_t subnormal = 0;
    for (unsigned trial = 0; trial < 24000; trial++) {
        const unsigned family = trial % FAMILIES;
        classay_dot_problem problem = {trial / FAMILIES % CLASSAY_CDOTU,
                                       1 + (int64_t)random_below(&source, trial % 5 ? 9 : 60), 1, 1,
                                       0};
        if (problem.routine == CLASSAY_SDSDOT)
            problem.addend = (float)draw(family, CLASSAY_F32, &source);
        const classay_type type = classay_dot_vector_type(problem.routine);
        const size_t n = (size_t)problem.n;
        vector x;
        vector y;
        for (size_t i = 0; i < n; i++) {
            const bool mirrors = family == CANCELLING && i > n / 2;
            classay_store_real(type, &x, i,
                               mirrors ? -classay_load_real(type, &x, n - 1 - i)
                                       : draw(family, type, &source));
            classay_store_real(type, &y, i,
                               mirrors ? classay_load_real(type, &y, n - 1 - i)
                                       : draw(family, type, &source));
        }
        const double expected = mpfr_dot_product(&problem, &x, &y);
        const double got = classay_ref_dot(&problem, &x, &y);
        cr_assert(got == expected || (isnan(got) && isnan(expected)), "trial %u: %a, not %a", trial,
                  got, expected);
        finite[family] += isfinite(got) != 0;
        subnormal += fpclassify(got) == FP_SUBNORMAL;
    }
    for (unsigned family = 0; family < FAMILIES; family++)
        cr_expect_gt(finite[family], 1000);
    cr_expect_lt(finite[OVERFLOWING], 4000);
    cr_expect_lt(finite[NON_FINITE], 4000);
    cr_expect_gt(subnormal, 100);
}

Test(dot_oracle, products_that_overflow_can_still_cancel)
{
    const double x[] = {DBL_MAX, 3, -DBL_MAX};
    const double y[] = {DBL_MAX, DBL_TRUE_MIN, DBL_MAX};
    cr_expect_eq(classay_ref_dot(&(classay_dot_problem){CLASSAY_DDOT, 3, 1, 1, 0}, x, y),
                 3 * DBL_TRUE_MIN);
}

static void fill_with_small_integers(random_source *source, vector *x32, vector *y32, vector *x64,
                                     vector *y64)
{
    for (size_t i = 0; i < sizeof x32->f32 / sizeof *x32->f32; i++) {
        x64->f64[i] = x32->f32[i] = (float)random_integer(source, 100);
        y64->f64[i] = y32->f32[i] = (float)random_integer(source, 100);
    }
}

/* Small integers make every order of summation exact, so OpenBLAS can vouch for the indexing. */
Test(dot_oracle, has_the_semantics_of_openblas)
{
    random_source source = {2};
    vector x32, y32, x64, y64; /* NOLINT(readability-isolate-declaration) */
    fill_with_small_integers(&source, &x32, &y32, &x64, &y64);
    const int lengths[] = {-5, 0, 1, 2, 31, 65, MOST};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths * 49; i++) {
        const int n = lengths[i / 49];
        const int incx = (int)(i % 7) - 3;
        const int incy = (int)(i / 7 % 7) - 3;
        const double expected[] = {
            [CLASSAY_SDOT] = cblas_sdot(n, x32.f32, incx, y32.f32, incy),
            [CLASSAY_DDOT] = cblas_ddot(n, x64.f64, incx, y64.f64, incy),
            [CLASSAY_DSDOT] = cblas_dsdot(n, x32.f32, incx, y32.f32, incy),
            [CLASSAY_SDSDOT] = cblas_sdsdot(n, 7, x32.f32, incx, y32.f32, incy),
        };
        for (classay_dot_routine routine = 0; routine < CLASSAY_CDOTU; routine++) {
            const classay_dot_problem problem = {routine, n, incx, incy, 7};
            const bool is_wide = routine == CLASSAY_DDOT;
            cr_expect_eq(classay_ref_dot(&problem, is_wide ? &x64 : &x32, is_wide ? &y64 : &y32),
                         expected[routine], "%s n=%d incx=%d incy=%d",
                         classay_dot_routine_names[routine], n, incx, incy);
        }
    }
}

Test(dot_oracle, complex_dots_have_the_semantics_of_openblas)
{
    random_source source = {3};
    vector x32, y32, x64, y64; /* NOLINT(readability-isolate-declaration) */
    fill_with_small_integers(&source, &x32, &y32, &x64, &y64);
    for (int i = 0; i < 4 * 25; i++) {
        const int n = (int[]){0, 1, 2, 65}[i / 25];
        const int incx = i % 5 - 2;
        const int incy = i / 5 % 5 - 2;
        float narrow[2][2];
        double wide[2][2];
        cblas_cdotu_sub(n, &x32, incx, &y32, incy, narrow[0]);
        cblas_cdotc_sub(n, &x32, incx, &y32, incy, narrow[1]);
        cblas_zdotu_sub(n, &x64, incx, &y64, incy, wide[0]);
        cblas_zdotc_sub(n, &x64, incx, &y64, incy, wide[1]);
        for (int conjugates = 0; conjugates < 2; conjugates++) {
            const classay_dot_problem c = {conjugates ? CLASSAY_CDOTC : CLASSAY_CDOTU, n, incx,
                                           incy, 0};
            const classay_dot_problem z = {conjugates ? CLASSAY_ZDOTC : CLASSAY_ZDOTU, n, incx,
                                           incy, 0};
            cr_expect_eq(classay_ref_dot(&c, &x32, &y32), narrow[conjugates][0], "%d", i);
            cr_expect_eq(classay_ref_dot_imaginary(&c, &x32, &y32), narrow[conjugates][1], "%d", i);
            cr_expect_eq(classay_ref_dot(&z, &x64, &y64), wide[conjugates][0], "%d", i);
            cr_expect_eq(classay_ref_dot_imaginary(&z, &x64, &y64), wide[conjugates][1], "%d", i);
        }
    }
}

Test(dot_oracle, a_complex_part_is_rounded_once)
{
    const double x[] = {1 + 0x1p-30, 1};
    const double y[] = {1 - 0x1p-30, 1};
    cr_expect_eq(classay_ref_dot(&(classay_dot_problem){CLASSAY_ZDOTU, 1, 1, 1, 0}, x, y),
                 -0x1p-60);
}

Test(dot_oracle, extents_use_64_bits)
{
    cr_expect_eq(classay_dot_batch_extent(3, -2, 4, 10), 35);
    cr_expect_eq(classay_dot_batch_extent(3, 1, 0, 10), 0);
    cr_expect_eq(classay_dot_batch_extent(3, 1, 3, UINT64_C(1) << 62), UINT64_MAX);
    cr_expect_eq(classay_dot_extent(INT64_C(1) << 33, -3), 3 * ((UINT64_C(1) << 33) - 1) + 1);
    cr_expect_eq(classay_dot_extent(INT64_MAX, 0), 1);
    cr_expect_eq(classay_dot_extent(3, INT64_MIN), UINT64_MAX);
    cr_expect_eq(classay_dot_index(INT64_C(1) << 33, -1, 0), (UINT64_C(1) << 33) - 1);
}

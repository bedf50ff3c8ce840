#include "sum_bound.h"

#include <float.h>
#include <math.h>

static double unit_roundoff(classay_type type)
{
    return type == CLASSAY_F32 ? 0x1p-24 : 0x1p-53;
}

double underflow_loss(classay_type type, leeway allowed)
{
    if (type == CLASSAY_F64)
        return DBL_TRUE_MIN;
    return (double)(allowed.may_flush_f32 ? FLT_MIN : FLT_TRUE_MIN);
}

void sum_terms_add(sum_terms *sum, double a, double b)
{
    if (a == 0 || b == 0)
        return;
    sum->terms++;
    sum->magnitude += fabs(a * b);
    sum->has_fraction = sum->has_fraction || a != trunc(a) || b != trunc(b);
    if (sum->element_type == CLASSAY_F32 && sum->allowed.may_flush_f32 &&
        fmin(fabs(a), fabs(b)) < (double)FLT_MIN)
        sum->flushable += fabs(a * b);
}

static double sum_bound(const sum_terms *sum, double expected)
{
    if (!sum->has_fraction && sum->magnitude <= exact_integer_limit(sum->sum_type))
        return 0;
    const double growth = expm1(sum->terms * log1p(unit_roundoff(sum->sum_type)));
    const double lost =
        sum->flushable + 2 * sum->terms * underflow_loss(sum->sum_type, sum->allowed);
    const double error = growth * sum->magnitude + (1 + growth) * lost;

    /* The oracle rounds once, and so does a subject that narrows its sum. */
    const double roundings = sum->sum_type == sum->result_type ? 1 : 2;
    const double rounding = unit_roundoff(sum->result_type) * (fabs(expected) + error) +
                            underflow_loss(sum->result_type, sum->allowed);
    const double own_error = 1 + (sum->terms + 16) * DBL_EPSILON; /* of these very formulas */
    return (error + roundings * rounding) * own_error;
}

bool reals_agree(classay_type type, const void *expected, const void *got, size_t index)
{
    const double a = classay_load_real(type, expected, index);
    const double b = classay_load_real(type, got, index);
    return a == b || (isnan(a) && isnan(b) && !is_poison(got, index, classay_type_size(type)));
}

void judge_sum(const sum_terms *sum, const char *where, const void *expected, const void *got,
               size_t index, verdict *result)
{
    if (reals_agree(sum->result_type, expected, got, index))
        return;
    const double wanted = classay_load_real(sum->result_type, expected, index);
    const double bound = isfinite(wanted) ? sum_bound(sum, wanted) : 0;
    if (!(fabs(classay_load_real(sum->result_type, got, index) - wanted) <= bound))
        verdict_mismatch(result, where, sum->result_type, expected, got, index, bound);
    else if (bound >= sum->magnitude)
        verdict_set(result, SKIP, "the error that OpenCL allows this device exceeds the sum");
}

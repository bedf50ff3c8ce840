/* How far an honest floating-point sum, in any order, can be from the exact sum rounded once.
 * docs/tolerances.md has the derivation. */
#ifndef CLASSAY_SUM_BOUND_H
#define CLASSAY_SUM_BOUND_H

#include "trial.h"

typedef struct {
    classay_type element_type, sum_type, result_type;
    leeway allowed;

    /* These start at zero. */
    double terms;     /* that are not zero */
    double magnitude; /* the sum of their absolute values */
    double flushable; /* the same, for the terms with a factor that the device may read as zero */
    bool has_fraction;
} sum_terms;

void sum_terms_add(sum_terms *sum, double a, double b);

/* Judges element `index` of an output against the oracle's. A bound so wide that it would let any
 * answer through skips the case. */
void judge_sum(const sum_terms *sum, const char *where, const void *expected, const void *got,
               size_t index, verdict *result);

/* The most that one operation can lose to underflow. OpenCL lets no device flush f64. */
double underflow_loss(classay_type type, leeway allowed);

/* Equal values, zeros of either sign, or two NaNs of which the subject's is not poison. */
bool reals_agree(classay_type type, const void *expected, const void *got, size_t index);

/* Every integer up to this has a value in the type. */
static inline double exact_integer_limit(classay_type type)
{
    return type == CLASSAY_F32 ? 0x1p24 : 0x1p52;
}

#endif

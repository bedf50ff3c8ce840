/* A fixed-point number wide enough to hold any sum of products of doubles without rounding. */
#ifndef CLASSAY_EXACT_SUM_H
#define CLASSAY_EXACT_SUM_H

#include <classay/type.h>

#include <stdint.h>

/* Products span 2^-2148 to 2^2048. That is 132 digits of 32 bits; the rest take the carries. */
enum { CLASSAY_EXACT_SUM_DIGITS = 136 };

/* All zero bits is the empty sum. */
typedef struct {
    int64_t digits[CLASSAY_EXACT_SUM_DIGITS];
    int first, end; /* digits outside this range are zero */
    uint32_t uncarried_terms;
    double non_finite; /* the IEEE sum of the products with an infinite or NaN factor */
} classay_exact_sum;

void classay_exact_sum_add_product(classay_exact_sum *sum, double a, double b);

/* Returns the sum rounded to nearest-even in the given real type, and empties it. */
double classay_exact_sum_take(classay_exact_sum *sum, classay_type type);

#endif

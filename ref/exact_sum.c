#include "exact_sum.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    DIGIT_BITS = 32,
    LOWEST_EXPONENT = -2148, /* of bit 0: the square of the smallest subnormal */
    HALF_BITS = 27,          /* products of half significands fit in 64 bits */
    TERMS_PER_CARRY = 1 << 28,
};
static const int64_t digit_base = INT64_C(1) << DIGIT_BITS;

/* The magnitude (high * 2^HALF_BITS + low) * 2^exponent. */
typedef struct {
    uint64_t high, low;
    int exponent;
} magnitude;

static magnitude split(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint64_t hidden_bit = UINT64_C(1) << 52;
    const int biased = (int)(bits >> 52) & 0x7ff;
    const uint64_t significand = bits % hidden_bit + (biased ? hidden_bit : 0);
    return (magnitude){significand >> HALF_BITS, significand % (1U << HALF_BITS),
                       (biased ? biased : 1) - 1075};
}

/* Adds sign * value * 2^bit. Digits have 31 spare bits, so carries can wait. */
static void add_at(classay_exact_sum *sum, int64_t sign, uint64_t value, int bit)
{
    int64_t *digit = &sum->digits[bit / DIGIT_BITS];
    const int shift = bit % DIGIT_BITS;
    const uint64_t upper = value >> (DIGIT_BITS - shift);
    digit[0] += sign * (uint32_t)(value << shift);
    digit[1] += sign * (uint32_t)upper;
    digit[2] += sign * (uint32_t)(upper >> DIGIT_BITS);
}

/* Brings every digit into [0, 2^32), except the top one, which keeps the sign. */
static void carry(classay_exact_sum *sum)
{
    for (int i = sum->first; i < sum->end - 1; i++) {
        const int64_t kept = (uint32_t)sum->digits[i];
        sum->digits[i + 1] += (sum->digits[i] - kept) / digit_base;
        sum->digits[i] = kept;
    }
    sum->uncarried_terms = 0;
}

void classay_exact_sum_add_product(classay_exact_sum *sum, double a, double b)
{
    if (!isfinite(a) || !isfinite(b)) {
        sum->non_finite += a * b;
        return;
    }
    const magnitude x = split(a);
    const magnitude y = split(b);
    const int64_t sign = (a < 0) == (b < 0) ? 1 : -1;
    const int bit = x.exponent + y.exponent - LOWEST_EXPONENT;
    add_at(sum, sign, x.low * y.low, bit);
    add_at(sum, sign, x.low * y.high + x.high * y.low, bit + HALF_BITS);
    add_at(sum, sign, x.high * y.high, bit + 2 * HALF_BITS);

    /* Seven digits hold a product's 106 bits at any shift, and 64 bits of carries. */
    const int first = bit / DIGIT_BITS;
    if (sum->end == 0 || first < sum->first)
        sum->first = first;
    if (first + 7 > sum->end)
        sum->end = first + 7;
    if (++sum->uncarried_terms == TERMS_PER_CARRY)
        carry(sum);
}

static bool bit_is_set(const classay_exact_sum *sum, int bit)
{
    return bit >= 0 && ((uint64_t)sum->digits[bit / DIGIT_BITS] >> bit % DIGIT_BITS & 1);
}

/* Rounds a carried, non-negative sum to `precision` bits, none of them below 2^min_exponent. */
static double round_to_even(const classay_exact_sum *sum, int precision, int min_exponent)
{
    const int bottom = sum->first * DIGIT_BITS;
    int top = sum->end * DIGIT_BITS - 1;
    while (top >= bottom && sum->digits[top / DIGIT_BITS] == 0)
        top -= DIGIT_BITS;
    while (top >= bottom && !bit_is_set(sum, top))
        top--;

    int last = top - precision + 1;
    if (last < min_exponent - LOWEST_EXPONENT)
        last = min_exponent - LOWEST_EXPONENT;
    uint64_t significand = 0;
    for (int bit = top; bit >= last; bit--)
        significand = 2 * significand + bit_is_set(sum, bit);

    if (bit_is_set(sum, last - 1)) {
        bool round_up = significand % 2;
        for (int bit = last - 2; bit >= bottom && !round_up; bit--)
            round_up = bit_is_set(sum, bit);
        significand += round_up;
    }
    return ldexp((double)significand, last + LOWEST_EXPONENT);
}

double classay_exact_sum_take(classay_exact_sum *sum, classay_type type)
{
    carry(sum);
    const bool negative = sum->end > 0 && sum->digits[sum->end - 1] < 0;
    if (negative) {
        for (int i = sum->first; i < sum->end; i++)
            sum->digits[i] = -sum->digits[i];
        carry(sum);
    }

    double result = type == CLASSAY_F32
                        ? round_to_even(sum, FLT_MANT_DIG, FLT_MIN_EXP - FLT_MANT_DIG)
                        : round_to_even(sum, DBL_MANT_DIG, DBL_MIN_EXP - DBL_MANT_DIG);
    if (type == CLASSAY_F32 && result > (double)FLT_MAX)
        result = HUGE_VAL;
    if (negative)
        result = -result;
    if (!isfinite(sum->non_finite))
        result = sum->non_finite;

    for (int i = sum->first; i < sum->end; i++)
        sum->digits[i] = 0;
    sum->first = sum->end = 0;
    sum->non_finite = 0;
    return result;
}

/* SplitMix64, in integers only, so that a case has the same input on every machine. */
#ifndef CLASSAY_RANDOM_H
#define CLASSAY_RANDOM_H

#include <classay/type.h>

#include <stdint.h>

typedef struct {
    uint64_t state;
} random_source;

static inline uint64_t random_bits(random_source *source)
{
    uint64_t bits = source->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline random_source random_from(uint64_t seed, const char *name)
{
    random_source source = {seed};
    for (; *name; name++)
        source.state = random_bits(&source) ^ (unsigned char)*name;
    return source;
}

static inline uint64_t random_below(random_source *source, uint64_t limit)
{
    const uint64_t bits = random_bits(source);
    return limit >> 32 ? bits % limit : (bits >> 32) * limit >> 32;
}

/* From 1 to `most` in magnitude. Most are positive, so that lost terms seldom cancel. */
static inline double random_integer(random_source *source, uint64_t most)
{
    const double magnitude = (double)(1 + random_below(source, most));
    return source->state * 0x2545f4914f6cdd1d >> 61 == 0 ? -magnitude : magnitude;
}

/* From 1 to 2 in magnitude, mostly positive so that a long sum is large beside its bound, with
 * every bit of the type's significand in use. */
static inline double random_mantissa(random_source *source, classay_type type)
{
    const uint64_t bits = random_bits(source);
    const double fraction =
        type == CLASSAY_F32 ? (double)(bits >> 41) * 0x1p-23 : (double)(bits >> 12) * 0x1p-52;
    return (1 + fraction) * (bits % 8 == 0 ? -1 : 1);
}

#endif

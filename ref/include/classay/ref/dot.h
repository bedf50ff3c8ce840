/* The BLAS dot product. */
#ifndef CLASSAY_REF_DOT_H
#define CLASSAY_REF_DOT_H

#include <classay/type.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    CLASSAY_SDOT,   /* f32 vectors, f32 sum, f32 result */
    CLASSAY_DDOT,   /* f64 vectors, f64 sum, f64 result */
    CLASSAY_DSDOT,  /* f32 vectors, f64 sum, f64 result */
    CLASSAY_SDSDOT, /* f32 vectors, f64 sum that starts at `addend`, f32 result */
    CLASSAY_DOT_ROUTINE_COUNT,
} classay_dot_routine;

/* "sdot", "ddot", "dsdot", "sdsdot", NULL. */
extern const char *const classay_dot_routine_names[];

typedef struct {
    classay_dot_routine routine;
    int64_t n;          /* zero or less is the empty sum */
    int64_t incx, incy; /* zero repeats one element; a negative one walks down from the far end */
    float addend;       /* sdsdot only */
} classay_dot_problem;

static inline classay_type classay_dot_vector_type(classay_dot_routine routine)
{
    return routine == CLASSAY_DDOT ? CLASSAY_F64 : CLASSAY_F32;
}

static inline classay_type classay_dot_sum_type(classay_dot_routine routine)
{
    return routine == CLASSAY_SDOT ? CLASSAY_F32 : CLASSAY_F64;
}

static inline classay_type classay_dot_result_type(classay_dot_routine routine)
{
    return routine == CLASSAY_DDOT || routine == CLASSAY_DSDOT ? CLASSAY_F64 : CLASSAY_F32;
}

/* How many elements a vector's array spans, or UINT64_MAX if that is 2^63 or more. */
uint64_t classay_dot_extent(int64_t n, int64_t increment);

/* Where element i of a vector lies in its array. */
static inline size_t classay_dot_index(int64_t n, int64_t increment, int64_t i)
{
    return (size_t)((increment < 0 ? i - (n - 1) : i) * increment);
}

/* The exact sum, rounded once to the routine's result type. Infinite and NaN factors follow
 * IEEE 754; finite products never overflow or underflow on the way. */
double classay_ref_dot(const classay_dot_problem *problem, const void *x, const void *y);

#ifdef __cplusplus
}
#endif

#endif

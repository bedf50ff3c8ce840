/* The BLAS dot product. */
#ifndef CLASSAY_REF_DOT_H
#define CLASSAY_REF_DOT_H

#include <classay/type.h>

#include <stdint.h>

CLASSAY_BEGIN_API

typedef enum {
    CLASSAY_SDOT,   /* f32 vectors, f32 sum, f32 result */
    CLASSAY_DDOT,   /* f64 vectors, f64 sum, f64 result */
    CLASSAY_DSDOT,  /* f32 vectors, f64 sum, f64 result */
    CLASSAY_SDSDOT, /* f32 vectors, f64 sum that starts at `addend`, f32 result */
    CLASSAY_CDOTU,  /* complex f32 throughout; an element is a real and then an imaginary part */
    CLASSAY_CDOTC,  /* the same, with x conjugated */
    CLASSAY_ZDOTU,  /* these two are complex f64 */
    CLASSAY_ZDOTC,
    CLASSAY_DOT_ROUTINE_COUNT,
} classay_dot_routine;

/* "sdot", "ddot" and so on, then NULL. */
extern const char *const classay_dot_routine_names[];

typedef struct {
    classay_dot_routine routine;
    int64_t n;          /* zero or less is the empty sum */
    int64_t incx, incy; /* zero repeats one element; a negative one walks down from the far end */
    float addend;       /* sdsdot only */
} classay_dot_problem;

/* Dot i of a batch has the same problem, on arrays that start i strides further on. */
typedef struct {
    uint64_t count;
    uint64_t x_stride, y_stride; /* in elements; zero shares one vector among all the dots */
} classay_dot_batch;

/* How many reals make an element or a result. The three types below are those of the reals. */
static inline size_t classay_dot_parts(classay_dot_routine routine)
{
    return routine >= CLASSAY_CDOTU ? 2 : 1;
}

static inline bool classay_dot_conjugates(classay_dot_routine routine)
{
    return routine == CLASSAY_CDOTC || routine == CLASSAY_ZDOTC;
}

static inline classay_type classay_dot_vector_type(classay_dot_routine routine)
{
    return routine == CLASSAY_DDOT || routine >= CLASSAY_ZDOTU ? CLASSAY_F64 : CLASSAY_F32;
}

static inline classay_type classay_dot_result_type(classay_dot_routine routine)
{
    return routine == CLASSAY_DSDOT ? CLASSAY_F64 : classay_dot_vector_type(routine);
}

static inline classay_type classay_dot_sum_type(classay_dot_routine routine)
{
    return routine == CLASSAY_SDSDOT ? CLASSAY_F64 : classay_dot_result_type(routine);
}

static inline size_t classay_dot_element_size(classay_dot_routine routine)
{
    return classay_dot_parts(routine) * classay_type_size(classay_dot_vector_type(routine));
}

static inline size_t classay_dot_result_size(classay_dot_routine routine)
{
    return classay_dot_parts(routine) * classay_type_size(classay_dot_result_type(routine));
}

/* How many elements a vector's array spans, or UINT64_MAX if that is 2^63 or more. */
uint64_t classay_dot_extent(int64_t n, int64_t increment);

/* The same for `count` vectors that start `stride` apart. */
uint64_t classay_dot_batch_extent(int64_t n, int64_t increment, uint64_t count, uint64_t stride);

/* Where element i of a vector lies in its array. */
static inline size_t classay_dot_index(int64_t n, int64_t increment, int64_t i)
{
    return (size_t)((increment < 0 ? i - (n - 1) : i) * increment);
}

/* The exact sum, rounded once to the routine's result type. Infinite and NaN factors follow
 * IEEE 754; finite products never overflow or underflow on the way. */
double classay_ref_dot(const classay_dot_problem *problem, const void *x, const void *y);

/* That gives the real part for a complex routine. This gives the other, in the same way. */
double classay_ref_dot_imaginary(const classay_dot_problem *problem, const void *x, const void *y);

CLASSAY_END_API

#endif

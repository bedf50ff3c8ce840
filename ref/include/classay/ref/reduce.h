/* Reduce by key: each run of adjacent equal keys gives one key and one value. */
#ifndef CLASSAY_REF_REDUCE_H
#define CLASSAY_REF_REDUCE_H

#include <classay/type.h>

#include <stdint.h>

CLASSAY_BEGIN_API

typedef enum {
    CLASSAY_SUM,   /* integers wrap */
    CLASSAY_MIN,   /* reals as fmin: a NaN loses to any number */
    CLASSAY_MAX,   /* reals as fmax */
    CLASSAY_FIRST, /* the run's first value, bit for bit */
    CLASSAY_REDUCE_OP_COUNT,
    CLASSAY_CUSTOM = -1, /* the problem's own operator */
} classay_reduce_op;

/* "sum", "min", "max", "first", NULL. */
extern const char *const classay_reduce_op_names[];

/* An associative operator. It need not commute or have an identity. */
typedef struct {
    /* For a device: OpenCL C that defines VALUE combine(VALUE earlier, VALUE later). */
    const char *source;
    /* For the oracle: replaces the earlier value with the two combined. */
    void (*combine)(classay_type type, void *earlier, const void *later);
} classay_reduce_operator;

typedef struct {
    classay_type key_type; /* an integer type */
    classay_type value_type;
    classay_reduce_op op;
    uint64_t n;
    const classay_reduce_operator *custom; /* read only if op is CLASSAY_CUSTOM */
} classay_reduce_problem;

/* One past the last item of the run that starts at `start`. */
size_t classay_ref_reduce_run_end(const classay_reduce_problem *problem, const void *keys,
                                  size_t start);

/* Returns the number of runs; the outputs need room for that many, which is at most n.
 * A real sum is exact, rounded once. */
uint64_t classay_ref_reduce(const classay_reduce_problem *problem, const void *keys,
                            const void *values, void *out_keys, void *out_values);

CLASSAY_END_API

#endif

#ifndef CLASSAY_QUARTILES_H
#define CLASSAY_QUARTILES_H

#include <stdlib.h>

typedef struct {
    double lower, median, upper;
} quartiles;

static inline int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts an odd number of values. */
static inline quartiles sort_for_quartiles(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_reals);
    return (quartiles){values[count / 4], values[count / 2], values[count - 1 - count / 4]};
}

#endif

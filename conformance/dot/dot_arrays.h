/* Finding the numbers in a dot's trial. `which` is DOT_X or DOT_Y, and part 1 is imaginary. */
#ifndef CLASSAY_DOT_ARRAYS_H
#define CLASSAY_DOT_ARRAYS_H

#include "trial.h"

static inline void *dot_vector(const trial *self, size_t which, uint64_t dot)
{
    const uint64_t stride = which == DOT_X ? self->work.batch.x_stride : self->work.batch.y_stride;
    return (char *)trial_array(self, which) + dot * stride * self->work.arrays[which].element_size;
}

/* Counted in reals, from the start of its vector's array. */
static inline size_t dot_place(const classay_dot_problem *problem, size_t which, int64_t i,
                               size_t part)
{
    const int64_t increment = which == DOT_X ? problem->incx : problem->incy;
    return classay_dot_parts(problem->routine) * classay_dot_index(problem->n, increment, i) + part;
}

static inline double dot_real(const trial *self, size_t which, uint64_t dot, int64_t i, size_t part)
{
    return classay_load_real(classay_dot_vector_type(self->work.dot.routine),
                             dot_vector(self, which, dot),
                             dot_place(&self->work.dot, which, i, part));
}

#endif

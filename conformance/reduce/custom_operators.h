/* The operators that cases give a subject as source. Neither commutes, and both are exact. */
#ifndef CLASSAY_CUSTOM_OPERATORS_H
#define CLASSAY_CUSTOM_OPERATORS_H

#include <classay/ref/reduce.h>

enum { AFFINE_OPERATOR, LAST_OPERATOR };

/* "affine", "last", NULL. */
extern const char *const custom_operator_names[];
extern const classay_reduce_operator custom_operators[];

#endif

/* What the conformance layer knows about each algorithm. */
#ifndef CLASSAY_ALGORITHM_H
#define CLASSAY_ALGORITHM_H

#include "trial.h"

/* Reads the flavour and settings into the problem and recipe, and declares the arrays. */
typedef void plan_function(trial *self, case_id *id, const equihash_vectors *vectors);
typedef void fill_function(trial *self, random_source *source);
typedef classay_status expect_function(trial *self, classay_error *error);
typedef void judge_function(const trial *self, leeway allowed, verdict *result);

/* About outputs that the judge has failed. Each returns text for g_free, or NULL. */
typedef char *explain_function(const trial *self, leeway allowed);
typedef char *show_function(const trial *self);

typedef struct {
    const char *name;
    const char *cases; /* a list that catalogue.h can read */
    plan_function *plan;
    fill_function *fill;
    expect_function *expect;
    judge_function *judge;
    explain_function *explain; /* the likely cause, where the outputs show one */
    show_function *show;       /* the values, if they are few; may be NULL */
    show_function *picture;    /* a PNG in Base64; may be NULL */
    const char *unit;          /* of a trial's amount per second */
    double build_seconds;      /* allowed for compiling kernels */
} algorithm;

extern const algorithm algorithms[ALGORITHM_COUNT];

/* Their names, then NULL. */
void list_algorithms(const char *names[ALGORITHM_COUNT + 1]);

plan_function dot_plan, reduce_plan, heat_plan, equihash_plan;
fill_function dot_fill, reduce_fill, heat_fill, equihash_fill;
expect_function dot_expect, reduce_expect, heat_expect, equihash_expect;
judge_function dot_judge, reduce_judge, heat_judge, equihash_judge;
explain_function dot_explain, reduce_explain, heat_explain, equihash_explain;
show_function dot_show, reduce_show, heat_show, heat_picture;

/* docs/tolerances.md has the derivation. Returns infinity where no useful bound exists. */
double heat_bound(const classay_heat_problem *problem, double hottest, leeway allowed);

#endif

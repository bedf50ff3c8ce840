/* What the conformance layer knows about each algorithm. */
#ifndef CLASSAY_ALGORITHM_H
#define CLASSAY_ALGORITHM_H

#include "trial.h"

/* Reads the flavour and settings into the problem and recipe, and declares the arrays. */
typedef void plan_function(trial *self, case_id *id);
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
    explain_function *explain;    /* the likely cause, where the outputs show one */
    show_function *show;          /* the values, if they are few; may be NULL */
    show_function *picture;       /* a PNG in Base64; may be NULL */
    const char *const *size_keys; /* in the order that they are shrunk, then NULL */
    double build_seconds;         /* allowed for compiling kernels */
    bool takes_programs;          /* as subjects, besides plug-ins */

    /* For bench. */
    const char *unit;             /* of a trial's amount per second */
    const char *inverse_rate_key; /* of a field that gives the seconds for each unit; may be NULL */
    bool has_no_device_form; /* its host form works on the device, and moves almost no data there */
} algorithm;

extern const algorithm *const algorithms[ALGORITHM_COUNT];

/* Their names, then NULL. */
void list_algorithms(const char *names[ALGORITHM_COUNT + 1]);

/* The same with commas between them, for g_free. */
char *join_algorithm_names(void);

#endif

#ifndef CLASSAY_VERDICT_H
#define CLASSAY_VERDICT_H

#include <classay/type.h>

#include <glib.h>

#include <stdint.h>

typedef enum { PASS, FAIL, CRASH, TIMEOUT, FLAKY, SKIP, XFAIL, XPASS, STATUS_COUNT } case_status;

/* "pass", "fail" and so on, then NULL. */
extern const char *const status_names[];

static inline bool is_failure(case_status status)
{
    return status != PASS && status != SKIP && status != XFAIL;
}

/* What a program outside the suite must look at to see a failure. It points into the trial. */
typedef struct {
    const void *place; /* an element of one of the arrays, or NULL */
    size_t size;
    uint64_t expected_bits;
    bool is_numeric; /* then these two count instead */
    double expected, bound;

    const uint32_t *solution; /* or an Equihash solution */
    bool is_missing;          /* as opposed to invalid */

    bool needs_the_suite; /* or nothing that one run's buffers show */
} evidence;

/* Starts as a pass. */
typedef struct {
    case_status status;
    char message[2304];
    evidence found;
    bool is_misuse;   /* there is no such subject or variant, which is not the subject's fault */
    bool is_overrun;  /* the subject was stopped at a limit */
    bool is_declined; /* a skip that the subject asked for */
    bool is_wrong_output; /* as opposed to an error that the subject reported */
} verdict;

static inline bool fails_alike(verdict seen, const verdict *original)
{
    return seen.status == original->status && seen.is_wrong_output == original->is_wrong_output;
}

/* The first failure stands; it also replaces a skip. Returns whether this one was taken. */
G_GNUC_PRINTF(3, 4) bool verdict_set(verdict *result, case_status status, const char *format, ...);

/* A crash, from what waitpid gave for the process. */
void verdict_ended(verdict *result, int outcome);

/* Fails with "WHERE: expected E, got G, bound B" for element `index` of two arrays. */
void verdict_mismatch(verdict *result, const char *where, classay_type type, const void *expected,
                      const void *got, size_t index, double bound);

/* Whether an output element still holds what it was filled with. */
bool is_poison(const void *array, size_t index, size_t element_size);

#endif

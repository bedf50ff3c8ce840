#ifndef CLASSAY_VERDICT_H
#define CLASSAY_VERDICT_H

#include <classay/type.h>

#include <glib.h>

typedef enum { PASS, FAIL, CRASH, TIMEOUT, FLAKY, SKIP, XFAIL, XPASS, STATUS_COUNT } case_status;

/* "pass", "fail" and so on, then NULL. */
extern const char *const status_names[];

static inline bool is_failure(case_status status)
{
    return status != PASS && status != SKIP && status != XFAIL;
}

/* Starts as a pass. */
typedef struct {
    case_status status;
    char message[2304];
} verdict;

/* The first failure stands; it also replaces a skip. */
G_GNUC_PRINTF(3, 4) void verdict_set(verdict *result, case_status status, const char *format, ...);

/* Fails with "WHERE: expected E, got G, bound B" for element `index` of two arrays. */
void verdict_mismatch(verdict *result, const char *where, classay_type type, const void *expected,
                      const void *got, size_t index, double bound);

/* Whether an output element still holds what it was filled with. */
bool is_poison(const void *array, size_t index, size_t element_size);

#endif

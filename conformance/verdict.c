#include "verdict.h"

#include "job.h"
#include "text.h"

#include <math.h>
#include <sys/wait.h>

const char *const status_names[] = {"pass", "fail",  "crash", "timeout", "flaky",
                                    "skip", "xfail", "xpass", NULL};

bool verdict_set(verdict *result, case_status status, const char *format, ...)
{
    if (is_failure(result->status) || result->status == status)
        return false;
    result->status = status;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result->message, sizeof result->message, format, arguments);
    va_end(arguments);
    g_strchomp(result->message);
    return true;
}

void verdict_ended(verdict *result, int outcome)
{
    if (WIFSIGNALED(outcome))
        verdict_set(result, CRASH, "ended by signal %d (%s)", WTERMSIG(outcome),
                    g_strsignal(WTERMSIG(outcome)));
    else
        verdict_set(result, CRASH, "exited with status %d", WEXITSTATUS(outcome));
}

bool is_poison(const void *array, size_t index, size_t element_size)
{
    static const uint32_t poison[] = {POISON_WORD, POISON_WORD};
    return memcmp((const char *)array + index * element_size, poison, element_size) == 0;
}

void verdict_mismatch(verdict *result, const char *where, classay_type type, const void *expected,
                      const void *got, size_t index, double bound)
{
    const bool is_unwritten = is_poison(got, index, classay_type_size(type));
    if (!verdict_set(result, FAIL, "%s: expected %s, got %s, bound %.3g", where,
                     format_element(type, expected, index).text,
                     is_unwritten ? "the poison that fills unwritten outputs and gaps"
                                  : format_element(type, got, index).text,
                     bound))
        return;

    const size_t size = classay_type_size(type);
    evidence *found = &result->found;
    *found = (evidence){.place = (const char *)got + index * size, .size = size, .bound = bound};
    memcpy(&found->expected_bits, (const char *)expected + index * size, size);
    if (classay_type_is_real(type)) {
        /* Two zeros or two NaNs can only have been told apart by their bits. */
        const double value = classay_load_real(type, got, index);
        found->expected = classay_load_real(type, expected, index);
        found->is_numeric = value != found->expected && !(isnan(value) && isnan(found->expected));
    }
}

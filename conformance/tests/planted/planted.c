#include "planted.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static char chosen[64];
static bool was_asked_about;

bool planted(const char *name)
{
    const bool is_chosen = chosen[0] == name[0] && strcmp(chosen, name) == 0;
    was_asked_about = was_asked_about || is_chosen;
    return is_chosen;
}

classay_status planted_open(cl_command_queue queue, const char *variant, void **state,
                            classay_error *error)
{
    g_strlcpy(chosen, variant, sizeof chosen);
    if (planted("chatty-at-first"))
        printf("hello");
    return CLASSAY_OK;
}

classay_status planted_finish(uint64_t size, classay_error *error)
{
    static unsigned calls;
    if (planted("crash") && size == 65) {
        fputs("last words <b>&\033[31m\xff\n", stderr);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (planted("crash-on-third-call") && ++calls == 3)
        abort();
    if (planted("exit") && size == 65)
        _exit(0);
    while ((planted("hang") && size == 65) || planted("always-hang"))
        pause();
    while (planted("flood") && size == 65)
        puts("more output");
    if (planted("chatty"))
        printf("hello");
    if (planted("unsupported"))
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "not today");
    if (g_str_has_prefix(chosen, "honest-") && size > 0 && !was_asked_about)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s is unknown", chosen);
    return CLASSAY_OK;
}

static double sum_pairwise(classay_type type, const double *terms, size_t count)
{
    if (count < 2)
        return count ? terms[0] : 0;
    return rounded(type, sum_pairwise(type, terms, count / 2) +
                             sum_pairwise(type, terms + count / 2, count - count / 2));
}

static int compare_descending(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

double planted_sum(classay_type type, double *terms, size_t count)
{
    static size_t calls;
    if (planted("honest-pairwise"))
        return sum_pairwise(type, terms, count);
    if (planted("honest-positives-first") && count < 50000 &&
        isfinite(sum_pairwise(type, terms, count)))
        qsort(terms, count, sizeof *terms, compare_descending); /* the largest partial sums */

    const bool is_backwards = planted("honest-backwards");
    const bool is_wide = planted("honest-wide-sum");
    const size_t lanes = planted("honest-lanes")   ? 32
                         : planted("order-varies") ? 1 + calls++ % 31
                                                   : 1;
    const classay_type sum_type = planted("f32-sum") ? CLASSAY_F32 : type;
    long double total = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        long double sum = 0;
        for (size_t i = lane; i < count; i += lanes) {
            const double term = terms[is_backwards ? count - 1 - i : i];
            sum = is_wide ? sum + term : rounded(sum_type, (double)sum + term);
        }
        total = rounded(type, (double)total + (double)sum);
    }
    return (double)total;
}

#include "reduce_algorithm.h"
#include "text.h"

enum { MOST_ITEMS_SHOWN = 32 };

/* How many elements at the start of an output are the oracle's. */
static uint64_t right_prefix(const trial *self, size_t output, uint64_t count)
{
    const size_t size = self->work.arrays[output].element_size;
    uint64_t same = 0;
    while (same < count && memcmp((const char *)self->expected[output] + same * size,
                                  (const char *)trial_array(self, output) + same * size, size) == 0)
        same++;
    return same;
}

/* Whether the outputs are what the oracle gives once some items at the end are left out. */
static bool has_lost_tail(const trial *self, uint64_t count, uint64_t got)
{
    const uint64_t right = MIN(right_prefix(self, REDUCE_OUT_KEYS, count),
                               right_prefix(self, REDUCE_OUT_VALUES, count));
    if (got < count)
        return got > 0 && right + 1 >= got;
    const size_t size = self->work.arrays[REDUCE_OUT_VALUES].element_size;
    return right > 0 && right < count &&
           (right + 1 == count || is_poison(trial_array(self, REDUCE_OUT_VALUES), right, size));
}

char *reduce_explain(const trial *self, leeway allowed)
{
    (void)allowed;
    const uint64_t count = *(const uint64_t *)self->expected[REDUCE_COUNT];
    const uint64_t got = *(const uint64_t *)trial_array(self, REDUCE_COUNT);
    if (is_poison(&got, 0, sizeof got))
        return g_strdup("the count of runs was never written");
    if (got > count)
        return g_strdup("too many runs: one may be split where it crosses from one work-group or "
                        "tile into the next");
    if (self->recipe.has_poison_ends)
        return g_strdup("the first and last keys here equal those just outside the input, so a key "
                        "outside it may be read");
    if (has_lost_tail(self, count, got))
        return g_strdup("tail elements lost: the runs are right until near the end of the input");
    if (got == count && right_prefix(self, REDUCE_OUT_KEYS, count) == count)
        return g_strdup("the runs are found, but the wrong values are combined: check where the "
                        "values start, and where each run ends");
    return got == 0 && count > 0 ? g_strdup("no run was found") : NULL;
}

char *reduce_show(const trial *self)
{
    const classay_reduce_problem *problem = &self->work.reduce;
    if (problem->n == 0 || problem->n > MOST_ITEMS_SHOWN)
        return NULL;
    const uint64_t count = *(const uint64_t *)self->expected[REDUCE_COUNT];
    const uint64_t got = MIN(*(const uint64_t *)trial_array(self, REDUCE_COUNT), problem->n);
    const classay_type keys = problem->key_type;
    const classay_type values = problem->value_type;
    GString *text = g_string_new(NULL);
    append_elements(text, "keys", keys, trial_array(self, REDUCE_KEYS), problem->n);
    append_elements(text, "values", values, trial_array(self, REDUCE_VALUES), problem->n);
    append_elements(text, "expected out_keys", keys, self->expected[REDUCE_OUT_KEYS], count);
    append_elements(text, "     got out_keys", keys, trial_array(self, REDUCE_OUT_KEYS), got);
    append_elements(text, "expected out_values", values, self->expected[REDUCE_OUT_VALUES], count);
    append_elements(text, "     got out_values", values, trial_array(self, REDUCE_OUT_VALUES), got);
    return g_strchomp(g_string_free(text, FALSE));
}

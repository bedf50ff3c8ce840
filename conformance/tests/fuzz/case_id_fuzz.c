#include "algorithm.h"
#include "parsers.h"

#include <math.h>

enum { MOST_BYTES = 1 << 14, MOST_OPERATIONS = 50000 };

static void check_can_be_filled(trial *plan, const char *id)
{
    random_source source = random_from(1, id);
    classay_error error;
    if (trial_fill(plan, &source, &error) != CLASSAY_OK)
        g_error("it was planned, but cannot be filled: %s", error.message);
    trial_clear(plan);
}

classay_status fuzz_case_id(const char *path, const GString *bytes, GString *meaning,
                            classay_error *error)
{
    g_autofree char *id = g_strchomp(g_strdup(bytes->str));
    trial plan;
    const classay_status status = trial_plan(&plan, id, built_in_vectors(), error);
    if (status != CLASSAY_OK)
        return status;
    g_assert_true(isfinite(plan.operations) && plan.operations >= 0);
    bool is_small = plan.operations <= MOST_OPERATIONS;
    for (size_t i = 0; i < MAX_ARRAYS && plan.work.arrays[i].role != UNUSED; i++) {
        const job_array *array = &plan.work.arrays[i];
        g_assert_cmpuint(array->bytes / array->element_size, >, array->offset + array->count);
        is_small &= array->bytes <= MOST_BYTES;
    }
    if (is_small)
        check_can_be_filled(&plan, id);
    return CLASSAY_OK;
}

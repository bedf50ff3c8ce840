#include <classay/ref/reduce.h>

#include "exact_sum.h"

#include <math.h>
#include <string.h>

const char *const classay_reduce_op_names[] = {"sum", "min", "max", "first", NULL};

static uint64_t load_bits(classay_type type, const void *array, size_t i)
{
    return classay_type_size(type) == 4 ? ((const uint32_t *)array)[i]
                                        : ((const uint64_t *)array)[i];
}

static void copy_element(classay_type type, void *to, size_t to_index, const void *from,
                         size_t from_index)
{
    const size_t size = classay_type_size(type);
    memcpy((char *)to + to_index * size, (const char *)from + from_index * size, size);
}

static bool is_less(classay_type type, const void *values, size_t a, size_t b)
{
    if (classay_type_is_real(type))
        return classay_load_real(type, values, a) < classay_load_real(type, values, b);
    if (type == CLASSAY_I32)
        return ((const int32_t *)values)[a] < ((const int32_t *)values)[b];
    if (type == CLASSAY_I64)
        return ((const int64_t *)values)[a] < ((const int64_t *)values)[b];
    return load_bits(type, values, a) < load_bits(type, values, b);
}

/* Min, max and first each pick one of the run's values. */
static size_t pick(const classay_reduce_problem *problem, const void *values, size_t start,
                   size_t end)
{
    const classay_type type = problem->value_type;
    size_t best = start;
    for (size_t i = start + 1; i < end && problem->op != CLASSAY_FIRST; i++) {
        const bool best_is_nan =
            classay_type_is_real(type) && isnan(classay_load_real(type, values, best));
        const bool is_better = problem->op == CLASSAY_MIN ? is_less(type, values, i, best)
                                                          : is_less(type, values, best, i);
        if (best_is_nan || is_better)
            best = i;
    }
    return best;
}

size_t classay_ref_reduce_run_end(const classay_reduce_problem *problem, const void *keys,
                                  size_t start)
{
    const uint64_t key = load_bits(problem->key_type, keys, start);
    size_t end = start + 1;
    while (end < problem->n && load_bits(problem->key_type, keys, end) == key)
        end++;
    return end;
}

uint64_t classay_ref_reduce(const classay_reduce_problem *problem, const void *keys,
                            const void *values, void *out_keys, void *out_values)
{
    const classay_type type = problem->value_type;
    classay_exact_sum real_sum = {0};
    size_t run = 0;
    for (size_t start = 0, end; start < problem->n; start = end, run++) {
        end = classay_ref_reduce_run_end(problem, keys, start);
        copy_element(problem->key_type, out_keys, run, keys, start);

        if (problem->op == CLASSAY_CUSTOM) {
            const size_t size = classay_type_size(type);
            copy_element(type, out_values, run, values, start);
            for (size_t i = start + 1; i < end; i++)
                problem->custom->combine(type, (char *)out_values + run * size,
                                         (const char *)values + i * size);
        } else if (problem->op != CLASSAY_SUM) {
            copy_element(type, out_values, run, values, pick(problem, values, start, end));
        } else if (classay_type_is_real(type)) {
            for (size_t i = start; i < end; i++)
                classay_exact_sum_add_product(&real_sum, classay_load_real(type, values, i), 1);
            classay_store_real(type, out_values, run, classay_exact_sum_take(&real_sum, type));
        } else {
            uint64_t sum = 0;
            for (size_t i = start; i < end; i++)
                sum += load_bits(type, values, i);
            if (classay_type_size(type) == 4)
                ((uint32_t *)out_values)[run] = (uint32_t)sum;
            else
                ((uint64_t *)out_values)[run] = sum;
        }
    }
    return run;
}

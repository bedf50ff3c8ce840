#include "planted.h"

static uint64_t bits_at(classay_type type, const void *array, size_t i)
{
    return classay_type_size(type) == 4 ? ((const uint32_t *)array)[i]
                                        : ((const uint64_t *)array)[i];
}

static void set_bits(classay_type type, void *array, size_t i, uint64_t bits)
{
    memcpy((char *)array + i * classay_type_size(type), &bits, classay_type_size(type));
}

static double real_result(classay_type type, classay_reduce_op op, const void *values, size_t start,
                          size_t end)
{
    double *terms = g_new(double, end - start);
    const bool flushes = planted("subnormals-flushed");
    for (size_t i = start; i < end; i++) {
        const double value = classay_load_real(type, values, i);
        terms[i - start] = flushes ? flushed(type, value) : value;
    }
    double result = op == CLASSAY_SUM                 ? planted_sum(type, terms, end - start)
                    : planted("identity-is-zero")     ? 0
                    : planted("identity-is-infinity") ? (op == CLASSAY_MIN ? HUGE_VAL : -HUGE_VAL)
                                                      : classay_load_real(type, values, start);
    const bool spreads_nan = planted("nan-wins");
    const bool prefers_later = planted("honest-backwards"); /* and so the other zero */
    for (size_t i = 0; i < end - start && op != CLASSAY_SUM; i++) {
        const double best = op == CLASSAY_MIN ? fmin(result, terms[i]) : fmax(result, terms[i]);
        result = (spreads_nan && isnan(terms[i])) || (prefers_later && result == terms[i])
                     ? terms[i]
                     : best;
    }
    g_free(terms);
    return result;
}

static uint64_t integer_result(classay_type type, classay_reduce_op op, const void *values,
                               size_t start, size_t end)
{
    const bool is_signed = (type == CLASSAY_I32 || type == CLASSAY_I64) != planted("sign-confused");
    const uint64_t bias = is_signed ? UINT64_C(1) << (8 * classay_type_size(type) - 1) : 0;
    uint64_t result = bits_at(type, values, start);
    for (size_t i = start + 1; i < end; i++) {
        const uint64_t value = bits_at(type, values, i);
        if (op == CLASSAY_SUM)
            result += value;
        else if (((value ^ bias) < (result ^ bias)) == (op == CLASSAY_MIN))
            result = value;
    }
    if (op == CLASSAY_SUM && planted("sum-saturates"))
        return MIN(result, UINT32_MAX);
    return op == CLASSAY_SUM && planted("32-bit-sum") ? (uint32_t)result : result;
}

static uint64_t custom_result(const classay_reduce_problem *problem, const void *values,
                              size_t start, size_t end)
{
    const size_t size = classay_type_size(problem->value_type);
    const bool swaps = planted("custom-operands-swapped") ||
                       (planted("long-runs-out-of-order") && end - start > 4096);
    union {
        uint32_t narrow;
        uint64_t wide;
    } partial = {.wide = bits_at(problem->value_type, values, swaps ? end - 1 : start)};
    for (size_t i = 1; i < end - start; i++)
        problem->custom->combine(problem->value_type, &partial,
                                 (const char *)values + (swaps ? end - 1 - i : start + i) * size);
    return partial.wide;
}

static void store_value(const classay_reduce_problem *problem, const void *values, size_t start,
                        size_t end, void *out_values, size_t run)
{
    const classay_type type = problem->value_type;
    if (planted("carry-lost-at-tile-edge") && end - start > 128)
        start = (end - 1) / 128 * 128;
    if (planted("carry-lost-over-a-whole-tile") && end - start > 16384)
        start += 8192;
    if (problem->op == CLASSAY_CUSTOM)
        set_bits(type, out_values, run, custom_result(problem, values, start, end));
    else if (problem->op == CLASSAY_FIRST && planted("first-quiets-nan") &&
             classay_type_is_real(type))
        classay_store_real(type, out_values, run, classay_load_real(type, values, start) + 0);
    else if (problem->op == CLASSAY_FIRST)
        set_bits(type, out_values, run,
                 bits_at(type, values, planted("operands-swapped") ? end - 1 : start));
    else if (classay_type_is_real(type))
        classay_store_real(type, out_values, run,
                           real_result(type, problem->op, values, start, end));
    else
        set_bits(type, out_values, run, integer_result(type, problem->op, values, start, end));
}

static size_t end_of_run(const classay_reduce_problem *problem, const void *keys, size_t start,
                         size_t n)
{
    const uint64_t mask = planted("low-key-bits-only") ? UINT32_MAX : UINT64_MAX;
    const bool wants_sorted = planted("keys-assumed-sorted");
    const size_t limit = planted("run-split-at-tile-edge") ? MIN(n, (start / 2048 + 1) * 2048) : n;
    const uint64_t key = bits_at(problem->key_type, keys, start) & mask;
    size_t end = start + 1;
    for (; end < limit; end++) {
        const uint64_t next = bits_at(problem->key_type, keys, end) & mask;
        if (wants_sorted ? next > key : next != key)
            break;
    }
    return end;
}

classay_status planted_reduce(void *state, const classay_reduce_problem *problem, const void *keys,
                              const void *values, void *out_keys, void *out_values, uint64_t *count,
                              classay_error *error)
{
    const size_t n = problem->n;
    static unsigned calls;
    const bool is_idle =
        planted("idle-after-warm-up") && ++calls > 2048; /* by then every copy is written */
    size_t run = 0;
    for (size_t start = 0, end; start < n; start = end) {
        end = end_of_run(problem, keys, start, n);
        const uint64_t key = bits_at(problem->key_type, keys, start);
        if ((start == 0 && end == n && key == 0 && planted("no-output-for-zero-keys")) ||
            (key == UINT32_MAX && planted("minus-one-is-a-marker")))
            continue;
        set_bits(problem->key_type, out_keys, run, key);
        if (end < n || !(is_idle || (n > 1 << 24 && planted("last-output-unwritten"))))
            store_value(problem, values, start, end, out_values, run);
        run++;
    }
    if (n > 0 || !planted("empty-count-unwritten"))
        *count = run;
    if (planted("writes-past-the-count"))
        set_bits(problem->value_type, out_values, run, 0);
    if (planted("writes-before-the-output"))
        ((uint32_t *)out_keys)[-1] = 0;
    if (planted("input-overwritten") && n > 1)
        set_bits(problem->value_type, writable(values), n - 1, 0);
    const bool has_sums = problem->op == CLASSAY_SUM && classay_type_is_real(problem->value_type);
    return planted_finish(has_sums ? n : 0, error);
}

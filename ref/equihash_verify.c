#include "equihash_leaves.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
static classay_equihash_verdict
broken(classay_equihash_rule rule, const char *format, ...)
{
    classay_equihash_verdict verdict = {.broken_rule = rule};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict.reason, sizeof verdict.reason, format, arguments);
    va_end(arguments);
    return verdict;
}

classay_equihash_verdict classay_ref_equihash_verify(const classay_equihash_puzzle *puzzle,
                                                     const uint32_t *indices)
{
    const size_t k = puzzle->params.k;
    const size_t count = classay_equihash_index_count(&puzzle->params);
    classay_leaves leaves = classay_leaves_of(puzzle);

    /* sums[i] is the XOR of the leaves of the largest block so far that starts at position i. */
    uint32_t sums[CLASSAY_EQUIHASH_MAX_INDICES][MAX_DIGITS] = {{0}};
    for (size_t i = 0; i < count; i++) {
        if (indices[i] >= leaves.count)
            return broken(CLASSAY_EQUIHASH_RANGE,
                          "range: index %" PRIu32 " at position %zu is not below %" PRIu32,
                          indices[i], i, leaves.count);
        for (size_t j = 0; j < i; j++)
            if (indices[j] == indices[i])
                return broken(CLASSAY_EQUIHASH_DUPLICATE,
                              "duplicate: index %" PRIu32 " is at positions %zu and %zu",
                              indices[i], j, i);
        classay_leaves_get(&leaves, indices[i], sums[i]);
    }

    for (size_t level = 0; level < k; level++) {
        const size_t half = (size_t)1 << level;
        for (size_t left = 0; left < count; left += 2 * half) {
            const size_t right = left + half;
            for (size_t digit = 0; digit <= k; digit++)
                sums[left][digit] ^= sums[right][digit];
            if (sums[left][level] != 0)
                return broken(CLASSAY_EQUIHASH_COLLISION,
                              "collision: positions %zu to %zu do not XOR to zero in digit %zu",
                              left, right + half - 1, level);
            if (indices[left] > indices[right])
                return broken(CLASSAY_EQUIHASH_ORDER,
                              "order: the index at position %zu is above the one at position %zu",
                              left, right);
        }
    }
    if (sums[0][k] != 0)
        return broken(CLASSAY_EQUIHASH_ROOT,
                      "root: the leaves do not XOR to zero in the last digit");
    return (classay_equihash_verdict){.broken_rule = CLASSAY_EQUIHASH_VALID};
}

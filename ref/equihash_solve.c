/* Wagner's algorithm with nothing left out. List r holds trees of 2^r leaves whose XOR starts with
 * r zero digits. Joining every two trees of list r that agree in digit r gives list r + 1. */
#include "equihash_leaves.h"

#include <stdlib.h>
#include <string.h>

/* A growing array of rows of `width` words. */
typedef struct {
    uint32_t *words;
    size_t width, count, capacity;
} table;

typedef struct {
    classay_equihash_params params;
    table children[CLASSAY_EQUIHASH_MAX_K]; /* [r]: the two rows of list r in each of list r + 1 */
    table solutions;
} search;

static uint32_t *row(const table *rows, size_t i)
{
    return rows->words + i * rows->width;
}

static bool append(table *rows, const uint32_t *words)
{
    if (rows->count == rows->capacity) {
        const size_t capacity = 2 * rows->capacity + 16;
        uint32_t *grown = realloc(rows->words, capacity * rows->width * sizeof *grown);
        if (!grown)
            return false;
        rows->words = grown;
        rows->capacity = capacity;
    }
    memcpy(row(rows, rows->count++), words, rows->width * sizeof *words);
    return true;
}

/* Lists the leaves of the tree that joins two rows of list `level`, in a solution's order. */
static void list_leaves(const search *state, size_t level, const uint32_t pair[2],
                        uint32_t *indices)
{
    const size_t half = (size_t)1 << level;
    for (size_t side = 0; side < 2; side++) {
        if (level == 0)
            indices[side] = pair[side];
        else
            list_leaves(state, level - 1, row(&state->children[level - 1], pair[side]),
                        indices + side * half);
    }
    if (indices[0] > indices[half]) {
        for (size_t i = 0; i < half; i++) {
            const uint32_t left = indices[i];
            indices[i] = indices[half + i];
            indices[half + i] = left;
        }
    }
}

static bool has_repeat(const uint32_t *indices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            if (indices[i] == indices[j])
                return true;
    return false;
}

/* A list's rows hold only the digits that are not yet known to be zero. */
static bool join(search *state, size_t level, const table *list, const uint32_t pair[2],
                 table *next)
{
    uint32_t digits[MAX_DIGITS];
    bool all_zero = true;
    for (size_t i = 0; i < next->width; i++) {
        digits[i] = row(list, pair[0])[i + 1] ^ row(list, pair[1])[i + 1];
        all_zero = all_zero && digits[i] == 0;
    }

    /* Trees whose leaves cancel in pairs would swamp the lists. They XOR to zero, but so do a few
     * honest trees: only a repeated index is a reason to drop one. */
    uint32_t indices[CLASSAY_EQUIHASH_MAX_INDICES];
    if (all_zero) {
        list_leaves(state, level, pair, indices);
        if (has_repeat(indices, (size_t)2 << level))
            return true;
    }
    if (level + 1 < state->params.k)
        return append(next, digits) && append(&state->children[level], pair);
    return !all_zero || append(&state->solutions, indices);
}

static bool join_all(search *state, size_t level, const table *list, table *next)
{
    /* Rows with the same first digit are chained, latest first. Links are row numbers plus one. */
    uint32_t *latest =
        calloc((size_t)1 << classay_equihash_digit_bits(&state->params), sizeof *latest);
    uint32_t *previous = calloc(list->count + 1, sizeof *previous);
    bool ok = latest && previous;
    for (uint32_t i = 0; i < list->count && ok; i++) {
        const uint32_t digit = row(list, i)[0];
        previous[i] = latest[digit];
        latest[digit] = i + 1;
    }
    for (uint32_t i = 0; i < list->count && ok; i++)
        for (uint32_t link = previous[i]; link != 0 && ok; link = previous[link - 1])
            ok = join(state, level, list, (const uint32_t[]){link - 1, i}, next);
    free(latest);
    free(previous);
    return ok;
}

/* Fills state->solutions; false means that memory ran out. */
static bool solve_one(search *state, const classay_equihash_puzzle *puzzle)
{
    const size_t k = state->params.k;
    classay_leaves leaves = classay_leaves_of(puzzle);
    table list = {.width = k + 1};
    bool ok = true;
    for (uint32_t i = 0; i < leaves.count && ok; i++) {
        uint32_t digits[MAX_DIGITS];
        classay_leaves_get(&leaves, i, digits);
        ok = append(&list, digits);
    }

    for (size_t level = 0; level < k && ok; level++) {
        table next = {.width = k - level};
        state->children[level] = (table){.width = 2};
        ok = join_all(state, level, &list, &next);
        free(list.words);
        list = next;
    }
    free(list.words);
    for (size_t level = 0; level < k; level++)
        free(state->children[level].words);
    return ok;
}

classay_status classay_ref_equihash_solve(const classay_equihash_puzzle *puzzle,
                                          uint64_t nonce_count, classay_equihash_sink *sink,
                                          void *user, classay_error *error)
{
    classay_status status = classay_equihash_check_params(&puzzle->params, error);
    classay_equihash_puzzle current = *puzzle;
    bool wanted = true;
    for (uint64_t step = 0; step < nonce_count && status == CLASSAY_OK && wanted; step++) {
        search state = {.params = puzzle->params,
                        .solutions.width = classay_equihash_index_count(&puzzle->params)};
        if (solve_one(&state, &current)) {
            classay_equihash_sort(&state.params, state.solutions.words, state.solutions.count);
            for (size_t i = 0; i < state.solutions.count && wanted; i++)
                wanted = sink(user, step, row(&state.solutions, i));
        } else {
            status = CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for the Equihash lists");
        }
        free(state.solutions.words);
        classay_equihash_step_nonce(current.nonce, 1);
    }
    return status;
}

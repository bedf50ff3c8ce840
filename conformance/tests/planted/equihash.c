/* A solver that sorts rows which carry their indices, unlike the oracle. Only k = 5 fits that. */
#include "planted.h"

#include "../../../ref/equihash_leaves.h"

enum { K = 5, LENGTH = 1 << K };

typedef struct {
    uint32_t digits[K + 1];
    uint32_t indices[LENGTH];
} row;

static int compare_rows(const void *a, const void *b, void *digit)
{
    const uint32_t x = ((const row *)a)->digits[*(size_t *)digit];
    const uint32_t y = ((const row *)b)->digits[*(size_t *)digit];
    return (x > y) - (x < y);
}

static bool share_an_index(const row *a, const row *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            if (a->indices[i] == b->indices[j])
                return true;
    return false;
}

static void join(const row *a, const row *b, size_t level, GArray *next)
{
    const size_t half = (size_t)1 << level;
    const bool is_last = level == K - 1;
    if (share_an_index(a, b, is_last && planted("repeated-indices-allowed") ? 1 : half))
        return;
    row both = {0};
    uint32_t any_bits = 0;
    for (size_t i = 0; i <= K; i++)
        any_bits |= both.digits[i] = a->digits[i] ^ b->digits[i];
    if (is_last ? any_bits && !(any_bits == 1 && planted("last-bit-unchecked"))
                : !any_bits && planted("zero-xor-dropped"))
        return;
    const bool a_leads =
        a->indices[0] < b->indices[0] || (level == 2 && planted("halves-unordered"));
    memcpy(both.indices, (a_leads ? a : b)->indices, half * sizeof(uint32_t));
    memcpy(both.indices + half, (a_leads ? b : a)->indices, half * sizeof(uint32_t));
    g_array_append_val(next, both);
}

static GArray *next_list(GArray *list, size_t level)
{
    g_array_sort_with_data(list, compare_rows, &level);
    const size_t reach = planted("three-way-collisions-lost") ? 1
                         : planted("full-bucket-dropped")     ? 7
                                                              : SIZE_MAX;
    GArray *next = g_array_new(FALSE, FALSE, sizeof(row));
    const row *rows = (const void *)list->data;
    for (size_t i = 0; i < list->len; i++)
        for (size_t j = i + 1;
             j < list->len && j - i <= reach && rows[j].digits[level] == rows[i].digits[level]; j++)
            join(&rows[i], &rows[j], level, next);
    g_array_unref(list);
    return next;
}

static GArray *solve(const classay_equihash_puzzle *puzzle)
{
    classay_leaves leaves = classay_leaves_of(puzzle);
    const uint32_t per_digest = 512 / puzzle->params.n;
    const uint32_t count = planted("surplus-leaves-used")
                               ? (leaves.count / per_digest + 1) * per_digest
                           : planted("last-leaf-lost") ? leaves.count - 1
                                                       : leaves.count;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(row));
    for (uint32_t i = planted("leaf-zero-means-empty"); i < count; i++) {
        row leaf = {.indices = {i}};
        classay_leaves_get(&leaves, i, leaf.digits);
        g_array_append_val(list, leaf);
    }
    for (size_t level = 0; level < K; level++)
        list = next_list(list, level);
    return list;
}

static classay_equihash_puzzle puzzle_for(const classay_equihash_puzzle *first, uint64_t step)
{
    classay_equihash_puzzle puzzle = *first;
    classay_equihash_step_nonce(puzzle.nonce, step);
    if (planted("nonce-tail-assumed-zero"))
        memset(puzzle.nonce + 20, 0, 12);
    if (planted("nonce-carry-lost"))
        memcpy(puzzle.nonce + 8, first->nonce + 8, 24);
    if (planted("personalisation-assumed"))
        memcpy(puzzle.params.personal, "ZcashPoW", sizeof puzzle.params.personal);
    if (planted("counter-across-blocks") && puzzle.input_size % 128 == 93)
        puzzle.input_size--;
    return puzzle;
}

static void deliver(const GArray *solutions, uint64_t step, classay_equihash_sink *sink, void *user)
{
    const size_t count = planted("output-list-full") ? MIN(solutions->len, 16) : solutions->len;
    for (size_t i = 0; i < count; i++) {
        sink(user, planted("wrong-nonce-reported") ? 0 : step,
             g_array_index(solutions, row, i).indices);
        if (i == 3 && planted("solution-given-twice"))
            sink(user, step, g_array_index(solutions, row, i).indices);
    }
}

classay_status planted_equihash(void *state, const classay_equihash_puzzle *puzzle,
                                uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                classay_error *error)
{
    if (puzzle->params.n > 96)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the puzzle is too large for this solver");
    GArray *last = NULL;
    for (uint64_t i = 0; i < nonce_count; i++) {
        const uint64_t step = planted("honest-last-nonce-first") ? nonce_count - 1 - i : i;
        const classay_equihash_puzzle current = puzzle_for(puzzle, step);
        if (last && planted("counters-not-cleared"))
            deliver(last, step, sink, user);
        g_clear_pointer(&last, g_array_unref);
        last = solve(&current);
        deliver(last, step, sink, user);
    }
    g_clear_pointer(&last, g_array_unref);
    return planted_finish(nonce_count, error);
}

#include "equihash_algorithm.h"
#include "parallel.h"

#include <inttypes.h>

/* The outputs of an Equihash job, the oracle's or the subject's. */
typedef struct {
    uint64_t *steps;
    uint32_t *indices;
    uint64_t *count;
    size_t length, room;
} solution_list;

static solution_list list_at(const trial *self, void *steps, void *indices, void *count)
{
    return (solution_list){steps, indices, count,
                           classay_equihash_index_count(&self->work.equihash.puzzle.params),
                           self->work.arrays[EQUIHASH_STEPS].count};
}

static solution_list expected_list(const trial *self)
{
    return list_at(self, self->expected[EQUIHASH_STEPS], self->expected[EQUIHASH_INDICES],
                   self->expected[EQUIHASH_COUNT]);
}

typedef struct {
    const trial *self;
    uint64_t step;
} nonce_task;

static bool expect_solution(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    static GMutex lock;
    const nonce_task *task = user;
    const solution_list list = expected_list(task->self);
    g_mutex_lock(&lock);
    const uint64_t place = (*list.count)++;
    g_mutex_unlock(&lock);
    if (place < list.room) {
        list.steps[place] = task->step + nonce_step;
        memcpy(list.indices + place * list.length, indices, list.length * sizeof *indices);
    }
    return true;
}

static classay_equihash_puzzle puzzle_at(const trial *self, uint64_t step)
{
    classay_equihash_puzzle puzzle = self->work.equihash.puzzle;
    classay_equihash_step_nonce(puzzle.nonce, step);
    return puzzle;
}

static classay_status solve_nonce(void *user, size_t step, classay_error *error)
{
    const classay_equihash_puzzle puzzle = puzzle_at(user, step);
    return classay_ref_equihash_solve(&puzzle, 1, expect_solution, &(nonce_task){user, step},
                                      error);
}

classay_status equihash_expect(trial *self, classay_error *error)
{
    const solution_list list = expected_list(self);
    const equihash_vector *vector = self->recipe.vector;
    classay_status status = CLASSAY_OK;
    *list.count = 0;
    if (vector && vector->lists != NOT_SOLUTIONS)
        for (size_t i = 0; i < vector->indices->len; i += list.length)
            expect_solution(&(nonce_task){self, 0}, 0,
                            &g_array_index(vector->indices, uint32_t, i));
    else
        status = run_in_parallel(solve_nonce, self, self->work.equihash.nonces, self->oracle_bytes,
                                 error);
    if (status == CLASSAY_OK && *list.count > list.room)
        return CLASSAY_FAIL(error, CLASSAY_UNSUPPORTED, "the case has too many solutions");
    return status;
}

static GBytes *key_of(const solution_list *list, size_t i)
{
    GByteArray *key = g_byte_array_new();
    g_byte_array_append(key, (const void *)&list->steps[i], sizeof *list->steps);
    g_byte_array_append(key, (const void *)(list->indices + i * list->length),
                        (guint)(list->length * sizeof *list->indices));
    return g_byte_array_free_to_bytes(key);
}

static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

enum { MISSING, INVALID, DUPLICATE, UNLISTED, FAULT_KINDS };

typedef struct {
    size_t counts[FAULT_KINDS];
    char first[256];
    const uint32_t *examples[FAULT_KINDS];
} tally;

static void count_fault(tally *faults, unsigned kind, const solution_list *list, size_t i,
                        const char *what)
{
    faults->counts[kind]++;
    const uint32_t *indices = list->indices + i * list->length;
    faults->examples[kind] = indices;
    if (!*faults->first)
        g_snprintf(faults->first, sizeof faults->first,
                   "at nonce +%" PRIu64 ", the solution that starts %u %u %u %u is %s",
                   list->steps[i], indices[0], indices[1], indices[2], indices[3], what);
}

/* A solution that the oracle did not list is nearly always invalid, and the verifier says why. */
static void judge_extra(const trial *self, const solution_list *got, size_t i, tally *faults)
{
    const classay_equihash_puzzle puzzle = puzzle_at(self, got->steps[i]);
    const classay_equihash_verdict found =
        classay_ref_equihash_verify(&puzzle, got->indices + i * got->length);
    g_autofree char *why = g_strconcat("invalid (", found.reason, ")", NULL);
    if (got->steps[i] >= self->work.equihash.nonces)
        count_fault(faults, INVALID, got, i, "for a nonce that was not asked for");
    else if (found.broken_rule != CLASSAY_EQUIHASH_VALID)
        count_fault(faults, INVALID, got, i, why);
    else if (!self->recipe.vector || self->recipe.vector->lists != SOME_SOLUTIONS)
        count_fault(faults, UNLISTED, got, i, "valid, so the expected set is not complete");
}

static tally count_faults(const trial *self)
{
    const solution_list expected = expected_list(self);
    const solution_list got =
        list_at(self, trial_array(self, EQUIHASH_STEPS), trial_array(self, EQUIHASH_INDICES),
                trial_array(self, EQUIHASH_COUNT));
    g_autoptr(GHashTable) wanted = new_set();
    g_autoptr(GHashTable) seen = new_set();
    for (size_t i = 0; i < *expected.count; i++)
        g_hash_table_add(wanted, key_of(&expected, i));

    tally faults = {0};
    for (size_t i = 0; i < MIN(*got.count, got.room); i++) {
        g_autoptr(GBytes) key = key_of(&got, i);
        if (!g_hash_table_add(seen, g_bytes_ref(key)))
            count_fault(&faults, DUPLICATE, &got, i, "given twice");
        else if (!g_hash_table_contains(wanted, key))
            judge_extra(self, &got, i, &faults);
    }
    for (size_t i = 0; i < *expected.count; i++) {
        g_autoptr(GBytes) key = key_of(&expected, i);
        if (!g_hash_table_contains(seen, key))
            count_fault(&faults, MISSING, &expected, i, "missing");
    }
    return faults;
}

char *equihash_explain(const trial *self, leeway allowed)
{
    (void)allowed;
    const tally faults = count_faults(self);
    const uint64_t got = *(const uint64_t *)trial_array(self, EQUIHASH_COUNT);
    if (faults.counts[INVALID] > 0)
        return g_strdup("invalid solutions: a rule of the puzzle is not applied");
    if (faults.counts[DUPLICATE] > 0)
        return g_strdup("solutions given twice: a pair of rows may be joined in both orders");
    if (faults.counts[MISSING] == 0)
        return NULL;
    return g_strdup(got == 0 ? "solutions missing: none at all was given"
                             : "solutions missing: those given are valid, so rows or pairs are "
                               "dropped on the way, as when a bucket fills");
}

void equihash_judge(const trial *self, leeway allowed, verdict *result)
{
    (void)allowed;
    const tally faults = count_faults(self);
    if (*faults.first)
        verdict_set(result, FAIL,
                    "expected %" PRIu64 " solutions, got %" PRIu64
                    " (%zu missing, %zu invalid, %zu duplicate): %s",
                    *expected_list(self).count,
                    *(const uint64_t *)trial_array(self, EQUIHASH_COUNT), faults.counts[MISSING],
                    faults.counts[INVALID], faults.counts[DUPLICATE], faults.first);
    result->found.is_missing = faults.examples[MISSING];
    result->found.solution = faults.examples[result->found.is_missing ? MISSING : INVALID];
    result->found.needs_the_suite = *faults.first && !result->found.solution;
}

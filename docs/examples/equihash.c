/* Solves a few nonces of a small Equihash puzzle, and has the oracle verify each solution. */
#include <classay/classay.h>

#include <stdio.h>

static const classay_equihash_puzzle puzzle = {
    .params = {96, 5, {'Z', 'c', 'a', 's', 'h', 'P', 'o', 'W'}},
    .input = (const uint8_t *)"example",
    .input_size = 7,
};

typedef struct {
    unsigned found, valid;
} tally;

static bool verify(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    tally *so_far = user;
    classay_equihash_puzzle solved = puzzle;
    classay_equihash_step_nonce(solved.nonce, nonce_step);
    so_far->found++;
    so_far->valid +=
        classay_ref_equihash_verify(&solved, indices).broken_rule == CLASSAY_EQUIHASH_VALID;
    return true;
}

int main(void)
{
    tally all = {0};
    classay_error error;
    classay_handle *handle;
    if (classay_open(NULL, NULL, &handle, &error) != CLASSAY_OK ||
        classay_equihash_solve(handle, &puzzle, 4, verify, &all, &error) != CLASSAY_OK)
        fprintf(stderr, "%s\n", error.message);
    classay_destroy(handle);

    printf("%u solutions, of which %u are valid\n", all.found, all.valid);
    return !(all.found > 0 && all.valid == all.found);
}

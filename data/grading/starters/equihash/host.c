#include "support.h"

enum { K = 5, GROUP_SIZE = 64, SPARE_ROWS = 16384 };

typedef struct {
    uint32_t digits[K + 1], indices[1 << K];
} row;

typedef struct {
    cl_kernel make_leaves, link_rows, join_rows;
    cl_uint leaves, capacity;
    cl_mem lists[2], heads, links, counter;
} solver;

static classay_status start(cl_command_queue given, const char *variant, void **state,
                            classay_error *error)
{
    use_queue(given);
    return CLASSAY_OK;
}

static solver new_solver(uint32_t n)
{
    cl_program program = build_program((const char *[]){"leaves.cl", "kernel.cl", NULL},
                                       n == 48 ? "-DN=48" : "-DN=96");
    const cl_uint leaves = 2U << n / (K + 1);
    const cl_uint capacity = 2 * leaves + SPARE_ROWS;
    return (solver){
        .make_leaves = find_kernel(program, "make_leaves"),
        .link_rows = find_kernel(program, "link_rows"),
        .join_rows = find_kernel(program, "join_rows"),
        .leaves = leaves,
        .capacity = capacity,
        .lists = {new_buffer(capacity * sizeof(row)), new_buffer(capacity * sizeof(row))},
        .heads = new_buffer(leaves / 2 * sizeof(cl_uint)),
        .links = new_buffer(capacity * sizeof(cl_uint)),
        .counter = new_buffer(sizeof(cl_uint))};
}

/* The leaves are hashes of the input followed by the nonce. */
static void make_leaves(const solver *self, const classay_equihash_puzzle *puzzle)
{
    const size_t size = puzzle->input_size + sizeof puzzle->nonce;
    cl_mem message = new_buffer(size);
    if (puzzle->input_size > 0)
        CHECK(clEnqueueWriteBuffer(queue, message, CL_TRUE, 0, puzzle->input_size, puzzle->input, 0,
                                   NULL, NULL));
    CHECK(clEnqueueWriteBuffer(queue, message, CL_TRUE, puzzle->input_size, sizeof puzzle->nonce,
                               puzzle->nonce, 0, NULL, NULL));
    SET_ARGUMENTS(self->make_leaves, ARG(cl_mem, message), ARG(cl_uint, size),
                  {sizeof puzzle->params.personal, puzzle->params.personal},
                  ARG(cl_mem, self->lists[0]));
    launch(self->make_leaves, self->leaves, GROUP_SIZE);
    CHECK(clReleaseMemObject(message));
}

/* Returns the length of the next list. */
static cl_uint run_round(const solver *self, cl_uint level, cl_uint count)
{
    cl_mem rows = self->lists[level % 2];
    zero_buffer(self->heads, self->leaves / 2 * sizeof(cl_uint));
    zero_buffer(self->counter, sizeof count);
    SET_ARGUMENTS(self->link_rows, ARG(cl_mem, rows), ARG(cl_uint, count), ARG(cl_uint, level),
                  ARG(cl_mem, self->heads), ARG(cl_mem, self->links));
    launch(self->link_rows, count, GROUP_SIZE);
    SET_ARGUMENTS(self->join_rows, ARG(cl_mem, rows), ARG(cl_uint, count), ARG(cl_uint, level),
                  ARG(cl_mem, self->heads), ARG(cl_mem, self->links),
                  ARG(cl_mem, self->lists[1 - level % 2]), ARG(cl_mem, self->counter),
                  ARG(cl_uint, self->capacity));
    launch(self->join_rows, count, GROUP_SIZE);
    CHECK(
        clEnqueueReadBuffer(queue, self->counter, CL_TRUE, 0, sizeof count, &count, 0, NULL, NULL));
    return count < self->capacity ? count : self->capacity;
}

static classay_status solve(void *state, const classay_equihash_puzzle *puzzle,
                            uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                            classay_error *error)
{
    static solver solvers[2];
    if (puzzle->params.n > 96)
        return decline(error, "this solves 48,5 and 96,5 only");
    solver *self = &solvers[puzzle->params.n == 96];
    if (!self->leaves)
        *self = new_solver(puzzle->params.n);

    classay_equihash_puzzle current = *puzzle;
    for (uint64_t step = 0; step < nonce_count; step++) {
        make_leaves(self, &current);
        cl_uint count = self->leaves;
        for (cl_uint level = 0; level < K && count > 0; level++)
            count = run_round(self, level, count);
        for (cl_uint i = 0; i < count; i++) {
            row solution;
            CHECK(clEnqueueReadBuffer(queue, self->lists[K % 2], CL_TRUE, i * sizeof solution,
                                      sizeof solution, &solution, 0, NULL, NULL));
            if (!sink(user, step, solution.indices))
                return CLASSAY_OK;
        }
        /* The nonce is a little-endian integer. */
        for (size_t i = 0; i < sizeof current.nonce && ++current.nonce[i] == 0; i++)
            continue;
    }
    return CLASSAY_OK;
}

const classay_plugin classay_subject = {.version = CLASSAY_PLUGIN_VERSION,
                                        .name = "submission",
                                        .open = start,
                                        .equihash_solve = solve};

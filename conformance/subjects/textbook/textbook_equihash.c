#include "textbook.h"

#include "leaves.cl.h"
#include "textbook_equihash.cl.h"

#include <glib.h>

enum { K = 5, SPARE_ROWS = 16384 };
enum { EVEN_ROWS, ODD_ROWS, MESSAGE, HEADS, LINKS, COUNT };

typedef struct {
    uint32_t digits[K + 1], indices[1 << K];
} row;

static const char *const sources[] = {leaves_cl, textbook_equihash_cl, NULL};
const textbook_form equihash_forms[] = {{"all-pairs", "-DALL_PAIRS"}, {"chains", ""}, {NULL, NULL}};

/* Returns the rows of the last list, which are the solutions. */
static GArray *solve(classay_call *call, classay_program *program,
                     const classay_equihash_puzzle *puzzle)
{
    const unsigned group = call->handle->tuning.groups.equihash;
    cl_uint count = 2U << classay_equihash_digit_bits(&puzzle->params);
    const cl_uint capacity = 2 * count + SPARE_ROWS;
    const size_t heads_bytes = count / 2 * sizeof(cl_uint);
    cl_mem rows[] = {classay_call_scratch(call, EVEN_ROWS, capacity * sizeof(row)),
                     classay_call_scratch(call, ODD_ROWS, capacity * sizeof(row))};
    cl_mem heads = classay_call_scratch(call, HEADS, heads_bytes);
    cl_mem links = classay_call_scratch(call, LINKS, capacity * sizeof(cl_uint));
    cl_mem counter = classay_call_scratch(call, COUNT, sizeof count);

    g_autoptr(GByteArray) text = g_byte_array_new();
    g_byte_array_append(text, puzzle->input, (guint)puzzle->input_size);
    g_byte_array_append(text, puzzle->nonce, sizeof puzzle->nonce);
    cl_mem message = classay_call_scratch(call, MESSAGE, text->len);
    classay_call_write(call, message, text->len, text->data);
    classay_call_launch(call, program, "make_leaves", divide_up(count, group), 1,
                        ARGS(ARG(cl_mem, message), ARG(cl_uint, text->len),
                             {sizeof puzzle->params.personal, puzzle->params.personal},
                             ARG(cl_mem, rows[0])));

    for (cl_uint level = 0; level < K && count > 0; level++) {
#define LIST_ARGS ARG(cl_mem, rows[level % 2]), ARG(cl_uint, count), ARG(cl_uint, level)
        classay_call_zero(call, heads, heads_bytes);
        classay_call_zero(call, counter, sizeof count);
        classay_call_launch(call, program, "link_rows", divide_up(count, group), 1,
                            ARGS(LIST_ARGS, ARG(cl_mem, heads), ARG(cl_mem, links)));
        classay_call_launch(call, program, "join_rows", divide_up(count, group), 1,
                            ARGS(LIST_ARGS, ARG(cl_mem, links), ARG(cl_mem, rows[1 - level % 2]),
                                 ARG(cl_mem, counter), ARG(cl_uint, capacity)));
        classay_call_read(call, counter, sizeof count, &count);
        if (count > capacity)
            CALL_FAIL(call, CLASSAY_OPENCL_ERROR, "a list has %u rows, far more than any should",
                      count);
    }

    GArray *solutions = g_array_new(FALSE, TRUE, sizeof(row));
    g_array_set_size(solutions, classay_call_ok(call) ? count : 0);
    classay_call_read(call, rows[K % 2], solutions->len * sizeof(row), solutions->data);
    return solutions;
}

classay_status textbook_equihash(void *state, const classay_equihash_puzzle *puzzle,
                                 uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                 classay_error *error)
{
    const textbook *self = state;
    const char *options;
    classay_call call = textbook_begin(self, equihash_forms, &options, NULL, error);
    if (puzzle->params.n > (*options ? 48 : 96))
        CALL_FAIL(&call, CLASSAY_UNSUPPORTED, "the puzzle is too large for this textbook form");
    classay_program *program =
        classay_call_program(&call, sources, self->handle->tuning.groups.equihash, "-DN=%u %s",
                             (unsigned)puzzle->params.n, options);
    classay_equihash_puzzle current = *puzzle;
    bool wanted = true;
    for (uint64_t step = 0; step < nonce_count && wanted && classay_call_ok(&call); step++) {
        g_autoptr(GArray) solutions = solve(&call, program, &current);
        for (size_t i = 0; i < solutions->len && wanted && classay_call_ok(&call); i++)
            wanted = sink(user, step, g_array_index(solutions, row, i).indices);
        classay_equihash_step_nonce(current.nonce, 1);
    }
    return classay_call_end(&call);
}

#include <classay/equihash.h>

#include "equihash_leaves.cl.h"
#include "equihash_rounds.cl.h"
#include "equihash_sift.cl.h"
#include "equihash_tables.cl.h"
#include "layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGES = TABLE_BUFFERS };
enum { CHAIN_BYTES = 64, BLOCK_BYTES = 128, SIFTING_GROUPS = 512, BUCKETS_PER_CLEARING_GROUP = 64 };

static const char *const sources[] = {equihash_tables_cl, equihash_leaves_cl, equihash_rounds_cl,
                                      equihash_sift_cl, NULL};

static unsigned hash_lanes(const classay_call *call)
{
    return call->handle->tuning.cpu_shape ? 8 : 1;
}

static classay_program *build(classay_call *call, const classay_equihash_layout *layout)
{
    char hash_words[2 * CLASSAY_EQUIHASH_MAX_K + 1] = "";
    char row_words[2 * CLASSAY_EQUIHASH_MAX_K + 1] = "";
    for (size_t table = 0; table < layout->params.k; table++) {
        snprintf(hash_words + 2 * table, 3, "%u,", layout->hash_words[table] % 10);
        snprintf(row_words + 2 * table, 3, "%u,", layout->row_words[table] % 10);
    }
    return classay_call_program(
        call, sources, call->handle->tuning.equihash_group,
        "-DN=%u -DK=%u -DBUCKET_BITS=%u -DSLOT_BITS=%u -DORIGIN=%s -DHASH_WORDS=%s -DROW_WORDS=%s "
        "-DWIDEST_ROW=%u -DCOUNTER_STRIDE=%u -DHASH_LANES=%u",
        (unsigned)layout->params.n, (unsigned)layout->params.k, layout->bucket_bits,
        layout->slot_bits, layout->origin_words == 1 ? "uint" : "ulong", hash_words, row_words,
        layout->row_words[0], layout->counter_stride, hash_lanes(call));
}

/* Room for a chain value, then the input and nonce, then zeros up to the end of a spare block. */
static size_t message_bytes(const classay_equihash_puzzle *puzzle)
{
    return CHAIN_BYTES + round_up(puzzle->input_size + sizeof puzzle->nonce, BLOCK_BYTES) +
           BLOCK_BYTES;
}

static cl_mem upload_messages(classay_call *call, const classay_equihash_puzzle *puzzle,
                              uint64_t first_step, uint64_t nonces)
{
    const size_t bytes = message_bytes(puzzle);
    cl_mem memory = classay_call_scratch(call, MESSAGES, nonces * bytes);
    uint8_t *messages = calloc(nonces, bytes);
    if (!messages) {
        CALL_FAIL(call, CLASSAY_OUT_OF_MEMORY, "no memory for the Equihash inputs");
        return NULL;
    }
    for (uint64_t i = 0; i < nonces; i++) {
        uint8_t *input = messages + i * bytes + CHAIN_BYTES;
        if (puzzle->input_size > 0)
            memcpy(input, puzzle->input, puzzle->input_size);
        memcpy(input + puzzle->input_size, puzzle->nonce, sizeof puzzle->nonce);
        classay_equihash_step_nonce(input + puzzle->input_size, first_step + i);
    }
    classay_call_write(call, memory, nonces * bytes, messages);
    free(messages);
    return memory;
}

/* Runs every round for a batch of nonces. Returns their reports, for free(), or NULL. */
static uint32_t *run_batch(classay_call *call, const classay_equihash_puzzle *puzzle,
                           const classay_equihash_layout *layout, uint64_t first_step,
                           uint64_t nonces)
{
    classay_program *program = build(call, layout);
    cl_mem buffers[TABLE_BUFFERS];
    for (size_t i = 0; i < TABLE_BUFFERS; i++)
        buffers[i] = classay_call_scratch(call, i, nonces * layout->bytes[i]);
    cl_mem messages = upload_messages(call, puzzle, first_step, nonces);

#define TABLE_ARGS                                                     \
    ARG(cl_mem, buffers[EVEN_ROWS]), ARG(cl_mem, buffers[ODD_ROWS]),   \
        ARG(cl_mem, buffers[ORIGINS]), ARG(cl_mem, buffers[COUNTERS]), \
        ARG(cl_mem, buffers[SUSPECTS]), ARG(cl_mem, buffers[REPORTS]), \
        ARG(cl_uint, layout->slots), ARG(cl_uint, layout->suspects),   \
        ARG(cl_uint, layout->solutions)
#define MESSAGE_ARGS                                                 \
    ARG(cl_mem, messages), ARG(cl_ulong, message_bytes(puzzle) / 8), \
        ARG(cl_ulong, puzzle->input_size + sizeof puzzle->nonce)

    const classay_equihash_params *params = &puzzle->params;
    const uint64_t digests = divide_up(2U << classay_equihash_digit_bits(params), 512 / params->n);
    const uint64_t per_group = (uint64_t)call->handle->tuning.equihash_group * hash_lanes(call);
    const uint64_t buckets = UINT64_C(1) << layout->bucket_bits;
    classay_call_launch(call, program, "clear_counters",
                        divide_up(buckets, BUCKETS_PER_CLEARING_GROUP), nonces, ARGS(TABLE_ARGS));
    classay_call_launch(call, program, "absorb_prefix", 1, nonces,
                        ARGS(MESSAGE_ARGS, {sizeof params->personal, params->personal}));
    classay_call_launch(call, program, "hash_leaves", divide_up(digests, per_group), nonces,
                        ARGS(TABLE_ARGS, MESSAGE_ARGS));

    for (cl_uint table = 0; table < params->k; table++) {
        char kernel[32];
        snprintf(kernel, sizeof kernel, "match_table_%u", table);
        classay_call_launch(
            call, program, kernel, buckets, nonces,
            ARGS(TABLE_ARGS, LOCAL_ARG(sizeof(cl_uint) * layout->hash_words[table] * layout->slots),
                 LOCAL_ARG(sizeof(cl_ushort) * layout->slots),
                 LOCAL_ARG(sizeof(cl_ushort2) * layout->pairs),
                 LOCAL_ARG(sizeof(cl_uint) * layout->pairs), ARG(cl_uint, layout->pairs)));
        classay_call_launch(call, program, "sift_suspects", smaller(buckets, SIFTING_GROUPS),
                            nonces, ARGS(TABLE_ARGS, ARG(cl_uint, table)));
    }

    uint32_t *reports = calloc(nonces, layout->bytes[REPORTS]);
    if (!reports)
        CALL_FAIL(call, CLASSAY_OUT_OF_MEMORY, "no memory for the Equihash solutions");
    classay_call_read(call, buffers[REPORTS], nonces * layout->bytes[REPORTS], reports);
    if (classay_call_ok(call))
        return reports;
    free(reports);
    return NULL;
}

/* The device finds trees; a solution lists the half with the lower first index first. */
static void order_halves(uint32_t *indices, size_t count)
{
    for (size_t half = 1; half < count; half *= 2) {
        for (uint32_t *left = indices; left < indices + count; left += 2 * half) {
            uint32_t spare[CLASSAY_EQUIHASH_MAX_INDICES / 2];
            if (left[0] < left[half])
                continue;
            memcpy(spare, left, half * sizeof *left);
            memcpy(left, left + half, half * sizeof *left);
            memcpy(left + half, spare, half * sizeof *left);
        }
    }
}

/* Hands one nonce's solutions over, after solving it again with more room until nothing
 * overflows. Returns whether the sink wants more. */
static bool deliver(classay_call *call, const classay_equihash_puzzle *puzzle,
                    classay_equihash_layout layout, uint64_t step, uint32_t *report,
                    classay_equihash_sink *sink, void *user)
{
    uint32_t *retried = NULL;
    while (report && classay_equihash_grow_layout(call, &layout, report)) {
        free(retried);
        classay_equihash_batch_size(call, &layout);
        report = retried = run_batch(call, puzzle, &layout, step, 1);
    }
    if (!report)
        return false;

    const size_t length = classay_equihash_index_count(&puzzle->params);
    uint32_t *solutions = report + REPORT_WORDS;
    for (size_t i = 0; i < report[SOLUTION_COUNT]; i++)
        order_halves(solutions + i * length, length);
    classay_equihash_sort(&puzzle->params, solutions, report[SOLUTION_COUNT]);
    bool wanted = true;
    for (size_t i = 0; i < report[SOLUTION_COUNT] && wanted; i++)
        wanted = sink(user, step, solutions + i * length);
    free(retried);
    return wanted;
}

classay_status classay_equihash_solve(classay_handle *handle, const classay_equihash_puzzle *puzzle,
                                      uint64_t nonce_count, classay_equihash_sink *sink, void *user,
                                      classay_error *error)
{
    const classay_status status = classay_equihash_check_params(&puzzle->params, error);
    if (status != CLASSAY_OK)
        return status;
    classay_call call = classay_call_begin(handle, NULL, error);
    const classay_equihash_layout layout = classay_equihash_usual_layout(&call, &puzzle->params);
    const uint64_t batch = classay_equihash_batch_size(&call, &layout);

    bool wanted = true;
    for (uint64_t step = 0; step < nonce_count && wanted && classay_call_ok(&call);) {
        const uint64_t nonces = smaller(batch, nonce_count - step);
        uint32_t *reports = run_batch(&call, puzzle, &layout, step, nonces);
        for (uint64_t i = 0; reports && i < nonces && wanted; i++, step++)
            wanted = deliver(&call, puzzle, layout, step,
                             reports + i * layout.bytes[REPORTS] / sizeof *reports, sink, user);
        free(reports);
    }
    return classay_call_end(&call);
}

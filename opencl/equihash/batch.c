#include "batch.h"

#include "equihash_leaves.cl.h"
#include "equihash_rounds.cl.h"
#include "equihash_sift.cl.h"
#include "equihash_tables.cl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A buffer's scratch slot is its number plus TABLE_BUFFERS for each piece before it. */
enum { MESSAGES = TABLE_BUFFERS * MOST_PIECES - 1 };
enum { CHAIN_BYTES = 64, BLOCK_BYTES = 128, BUCKETS_PER_CLEARING_GROUP = 64, HASHING_GROUP = 128 };

static const char *const hashing_sources[] = {equihash_tables_cl, equihash_leaves_cl, NULL};
static const char *const matching_sources[] = {equihash_tables_cl, equihash_rounds_cl,
                                               equihash_sift_cl, NULL};

static classay_program *build(const classay_equihash_batch *batch, const char *const *sources,
                              unsigned group_size, const char *more_options)
{
    classay_call *call = batch->call;
    const classay_equihash_layout *layout = batch->layout;
    char hash_words[2 * CLASSAY_EQUIHASH_MAX_K + 1] = "";
    char row_words[2 * CLASSAY_EQUIHASH_MAX_K + 1] = "";
    for (size_t table = 0; table < layout->params.k; table++) {
        snprintf(hash_words + 2 * table, 3, "%u,", layout->tables[table].hash_words % 10);
        snprintf(row_words + 2 * table, 3, "%u,", layout->tables[table].row_words % 10);
    }
    return classay_call_program(
        call, sources, group_size,
        "-DN=%u -DK=%u -DBUCKET_BITS=%u -DSLOT_BITS=%u -DORIGIN=%s -DHASH_WORDS=%s -DROW_WORDS=%s "
        "-DWIDEST_ROW=%u -DCOUNTER_STRIDE=%u -DPIECES=%u -DCLAIMS_IN_BULK=%d "
        "-DLOCAL_ATOMICS=%d %s",
        (unsigned)layout->params.n, (unsigned)layout->params.k, layout->bucket_bits,
        layout->slot_bits, layout->origin_words == 1 ? "uint" : "ulong", hash_words, row_words,
        layout->tables[0].row_words, layout->counter_stride, layout->pieces, layout->claims_in_bulk,
        layout->has_local_atomics, more_options);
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

#define BUFFER_ARG(buffer) ARG(cl_mem, buffers[buffer][0])
#define PIECE_ARGS(buffer)                                                                \
    BUFFER_ARG(buffer), ARG(cl_mem, buffers[buffer][1]), ARG(cl_mem, buffers[buffer][2]), \
        ARG(cl_mem, buffers[buffer][3])
#define TABLE_ARGS                                                                          \
    PIECE_ARGS(EVEN_ROWS), PIECE_ARGS(ODD_ROWS), PIECE_ARGS(ORIGINS), BUFFER_ARG(COUNTERS), \
        BUFFER_ARG(BOARDS), BUFFER_ARG(SUSPECTS), BUFFER_ARG(REPORTS),                      \
        ARG(cl_uint, layout->slots), ARG(cl_uint, layout->suspects),                        \
        ARG(cl_uint, layout->solutions)
#define MESSAGE_ARGS                                                 \
    ARG(cl_mem, messages), ARG(cl_ulong, message_bytes(puzzle) / 8), \
        ARG(cl_ulong, puzzle->input_size + sizeof puzzle->nonce)

static void find_buffers(const classay_equihash_batch *batch,
                         cl_mem buffers[TABLE_BUFFERS][MOST_PIECES])
{
    for (size_t i = 0; i < TABLE_BUFFERS; i++)
        for (size_t piece = 0; piece < MOST_PIECES; piece++)
            buffers[i][piece] = classay_call_scratch(
                batch->lane, i + piece % pieces_of(batch->layout, i) * TABLE_BUFFERS,
                batch->nonces * batch->layout->bytes[i]);
}

void classay_equihash_hash(const classay_equihash_batch *batch, bool is_in_background)
{
    classay_call *lane = batch->lane;
    const classay_equihash_puzzle *puzzle = batch->puzzle;
    const classay_equihash_params *params = &puzzle->params;
    const classay_equihash_layout *layout = batch->layout;
    const uint64_t nonces = batch->nonces;
    const classay_tuning *tuning = &batch->call->handle->tuning;
    const unsigned group_size = (unsigned)smaller(tuning->groups.equihash, HASHING_GROUP);
    const unsigned lanes = tuning->cpu_shape ? 8 : 1;
    const unsigned leaves_a_turn = group_size * lanes * (512 / params->n);
    const unsigned leaves = 2U << classay_equihash_digit_bits(params);
    /* As many leaves at once as a bucket has rows, for which local memory is known to have room. */
    const unsigned turns = (unsigned)larger((leaves >> layout->bucket_bits) / leaves_a_turn, 1);
    const size_t tail_bytes =
        (puzzle->input_size + sizeof puzzle->nonce) % BLOCK_BYTES + sizeof(uint32_t);
    char options[64];
    snprintf(options, sizeof options, "-DHASH_LANES=%u -DTURNS=%u -DTAIL_WORDS=%d", lanes, turns,
             tail_bytes <= 16 ? 2 : 16);
    classay_program *program = build(batch, hashing_sources, group_size, options);
    if (!program)
        return;
    cl_mem buffers[TABLE_BUFFERS][MOST_PIECES];
    find_buffers(batch, buffers);
    cl_mem messages = upload_messages(lane, puzzle, batch->first_step, nonces);

    const uint64_t groups = is_in_background ? (uint64_t)batch->call->handle->device.compute_units *
                                                   tuning->equihash_hashers
                                             : nonces * divide_up(leaves, turns * leaves_a_turn);
    classay_call_launch(
        lane, program, "start_nonce",
        divide_up(UINT64_C(1) << layout->bucket_bits, BUCKETS_PER_CLEARING_GROUP), nonces,
        ARGS(TABLE_ARGS, MESSAGE_ARGS, {sizeof params->personal, params->personal}));
    classay_call_launch(
        lane, program, "hash_leaves", groups, 1,
        ARGS(TABLE_ARGS, MESSAGE_ARGS, ARG(cl_uint, (cl_uint)nonces),
             LOCAL_ARG(sizeof(cl_uint) * layout->tables[0].hash_words * turns * leaves_a_turn)));
    if (classay_call_ok(lane))
        classay_call_check(lane, clFlush(lane->handle->queue), "starting the hashing");
}

uint32_t *classay_equihash_match(const classay_equihash_batch *batch, double *seconds)
{
    classay_call *lane = batch->lane;
    const classay_equihash_layout *layout = batch->layout;
    const uint64_t nonces = batch->nonces;
    classay_program *program =
        build(batch, matching_sources, batch->call->handle->tuning.groups.equihash, "");
    if (!program)
        return NULL;
    cl_mem buffers[TABLE_BUFFERS][MOST_PIECES];
    find_buffers(batch, buffers);

    const uint64_t buckets = UINT64_C(1) << layout->bucket_bits;
    for (cl_uint table = 0; table < layout->params.k; table++) {
        char kernel[32];
        snprintf(kernel, sizeof kernel, "match_table_%u", table);
        const cl_uint rows = layout->rows[table];
        const cl_uint pairs = layout->tables[table].pairs;
        const double start = seconds ? classay_call_finish(lane) : 0;
        classay_call_launch(
            lane, program, kernel, buckets, nonces,
            ARGS(TABLE_ARGS, LOCAL_ARG(sizeof(cl_uint) * layout->tables[table].local_words * rows),
                 LOCAL_ARG(sizeof(cl_ushort) * rows), LOCAL_ARG(sizeof(cl_ushort2) * pairs),
                 LOCAL_ARG(sizeof(cl_uint) * pairs), ARG(cl_uint, rows), ARG(cl_uint, pairs)));
        /* Suspects about double in number with each round. */
        classay_call_launch(
            lane, program, "sift_suspects",
            larger(smaller(buckets, SIFTING_GROUPS) >> (layout->params.k - 1 - table), 1), nonces,
            ARGS(TABLE_ARGS, ARG(cl_uint, table)));
        if (seconds)
            seconds[table] = classay_call_finish(lane) - start;
    }

    uint32_t *reports = calloc(nonces, layout->bytes[REPORTS]);
    if (!reports)
        CALL_FAIL(lane, CLASSAY_OUT_OF_MEMORY, "no memory for the Equihash solutions");
    classay_call_read(lane, buffers[REPORTS][0], nonces * layout->bytes[REPORTS], reports);
    if (classay_call_ok(lane))
        return reports;
    free(reports);
    return NULL;
}

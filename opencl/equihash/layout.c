#include "layout.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_SLOTS = 65535, /* slots are 16-bit numbers, and one value means "none" */
    MAX_HASH_WORDS = 6,
    MAX_BATCH = 256,
};

static unsigned match_bits(const classay_equihash_layout *layout)
{
    return classay_equihash_digit_bits(&layout->params) - layout->bucket_bits;
}

static uint64_t round_board_words(const classay_equihash_layout *layout)
{
    const uint64_t counts = layout->claims_in_bulk ? UINT64_C(1) << layout->bucket_bits >> 1 : 0;
    return 1 + larger(counts, UINT64_C(1) << match_bits(layout));
}

static void derive_tables(bool cpu_shape, classay_equihash_layout *layout)
{
    const uint32_t k = layout->params.k;
    for (unsigned table = 0; table < k; table++) {
        const unsigned after_digit =
            layout->params.n - (table + 1) * classay_equihash_digit_bits(&layout->params);
        const unsigned words = (unsigned)divide_up(after_digit + match_bits(layout), 32);
        const unsigned used = words + layout->origin_words;
        layout->tables[table].hash_words = words;
        /* A GPU writes a whole 32-byte sector faster than half of one. */
        layout->tables[table].row_words = used > (cpu_shape ? 4 : 2) ? 8 : used > 2 ? 4 : 2;
        layout->tables[table].local_words = (unsigned)divide_up(after_digit, 32);
        layout->tables[table].pairs = table < k - 1 ? layout->rows[table + 1] * 6 / 5 : 1;
    }
}

static void derive_bytes(const classay_handle *handle, classay_equihash_layout *layout)
{
    const uint32_t k = layout->params.k;
    const uint64_t buckets = UINT64_C(1) << layout->bucket_bits;
    const uint64_t rows = buckets * layout->slots;
    const uint64_t row_bytes = 4 * rows * layout->tables[0].row_words;
    const uint64_t origin_bytes = 4 * rows * k * layout->origin_words;
    layout->pieces = handle->tuning.equihash_pieces;
    while (layout->pieces < MOST_PIECES &&
           larger(row_bytes, origin_bytes) / layout->pieces > handle->device.max_buffer_bytes)
        layout->pieces *= 2;

    const uint64_t board_words = larger(buckets * round_board_words(layout),
                                        smaller(buckets, SIFTING_GROUPS) * (1 + (2U << k)));
    layout->bytes[EVEN_ROWS] = layout->bytes[ODD_ROWS] = row_bytes / layout->pieces;
    layout->bytes[ORIGINS] = origin_bytes / layout->pieces;
    layout->bytes[COUNTERS] =
        k * buckets * (layout->claims_in_bulk ? 2 : 4 * layout->counter_stride);
    layout->bytes[BOARDS] = layout->has_local_atomics ? 0 : 4 * board_words;
    layout->bytes[SUSPECTS] = 4 * (uint64_t)layout->suspects * layout->origin_words;
    layout->bytes[REPORTS] = 4 * (REPORT_WORDS + ((uint64_t)layout->solutions << k));
}

static void derive(const classay_handle *handle, classay_equihash_layout *layout)
{
    const bool cpu_shape = handle->tuning.cpu_shape;
    layout->slots = 0; /* a multiple of 32, so that each bucket's origins start a cache line */
    for (unsigned table = 0; table < layout->params.k; table++)
        layout->slots = (unsigned)larger(layout->slots, round_up(layout->rows[table], 32));
    const unsigned narrow_slot_bits = (33 - layout->bucket_bits) / 2;
    const bool narrow = layout->slots <= 1U << narrow_slot_bits;
    layout->slot_bits = narrow ? narrow_slot_bits : 16;
    layout->origin_words = narrow ? 1 : 2;
    /* A sweep over every bucket's count pays only if a group has rows for a fair share of them. */
    layout->claims_in_bulk =
        !cpu_shape && layout->has_local_atomics && layout->bucket_bits <= match_bits(layout) + 2;
    /* A GPU's cache serialises atomics on neighbouring words, so counters span 512 KiB. */
    layout->counter_stride =
        cpu_shape ? 1 : (unsigned)smaller(larger((1U << 17) >> layout->bucket_bits, 8), 32);
    derive_tables(cpu_shape, layout);
    derive_bytes(handle, layout);
}

static bool bucket_fits(const classay_handle *handle, const classay_equihash_layout *layout)
{
    uint64_t most = 0;
    for (unsigned table = 0; table < layout->params.k; table++)
        most = larger(most,
                      (uint64_t)layout->rows[table] * (4 * layout->tables[table].local_words + 2) +
                          8 * (uint64_t)layout->tables[table].pairs);
    const uint64_t board = layout->has_local_atomics ? 4 * round_board_words(layout) : 0;
    return layout->slots <= MAX_SLOTS && layout->tables[0].hash_words <= MAX_HASH_WORDS &&
           most + board + 256 <= handle->device.local_bytes;
}

/* Splits the buckets in two until one fits in local memory. The total room stays the same. */
static void fit_buckets(classay_call *call, classay_equihash_layout *layout)
{
    for (derive(call->handle, layout); !bucket_fits(call->handle, layout);
         derive(call->handle, layout)) {
        if (match_bits(layout) == 0) {
            CALL_FAIL(call, CLASSAY_UNSUPPORTED,
                      "%u Equihash rows with one digit do not fit the device's local memory",
                      layout->slots);
            return;
        }
        layout->bucket_bits++;
        for (unsigned table = 0; table < layout->params.k; table++)
            layout->rows[table] = layout->rows[table] / 2 + (unsigned)sqrt(layout->rows[table]);
    }
}

classay_equihash_layout classay_equihash_usual_layout(classay_call *call,
                                                      const classay_equihash_params *params,
                                                      bool has_local_atomics)
{
    const classay_tuning *tuning = &call->handle->tuning;
    const unsigned digit_bits = classay_equihash_digit_bits(params);
    const unsigned matched = (unsigned)smaller(tuning->equihash_match_bits, digit_bits / 2);

    /* A table's length drifts from round to round, the more the shorter it is, and a bucket's share
     * of it is Poisson. */
    const double drift = 1.22 + 45 / sqrt(2 << digit_bits);
    const double mean_rows = 2 << matched;
    const double slots = (drift * mean_rows + 6 * sqrt(mean_rows)) * tuning->equihash_slots / 100;
    classay_equihash_layout layout = {.params = *params,
                                      .bucket_bits = digit_bits - matched,

                                      .suspects = tuning->equihash_suspects,
                                      .solutions = tuning->equihash_solutions,
                                      .has_local_atomics = has_local_atomics};
    /* The early tables, whose rows are longest, have drifted least. */
    for (unsigned table = 0; table < params->k; table++)
        layout.rows[table] = (unsigned)ceil(slots * (5 + (double)table / (params->k - 1)) / 6);
    fit_buckets(call, &layout);
    return layout;
}

bool classay_equihash_grow_layout(classay_call *call, classay_equihash_layout *layout,
                                  const uint32_t *report)
{
    uint64_t suspects = 0;
    for (unsigned table = 0; table < layout->params.k; table++)
        suspects = larger(suspects, report[SUSPECT_COUNTS + table]);
    if (!report[OVERFLOWED_TABLES] && suspects <= layout->suspects &&
        report[SOLUTION_COUNT] <= layout->solutions)
        return false;
    /* Rows were lost at an overflow, so the later tables may need more room too. */
    for (unsigned table = 0; table < layout->params.k; table++)
        if (report[OVERFLOWED_TABLES] & ((2U << table) - 1))
            layout->rows[table] += layout->rows[table] / 4 + 16;
    layout->suspects = (unsigned)larger(layout->suspects, suspects);
    layout->solutions = (unsigned)larger(layout->solutions, report[SOLUTION_COUNT]);
    fit_buckets(call, layout);
    return true;
}

uint64_t classay_equihash_bytes_per_nonce(const classay_equihash_layout *layout)
{
    uint64_t total = 0;
    for (size_t i = 0; i < TABLE_BUFFERS; i++)
        total += pieces_of(layout, i) * layout->bytes[i];
    return total;
}

uint64_t classay_equihash_batch_size(classay_call *call, const classay_equihash_layout *layout)
{
    const classay_device *device = &call->handle->device;
    const uint64_t total = classay_equihash_bytes_per_nonce(layout);
    uint64_t largest = 1;
    for (size_t i = 0; i < TABLE_BUFFERS; i++)
        largest = larger(largest, layout->bytes[i]);
    if (total > device->global_bytes || largest > device->max_buffer_bytes)
        CALL_FAIL(call, CLASSAY_UNSUPPORTED,
                  "Equihash %" PRIu32 ",%" PRIu32 " needs %" PRIu64 " MiB, with %" PRIu64
                  " MiB in one buffer; the device has %" PRIu64 " MiB and allows %" PRIu64,
                  layout->params.n, layout->params.k, divide_up(total, 1 << 20),
                  divide_up(largest, 1 << 20), (uint64_t)device->global_bytes >> 20,
                  (uint64_t)device->max_buffer_bytes >> 20);

    /* The setting counts nonces of 200,9. Smaller puzzles take more to fill the device. */
    const uint64_t wanted = (uint64_t)call->handle->tuning.equihash_batch << 20 >>
                            classay_equihash_digit_bits(&layout->params);
    /* Half of the device is left to others. */
    const uint64_t fitting =
        smaller(device->global_bytes / 2 / larger(total, 1), device->max_buffer_bytes / largest);
    return larger(smaller(smaller(wanted, MAX_BATCH), fitting), 1);
}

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

static void derive(const classay_handle *handle, classay_equihash_layout *layout)
{
    const uint32_t k = layout->params.k;
    const unsigned narrow_slot_bits = (32 - layout->bucket_bits) / 2;
    const bool narrow = layout->slots <= 1U << narrow_slot_bits;
    layout->slot_bits = narrow ? narrow_slot_bits : 16;
    layout->origin_words = narrow ? 1 : 2;
    layout->pairs = layout->slots + layout->slots / 4;
    /* A GPU's cache serialises atomics on neighbouring words, so counters span 512 KiB. */
    const bool cpu_shape = handle->tuning.cpu_shape;
    layout->counter_stride =
        cpu_shape ? 1 : (unsigned)smaller(larger((1U << 17) >> layout->bucket_bits, 8), 32);

    for (unsigned table = 0; table < k; table++) {
        const unsigned bits = layout->params.n - layout->bucket_bits -
                              table * classay_equihash_digit_bits(&layout->params);
        const unsigned words = (unsigned)divide_up(bits, 32);
        layout->hash_words[table] = words;
        const unsigned used = words + layout->origin_words;
        /* A GPU writes a whole 32-byte sector faster than half of one. */
        layout->row_words[table] = used > (cpu_shape ? 4 : 2) ? 8 : used > 2 ? 4 : 2;
    }

    const uint64_t buckets = UINT64_C(1) << layout->bucket_bits;
    const uint64_t rows = buckets * layout->slots;
    layout->bytes[EVEN_ROWS] = layout->bytes[ODD_ROWS] = 4 * rows * layout->row_words[0];
    layout->bytes[ORIGINS] = 4 * rows * k * layout->origin_words;
    layout->bytes[COUNTERS] = 4 * buckets * k * layout->counter_stride;
    layout->bytes[SUSPECTS] = 4 * (uint64_t)layout->suspects * layout->origin_words;
    layout->bytes[REPORTS] = 4 * (REPORT_WORDS + ((uint64_t)layout->solutions << k));
}

static bool bucket_fits(const classay_handle *handle, const classay_equihash_layout *layout)
{
    const uint64_t bytes = (uint64_t)layout->slots * (4 * layout->hash_words[0] + 2) +
                           8 * (uint64_t)layout->pairs + (UINT64_C(4) << match_bits(layout)) + 256;
    return layout->slots <= MAX_SLOTS && layout->hash_words[0] <= MAX_HASH_WORDS &&
           bytes <= handle->device.local_bytes;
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
        layout->slots = layout->slots / 2 + (unsigned)sqrt(layout->slots);
    }
}

classay_equihash_layout classay_equihash_usual_layout(classay_call *call,
                                                      const classay_equihash_params *params)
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
                                      .slots = (unsigned)ceil(slots),
                                      .suspects = tuning->equihash_suspects,
                                      .solutions = tuning->equihash_solutions};
    fit_buckets(call, &layout);
    return layout;
}

bool classay_equihash_grow_layout(classay_call *call, classay_equihash_layout *layout,
                                  const uint32_t *report)
{
    uint64_t suspects = 0;
    for (unsigned table = 0; table < layout->params.k; table++)
        suspects = larger(suspects, report[SUSPECT_COUNTS + table]);
    if (!report[BUCKET_OVERFLOW] && suspects <= layout->suspects &&
        report[SOLUTION_COUNT] <= layout->solutions)
        return false;

    if (report[BUCKET_OVERFLOW])
        layout->slots += layout->slots / 4 + 16;
    layout->suspects = (unsigned)larger(layout->suspects, suspects);
    layout->solutions = (unsigned)larger(layout->solutions, report[SOLUTION_COUNT]);
    fit_buckets(call, layout);
    return true;
}

uint64_t classay_equihash_batch_size(classay_call *call, const classay_equihash_layout *layout)
{
    const classay_device *device = &call->handle->device;
    uint64_t total = 0;
    uint64_t largest = 1;
    for (size_t i = 0; i < TABLE_BUFFERS; i++) {
        total += layout->bytes[i];
        largest = larger(largest, layout->bytes[i]);
    }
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
    const uint64_t fitting =
        smaller(device->global_bytes / 2 / larger(total, 1), device->max_buffer_bytes / largest);
    return larger(smaller(smaller(wanted, MAX_BATCH), fitting), 1);
}

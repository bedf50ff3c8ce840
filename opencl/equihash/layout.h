/* The sizes of the Equihash solver's tables. equihash_tables.cl says how they are used. */
#ifndef CLASSAY_EQUIHASH_LAYOUT_H
#define CLASSAY_EQUIHASH_LAYOUT_H

#include <classay/ref/equihash.h>

#include "call.h"

/* The start of a nonce's report, in 32-bit words. Its solutions follow. */
enum { BUCKET_OVERFLOW, SOLUTION_COUNT, SUSPECT_COUNTS, REPORT_WORDS = 16 };

/* The device buffers, which are also their scratch slots. */
enum { EVEN_ROWS, ODD_ROWS, ORIGINS, COUNTERS, SUSPECTS, REPORTS, TABLE_BUFFERS };

typedef struct {
    classay_equihash_params params;
    unsigned bucket_bits;
    unsigned slots, suspects, solutions; /* capacities: per bucket, per round, per nonce */

    /* The rest follows from those. */
    unsigned slot_bits, origin_words, pairs, counter_stride;
    unsigned hash_words[CLASSAY_EQUIHASH_MAX_K], row_words[CLASSAY_EQUIHASH_MAX_K];
    uint64_t bytes[TABLE_BUFFERS]; /* per nonce */
} classay_equihash_layout;

/* A layout that nearly every nonce fits. */
classay_equihash_layout classay_equihash_usual_layout(classay_call *call,
                                                      const classay_equihash_params *params);

/* Makes more room wherever a report shows an overflow. Returns false if it shows none. */
bool classay_equihash_grow_layout(classay_call *call, classay_equihash_layout *layout,
                                  const uint32_t *report);

/* How many nonces to solve at once. Fails the call if not even one fits the device. */
uint64_t classay_equihash_batch_size(classay_call *call, const classay_equihash_layout *layout);

#endif

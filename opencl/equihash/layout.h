/* The sizes of the Equihash solver's tables. equihash_tables.cl says how they are used. */
#ifndef CLASSAY_EQUIHASH_LAYOUT_H
#define CLASSAY_EQUIHASH_LAYOUT_H

#include <classay/ref/equihash.h>

#include "call.h"

/* The start of a nonce's report, in 32-bit words. Its solutions follow. */
enum { OVERFLOWED_TABLES, SOLUTION_COUNT, SUSPECT_COUNTS, REPORT_WORDS = 16 };

/* The device buffers. The first three may each lie in several pieces. */
enum { EVEN_ROWS, ODD_ROWS, ORIGINS, COUNTERS, BOARDS, SUSPECTS, REPORTS, TABLE_BUFFERS };
enum { MOST_PIECES = 4, SIFTING_GROUPS = 512 };

typedef struct {
    classay_equihash_params params;
    unsigned bucket_bits;
    unsigned rows[CLASSAY_EQUIHASH_MAX_K], suspects,
        solutions; /* room: per bucket, round and nonce */
    bool has_local_atomics;

    /* The rest follows from those. */
    bool claims_in_bulk;
    unsigned slots, slot_bits, origin_words, counter_stride, pieces;
    struct {
        unsigned hash_words, row_words; /* in the table */
        unsigned local_words, pairs;    /* what its round has room for in local memory */
    } tables[CLASSAY_EQUIHASH_MAX_K];
    uint64_t bytes[TABLE_BUFFERS]; /* per nonce and piece */
} classay_equihash_layout;

/* A layout that nearly every nonce fits. */
classay_equihash_layout classay_equihash_usual_layout(classay_call *call,
                                                      const classay_equihash_params *params,
                                                      bool has_local_atomics);

/* Makes more room wherever a report shows an overflow. Returns false if it shows none. */
bool classay_equihash_grow_layout(classay_call *call, classay_equihash_layout *layout,
                                  const uint32_t *report);

static inline unsigned pieces_of(const classay_equihash_layout *layout, size_t buffer)
{
    return buffer <= ORIGINS ? layout->pieces : 1;
}

uint64_t classay_equihash_bytes_per_nonce(const classay_equihash_layout *layout);

/* How many nonces to solve at once. Fails the call if not even one fits the device. */
uint64_t classay_equihash_batch_size(classay_call *call, const classay_equihash_layout *layout);

#endif

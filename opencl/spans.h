/* How dot and reduce share a long array out among work-groups. */
#ifndef CLASSAY_SPANS_H
#define CLASSAY_SPANS_H

#include "call.h"

#include <classay/type.h>

/* Mesa's llvmpipe silently ends a work-item's loops after 65,535 turns in all. */
enum { MAX_ELEMENTS_PER_ITEM = 1 << 14 };

typedef struct {
    uint64_t length, count; /* the last span may be shorter; there is always at least one */
} classay_spans;

/* Spans are whole tiles, at least `least` long, and about `per_unit` to a compute unit. */
static inline classay_spans classay_split(const classay_device *device, uint64_t n, unsigned group,
                                          uint64_t tile, uint64_t least, unsigned per_unit)
{
    const uint64_t even_share = divide_up(n, (uint64_t)device->compute_units * per_unit);
    const uint64_t most = (uint64_t)group * MAX_ELEMENTS_PER_ITEM;
    const uint64_t length = round_up(smaller(larger(even_share, least), most), tile);
    return (classay_spans){length, larger(divide_up(n, length), 1)};
}

static inline const char *classay_opencl_type(classay_type type)
{
    static const char *const names[] = {"int", "uint", "long", "ulong", "float", "double"};
    return names[type];
}

#endif

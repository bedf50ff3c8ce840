/* What the reader and the writer of world files share. docs/formats.md gives the layout. */
#ifndef CLASSAY_HEAT_FORMAT_H
#define CLASSAY_HEAT_FORMAT_H

#include <stdbool.h>
#include <stddef.h>

#define TEXT_MAGIC "HPCEHeatWorldV0"
#define BINARY_MAGIC "HPCEHeatWorldV0Binary"
#define END_WORD "End"

/* Cells move in blocks of this many. In binary each is a little-endian 32-bit word. */
enum { BLOCK_CELLS = 16384 };

static inline size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

static inline bool is_space(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

#endif

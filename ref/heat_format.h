/* What the reader and the writer of world files share. docs/formats.md gives the layout. */
#ifndef CLASSAY_HEAT_FORMAT_H
#define CLASSAY_HEAT_FORMAT_H

#define TEXT_MAGIC "HPCEHeatWorldV0"
#define BINARY_MAGIC "HPCEHeatWorldV0Binary"
#define END_WORD "End"

/* Binary arrays move in blocks of this many cells, each a little-endian 32-bit word. */
enum { BLOCK_CELLS = 4096 };

#endif

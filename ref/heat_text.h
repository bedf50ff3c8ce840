/* Cells as text, many at a time. With strtof and printf this would be most of a run's time. */
#ifndef CLASSAY_HEAT_TEXT_H
#define CLASSAY_HEAT_TEXT_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_CELL_BYTES = 64 }; /* even for FLT_MAX, and with a NUL */

/* These write what " %d" and " %.8f" would for each cell, and return where they stopped. */
char *classay_print_kinds(char *text, const uint8_t *kinds, size_t count);
char *classay_print_temperatures(char *text, const float *temperatures, size_t count);

/* Text that starts just after white space. */
typedef struct {
    const char *at, *end;
} classay_text;

/* These take up to `most` valid cells that are written as above, each with white space after it,
 * and return how many. They stop at anything else, which is left for a more general reader. */
size_t classay_scan_kinds(classay_text *text, uint8_t *kinds, size_t most);
size_t classay_scan_temperatures(classay_text *text, float *temperatures, size_t most);

#endif

#include "report.h"

void write_json(FILE *file, const json_t *results)
{
    json_dumpf(results, file, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    putc('\n', file);
}

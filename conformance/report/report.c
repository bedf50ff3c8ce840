#include "report.h"

#include "files.h"

void write_json(FILE *file, const json_t *results)
{
    json_dumpf(results, file, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    fputc('\n', file);
}

classay_status write_report(const char *path, report_writer *writer, const json_t *subject,
                            classay_error *error)
{
    output_file file;
    classay_status status = output_open(&file, path, error);
    if (status == CLASSAY_OK) {
        writer(file.stream, subject);
        status = output_publish(&file, error);
    }
    output_clear(&file);
    return status;
}

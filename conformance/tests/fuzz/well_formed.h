/* What a view must write, whatever it is a view of. */
#ifndef CLASSAY_TEST_WELL_FORMED_H
#define CLASSAY_TEST_WELL_FORMED_H

#include "report/report.h"

/* Each runs a writer and checks its text. The first returns that, for g_free. */
char *check_text(report_writer *writer, const json_t *subject); /* nothing that a terminal obeys */
void check_json(report_writer *writer, const json_t *subject);
void check_html(report_writer *writer, const json_t *subject);
void check_csv(report_writer *writer, const json_t *subject);

/* Returns how many elements have that name. */
size_t check_xml(report_writer *writer, const json_t *subject, const char *element);

#endif

/* The views of a results JSON. */
#ifndef CLASSAY_REPORT_H
#define CLASSAY_REPORT_H

#include "results.h"

#include <stdio.h>

typedef void report_writer(FILE *file, const json_t *results);
report_writer write_json, write_junit, write_html;

/* Writes a file whole, or not at all. */
classay_status write_report(const char *path, report_writer *writer, const json_t *subject,
                            classay_error *error);

/* The start of a page, and a table row for one case. */
void write_html_head(FILE *file, const char *title);
void write_html_row(FILE *file, const json_t *record);

/* For a terminal: the subject and device; one case; the totals. */
void write_heading(FILE *file, const json_t *results);
void write_case(FILE *file, const json_t *record);
void write_summary(FILE *file, const json_t *results);

/* The wording that the views share. Each returns text for g_free. */
char *describe_run(const json_t *results);
char *describe_counts(status_counts counts);
char *describe_details(const json_t *record); /* all that is known of a failure, in lines */
char *describe_outcome(const json_t *results);
char *describe_comparison(const json_t *results); /* lines, or "" */

/* The same for benchmarks. Each gives "" if there is nothing to tell. */
char *describe_timing(const json_t *record); /* of a case or of a peer */
char *describe_share(const json_t *record);
char *describe_ratio(const json_t *peer);
char *describe_change(const json_t *record);
char *describe_limits(const json_t *results);     /* lines */
char *describe_crossovers(const json_t *results); /* lines */

/* Sets "crossovers" from the timings: the sizes at which the subject's dot overtakes OpenBLAS. */
void add_crossovers(json_t *results);

/* SVG plots of the timings. */
void write_plots(FILE *file, const json_t *results);

void append_costs(GString *text, const json_t *costs);

#endif

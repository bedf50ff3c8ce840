/* The results JSON, of which every report is a view. docs/formats.md describes it. */
#ifndef CLASSAY_RESULTS_H
#define CLASSAY_RESULTS_H

#include "verdict.h"

#include <classay/device.h>

#include <jansson.h>

enum { RESULTS_FORMAT_VERSION = 1 };

#define FOR_EACH_IN(parent, key, item)                                                    \
    for (json_t *item##_list = json_object_get(parent, key), *item = NULL; item##_list;   \
         item##_list = NULL)                                                              \
        for (size_t item##_place = 0; (item = json_array_get(item##_list, item##_place)); \
             item##_place++)

/* `device` may be NULL, for the oracles. */
json_t *device_as_json(const classay_device *device, size_t index);

/* Refuses what is not results in a format that this version knows. */
classay_status results_parse(const char *text, const char *path, json_t **results,
                             classay_error *error);

classay_status results_read(const char *path, json_t **results, classay_error *error);

/* Refuses a list in which a case lacks what every view needs. */
classay_status check_case_records(const json_t *cases, const char *path, classay_error *error);

/* Applies printable() to every string in a document from outside. */
void make_printable(json_t *value);

/* Stores any bytes as printable text. NULL stores nothing. */
void set_text_field(json_t *object, const char *key, const char *text);
const char *text_field(const json_t *object, const char *key);   /* "" if there is none */
json_int_t integer_field(const json_t *object, const char *key); /* these two give 0 */
double real_field(const json_t *object, const char *key);

case_status status_named(const char *name); /* STATUS_COUNT if there is none */
case_status record_status(const json_t *record);

/* The name of the status that the case had before any baseline was applied. */
const char *record_observed(const json_t *record);

typedef struct {
    size_t of[STATUS_COUNT];
    size_t all, failures, judged;
} status_counts;

status_counts results_count(const json_t *results);

/* Maps each algorithm that the ids name, known or not, to the subject and its "cases" there. */
json_t *results_by_algorithm(const json_t *results);

/* Whether a case failed or, after a comparison, whether one got worse. */
bool results_have_failed(const json_t *results);

/* A run that was cut off, or that judged no case, is never a success. */
bool results_are_void(const json_t *results);

#endif

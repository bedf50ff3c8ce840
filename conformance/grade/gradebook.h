/* The folder of a class's marks. Each is a file of its own, written whole, so that runs can be cut
 * off or go on side by side. Everything else there is a view of them. */
#ifndef CLASSAY_GRADEBOOK_H
#define CLASSAY_GRADEBOOK_H

#include "submission.h"

#include <jansson.h>

enum { GRADES_FORMAT_VERSION = 1 };

/* Makes the folder. One that holds another task's grades, or files that would be lost, is refused.
 */
classay_status gradebook_open(const char *out, const char *task, classay_error *error);

/* Records the seed if `is_given`. Otherwise reads it, or draws and records one if there is none. */
classay_status gradebook_seed(const char *out, bool is_given, uint64_t *seed, classay_error *error);
uint64_t draw_secret_seed(void);

/* Records who is to be marked, and under which assignment. */
classay_status gradebook_enrol(const char *out, const char *task, const char *assignment,
                               const GPtrArray *submissions, classay_error *error);

/* Gives NULL if there is none. */
classay_status gradebook_read_mark(const char *out, const char *stem, json_t **mark,
                                   classay_error *error);
classay_status gradebook_write_mark(const char *out, const char *stem, const json_t *mark,
                                    classay_error *error);

/* Copies in the marks of a shard that had a folder of its own. */
classay_status gradebook_merge(const char *out, const char *shard, classay_error *error);

/* Gives every mark in one object, with the names of those who have none. */
classay_status gradebook_collect(const char *out, json_t **grades, classay_error *error);

#endif

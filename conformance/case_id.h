/* A case id reads ALGORITHM/FLAVOUR/KEY=VALUE,... and may end in @VARIANT, which is for the subject
 * and has no part in the input. The first mistake in an id sticks, so readers check once. */
#ifndef CLASSAY_CASE_ID_H
#define CLASSAY_CASE_ID_H

#include <classay/status.h>

#include <glib.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *algorithm, *flavour;
    GHashTable *unread; /* the settings that nobody has asked for yet */
    classay_error error;
} case_id;

void case_id_parse(case_id *id, const char *text);

/* Frees the id. A setting that was never read is a mistake. */
classay_status case_id_finish(case_id *id, classay_error *error);

G_GNUC_PRINTF(2, 3) void case_id_refuse(case_id *id, const char *format, ...);

/* Integers may be written as 1000, 2^20 or 2^20+1. */
bool case_read_integer(const char *text, int64_t *value);
int64_t case_integer(case_id *id, const char *key, int64_t usual, int64_t least, int64_t most);
float case_real(case_id *id, const char *key, float usual);
char *case_text(case_id *id, const char *key); /* for g_free, or NULL */

/* These two return an index into `names`, which ends in NULL. */
unsigned case_choice(case_id *id, const char *key, const char *const *names, unsigned usual);
unsigned case_name(case_id *id, const char *word, const char *const *names);

/* The part before the first "/", for g_free. */
char *case_algorithm(const char *text);

/* The part after "@", or "". */
const char *case_variant(const char *text);

#endif

/* Equihash puzzles with known answers: the project's own, and those of --vectors.
 * docs/formats.md describes the files. */
#ifndef CLASSAY_VECTORS_H
#define CLASSAY_VECTORS_H

#include <classay/ref/equihash.h>

#include <glib.h>

typedef struct {
    char *name; /* FILE:INDEX */
    classay_equihash_puzzle puzzle;
    GByteArray *input;
    GArray *indices; /* of its solutions, one after another */
    enum {
        ALL_SOLUTIONS,
        SOME_SOLUTIONS,
        NOT_SOLUTIONS,
    } lists;
} equihash_vector;

typedef struct {
    GPtrArray *all;
    GHashTable *by_name;
    size_t built_in;        /* how many come first in `all` */
    GPtrArray *sources;     /* the paths of the files that the rest came from */
    GPtrArray *passed_over; /* the paths of JSON files that are about something else */
} equihash_vectors;

/* Loads the built-in vectors and every .json file in `directory`, which may be NULL. A vector that
 * the verifier disagrees with is refused. Clear the vectors after a failure too. */
classay_status equihash_vectors_load(equihash_vectors *vectors, const char *directory,
                                     classay_error *error);
classay_status equihash_vectors_add(equihash_vectors *vectors, const char *directory,
                                    classay_error *error);
void equihash_vectors_clear(equihash_vectors *vectors);

/* Reads "200,9" and a personalisation, which is ZcashPoW if NULL. */
classay_status equihash_parse_params(const char *numbers, const char *personal,
                                     classay_equihash_params *params, classay_error *error);

#endif

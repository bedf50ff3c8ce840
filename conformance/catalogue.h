/* Lists of cases, and choosing from them.
 *
 * In a list, a line such as "[quick] {|shape=gpu}" gives the level and the variants of the ids
 * below it, "{a|b}" stands for each of a and b, and "#" starts a comment. */
#ifndef CLASSAY_CATALOGUE_H
#define CLASSAY_CATALOGUE_H

#include "equihash/vectors.h"

/* Each level includes those before it. */
typedef enum { QUICK, FULL, LARGE } case_level;
extern const char *const level_names[];

typedef struct {
    const char *list; /* NULL for the conformance cases of every algorithm */
    const equihash_vectors *vectors;
    case_level level;
    bool with_variants;       /* whether the ids that the list gives a variant are wanted */
    const char *variant;      /* for the ids that have none, or NULL */
    const char *const *globs; /* NULL for all. One with no wildcard may name a case of its own. */
} selection;

/* Gives the ids in an array that owns them. A glob that matches nothing is an error. */
classay_status catalogue_select(const selection *wanted, GPtrArray **ids, classay_error *error);

/* The choices of a pattern, in which each "{" must have a "}" after it. */
GPtrArray *catalogue_expand(const char *pattern);

bool catalogue_has_match(const GPtrArray *ids, const char *glob);

/* Keeps part `shard` of `shards`, counted from 1. */
void catalogue_keep_shard(GPtrArray *ids, unsigned shard, unsigned shards);

#endif

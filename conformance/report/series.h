/* Timed cases whose ids differ in one number. */
#ifndef CLASSAY_SERIES_H
#define CLASSAY_SERIES_H

#include "results.h"

/* An object from patterns, in which "*" stands for the value of `key`, to arrays of points in
 * rising order. A point has that value as "at", and the "case". Only ids with the prefix count. */
json_t *find_series(const json_t *results, const char *prefix, const char *key);

/* The record of a peer that was timed beside a case, or NULL. */
const json_t *timed_peer(const json_t *record, const char *name);

#endif

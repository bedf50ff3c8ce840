/* What must hold of each parser, whatever it is given. A property that does not hold aborts. */
#ifndef CLASSAY_TEST_PARSERS_H
#define CLASSAY_TEST_PARSERS_H

#include "equihash/vectors.h"

/* Reads `path`, which has a folder to itself and holds `bytes`, and checks what it can of that
 * parser. If the file is accepted, adds to `meaning` what was understood of it. */
typedef classay_status parser_check(const char *path, const GString *bytes, GString *meaning,
                                    classay_error *error);
parser_check fuzz_baseline, fuzz_case_id, fuzz_grades, fuzz_headers, fuzz_npy, fuzz_results,
    fuzz_rubric, fuzz_vectors, fuzz_world;

/* Returns the path at which each input is put, and where one that aborts stays. */
const char *choose_parser(const char *name);

/* Also checks that a refusal says why, and that an editor cannot change what a text means. */
bool parser_accepts(const GString *bytes);

/* The path of a second file in that folder, with these bytes. */
const char *put_other_file(const GString *bytes);

equihash_vectors *built_in_vectors(void);

#endif

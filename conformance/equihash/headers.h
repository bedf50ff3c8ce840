/* Verdicts on encoded solutions, and on whole block headers in hexadecimal. */
#ifndef CLASSAY_HEADERS_H
#define CLASSAY_HEADERS_H

#include <classay/ref/equihash.h>

#include <stdio.h>

/* Prints a line, and returns whether the solution is valid. */
bool equihash_print_verdict(FILE *out, const classay_equihash_puzzle *puzzle,
                            const uint8_t *solution, size_t given_size);

/* Prints a verdict for each line that is not blank. `name` is the file's, for messages. */
classay_status equihash_verify_headers(const classay_equihash_params *params, FILE *file,
                                       const char *name, FILE *out, size_t *invalid,
                                       classay_error *error);

#endif

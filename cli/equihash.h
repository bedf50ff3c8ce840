/* What `equihash solve` and `equihash verify` share. */
#ifndef CLASSAY_CLI_EQUIHASH_H
#define CLASSAY_CLI_EQUIHASH_H

#include "cli.h"

typedef struct {
    char *params, *personal, *input, *nonce;
} puzzle_options;

#define PUZZLE_OPTIONS(given)                                                                    \
    TEXT_OPTION("params", &(given)->params, "200,9 or 48,5 or 96,5 or 144,5 or 192,7", "N,K"),   \
        TEXT_OPTION("personal", &(given)->personal,                                              \
                    "The 8 bytes of personalisation (default: ZcashPoW)", "TEXT"),               \
        TEXT_OPTION("input", &(given)->input, "What comes before the nonce, of any length",      \
                    "HEX"),                                                                      \
        TEXT_OPTION("nonce", &(given)->nonce, "32 bytes, in the order in which they are hashed", \
                    "HEX")

/* These return NULL or false after complaining. The puzzle points into the input that is returned.
 */
GByteArray *parse_hex(const char *name, const char *text);
bool parse_params(const puzzle_options *given, classay_equihash_params *params);
GByteArray *parse_puzzle(const puzzle_options *given, classay_equihash_puzzle *puzzle);

command_function equihash_verify_command;

#endif

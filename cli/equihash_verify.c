#include "equihash.h"

#include "equihash/headers.h"

#include <errno.h>
#include <stdio.h>

static int verify_headers(const puzzle_options *given, const char *path)
{
    classay_equihash_params params;
    if (!parse_params(given, &params))
        return EXIT_NOT_RUN;
    const bool is_stdin = !path || strcmp(path, "-") == 0;
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    if (!file)
        return complain(EXIT_FAILED, "cannot read %s: %s", path, g_strerror(errno));
    classay_error error;
    size_t invalid;
    const classay_status status = equihash_verify_headers(
        &params, file, is_stdin ? "the standard input" : path, stdout, &invalid, &error);
    if (!is_stdin)
        fclose(file);
    return status == CLASSAY_OK && invalid > 0 ? EXIT_FAILED : exit_status_of(status, &error);
}

static int verify_one(const puzzle_options *given, const char *solution_hex)
{
    classay_equihash_puzzle puzzle;
    g_autoptr(GByteArray) input = parse_puzzle(given, &puzzle);
    g_autoptr(GByteArray) solution = input ? parse_hex("--solution", solution_hex) : NULL;
    if (!solution)
        return EXIT_NOT_RUN;
    const bool is_valid = equihash_print_verdict(stdout, &puzzle, solution->data, solution->len);
    return is_valid ? EXIT_SUCCESS : EXIT_FAILED;
}

int equihash_verify_command(char **arguments)
{
    puzzle_options given = {0};
    char *device = NULL;
    char *solution = NULL;
    const GOptionEntry options[] = {
        PUZZLE_OPTIONS(&given),
        TEXT_OPTION("solution", &solution, "The solution in its minimal encoding", "HEX"),
        TEXT_OPTION("device", &device, "Has no effect: the verifier is always the oracle",
                    "DEVICE"),
        END_OF_OPTIONS};
    g_auto(GStrv) operands = parse_arguments(
        &(usage){"classay equihash verify",
                 "--params N,K [FILE | --input HEX --nonce HEX --solution HEX]",
                 "Prints \"valid\", or \"invalid\" and the rule that a solution breaks. With no "
                 "--input, that\n"
                 "is for each line of FILE or stdin: a whole block header in hexadecimal.",
                 0, 1, options},
        arguments);
    const bool is_one = given.input || given.nonce || solution;
    const int status =
        !operands   ? EXIT_NOT_RUN
        : !is_one   ? verify_headers(&given, *operands)
        : *operands ? complain(EXIT_NOT_RUN,
                               "give either a file of headers or --input, --nonce and --solution")
                    : verify_one(&given, solution);
    free_option_values(options);
    return status;
}

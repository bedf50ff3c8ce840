#include "cli.h"

#include "equihash/vectors.h"
#include "text.h"

#include <stdio.h>

static GByteArray *parse_hex(const char *name, const char *text)
{
    GByteArray *bytes = text ? hex_decode(text) : NULL;
    const size_t digits = text ? strspn(text, G_CSET_DIGITS "abcdefABCDEF") : 0;
    if (!text)
        complain(EXIT_NOT_RUN, "%s is needed", name);
    else if (text[digits])
        complain(EXIT_NOT_RUN, "character %zu of %s, '%c' (code %d), is not a hexadecimal digit",
                 digits + 1, name, text[digits], (unsigned char)text[digits]);
    else if (!bytes)
        complain(EXIT_NOT_RUN, "%s has an odd number of hexadecimal digits", name);
    return bytes;
}

/* Reads the options, among them those that state a puzzle. Returns the input that the puzzle points
 * to, or NULL after complaining. */
static GByteArray *parse_puzzle(usage rules, char **arguments, classay_equihash_puzzle *puzzle)
{
    g_autofree char *params = NULL;
    g_autofree char *personal = NULL;
    g_autofree char *input_hex = NULL;
    g_autofree char *nonce_hex = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("params", &params, "200,9 or 48,5 or 96,5 or 144,5 or 192,7", "N,K"),
        TEXT_OPTION("personal", &personal, "The 8 bytes of personalisation (default: ZcashPoW)",
                    "TEXT"),
        TEXT_OPTION("input", &input_hex, "What comes before the nonce, of any length", "HEX"),
        TEXT_OPTION("nonce", &nonce_hex, "32 bytes, in the order in which they are hashed", "HEX"),
        END_OF_OPTIONS};
    rules.options = options;
    g_auto(GStrv) operands = parse_arguments(&rules, arguments);
    if (!operands)
        return NULL;

    classay_error error = {.message = "--params is needed"};
    if (!params || equihash_parse_params(params, personal, &puzzle->params, &error) != CLASSAY_OK) {
        complain(EXIT_NOT_RUN, "%s", error.message);
        return NULL;
    }
    g_autoptr(GByteArray) input = parse_hex("--input", input_hex);
    g_autoptr(GByteArray) nonce = input ? parse_hex("--nonce", nonce_hex) : NULL;
    if (!nonce)
        return NULL;
    if (nonce->len != sizeof puzzle->nonce) {
        complain(EXIT_NOT_RUN, "--nonce must be 32 bytes (64 digits), not %u", nonce->len);
        return NULL;
    }
    memcpy(puzzle->nonce, nonce->data, nonce->len);
    puzzle->input = input->data;
    puzzle->input_size = input->len;
    return g_steal_pointer(&input);
}

static bool print_solution(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    classay_equihash_puzzle puzzle = *(const classay_equihash_puzzle *)user;
    classay_equihash_step_nonce(puzzle.nonce, nonce_step);
    uint8_t encoded[CLASSAY_EQUIHASH_MAX_ENCODED_SIZE];
    classay_equihash_encode(&puzzle.params, indices, encoded);
    g_autoptr(GString) line = g_string_new(NULL);
    hex_append(line, puzzle.nonce, sizeof puzzle.nonce);
    g_string_append_c(line, ' ');
    hex_append(line, encoded, classay_equihash_encoded_size(&puzzle.params));
    return puts(line->str) >= 0 && fflush(stdout) == 0;
}

static int solve_command(char **arguments)
{
    g_autofree char *device = NULL;
    g_autofree char *count_text = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("count", &count_text, "How many consecutive nonces to solve (default: 1)", "N"),
        DEVICE_OPTION(&device), END_OF_OPTIONS};
    classay_equihash_puzzle puzzle;
    g_autoptr(GByteArray) input = parse_puzzle(
        (usage){"classay equihash solve", "--params N,K --input HEX --nonce HEX",
                "Prints every solution as NONCE_HEX SOLUTION_HEX.", .more_options = options},
        arguments, &puzzle);
    uint64_t count = 1;
    if (!input || !parse_count("--count", count_text, 1, UINT64_MAX, &count))
        return EXIT_NOT_RUN;

    classay_error error;
    classay_handle *handle;
    classay_status status = open_device(device, &handle, &error);
    if (handle)
        status = classay_equihash_solve(handle, &puzzle, count, print_solution, &puzzle, &error);
    else if (status == CLASSAY_OK)
        status = classay_ref_equihash_solve(&puzzle, count, print_solution, &puzzle, &error);
    classay_destroy(handle);
    return exit_status_of(status, &error);
}

static int verify_command(char **arguments)
{
    g_autofree char *device = NULL;
    g_autofree char *solution_hex = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("solution", &solution_hex, "The solution in its minimal encoding", "HEX"),
        TEXT_OPTION("device", &device, "Has no effect: the verifier is always the oracle",
                    "DEVICE"),
        END_OF_OPTIONS};
    classay_equihash_puzzle puzzle;
    g_autoptr(GByteArray) input = parse_puzzle(
        (usage){"classay equihash verify", "--params N,K --input HEX --nonce HEX --solution HEX",
                "Prints \"valid\", or \"invalid\" and the rule that the solution breaks.",
                .more_options = options},
        arguments, &puzzle);
    g_autoptr(GByteArray) solution = input ? parse_hex("--solution", solution_hex) : NULL;
    if (!solution)
        return EXIT_NOT_RUN;

    const size_t size = classay_equihash_encoded_size(&puzzle.params);
    if (solution->len != size) {
        printf("invalid: length: the solution has %u bytes, not %zu\n", solution->len, size);
        return EXIT_FAILED;
    }
    uint32_t indices[CLASSAY_EQUIHASH_MAX_INDICES];
    classay_equihash_decode(&puzzle.params, solution->data, indices);
    const classay_equihash_verdict found = classay_ref_equihash_verify(&puzzle, indices);
    if (found.broken_rule != CLASSAY_EQUIHASH_VALID) {
        printf("invalid: %s\n", found.reason);
        return EXIT_FAILED;
    }
    puts("valid");
    return EXIT_SUCCESS;
}

int equihash_command(char **arguments)
{
    static const command tools[] = {
        {"solve", solve_command, "find every solution of some nonces"},
        {"verify", verify_command, "check one solution"},
        {NULL, NULL, NULL},
    };
    return dispatch("classay equihash", tools, arguments);
}

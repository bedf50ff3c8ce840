#include "equihash.h"

#include "clock.h"
#include "equihash/vectors.h"
#include "text.h"

#include <inttypes.h>
#include <stdio.h>

GByteArray *parse_hex(const char *name, const char *text)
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

bool parse_params(const puzzle_options *given, classay_equihash_params *params)
{
    classay_error error = {.message = "--params is needed"};
    return (given->params &&
            equihash_parse_params(given->params, given->personal, params, &error) == CLASSAY_OK) ||
           !complain(EXIT_NOT_RUN, "%s", error.message);
}

GByteArray *parse_puzzle(const puzzle_options *given, classay_equihash_puzzle *puzzle)
{
    if (!parse_params(given, &puzzle->params))
        return NULL;
    g_autoptr(GByteArray) input = parse_hex("--input", given->input);
    g_autoptr(GByteArray) nonce = input ? parse_hex("--nonce", given->nonce) : NULL;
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

typedef struct {
    classay_equihash_puzzle puzzle;
    uint64_t solutions;
} search;

static bool print_solution(void *user, uint64_t nonce_step, const uint32_t *indices)
{
    search *so_far = user;
    so_far->solutions++;
    classay_equihash_puzzle puzzle = so_far->puzzle;
    classay_equihash_step_nonce(puzzle.nonce, nonce_step);
    uint8_t encoded[CLASSAY_EQUIHASH_MAX_ENCODED_SIZE];
    classay_equihash_encode(&puzzle.params, indices, encoded);
    g_autoptr(GString) line = g_string_new(NULL);
    hex_append(line, puzzle.nonce, sizeof puzzle.nonce);
    g_string_append_c(line, ' ');
    hex_append(line, encoded, classay_equihash_encoded_size(&puzzle.params));
    return puts(line->str) >= 0 && fflush(stdout) == 0;
}

static int solve(const char *device, search *state, uint64_t count)
{
    classay_error error;
    classay_handle *handle;
    classay_status status = open_device(device, &handle, &error);
    const double start = seconds_now();
    if (handle)
        status =
            classay_equihash_solve(handle, &state->puzzle, count, print_solution, state, &error);
    else if (status == CLASSAY_OK)
        status = classay_ref_equihash_solve(&state->puzzle, count, print_solution, state, &error);
    const double seconds = seconds_now() - start;
    if (status == CLASSAY_OK && !ferror(stdout))
        fprintf(stderr, "%" PRIu64 " solutions of %" PRIu64 " nonces in %.3f s%s: %.1f Sol/s\n",
                state->solutions, count, seconds, handle ? ", compiling included" : "",
                (double)state->solutions / seconds);
    classay_destroy(handle);
    return exit_status_of(status, &error);
}

static int solve_command(char **arguments)
{
    puzzle_options given = {0};
    char *device = NULL;
    char *count_text = NULL;
    const GOptionEntry options[] = {
        PUZZLE_OPTIONS(&given),
        TEXT_OPTION("count", &count_text, "How many consecutive nonces to solve (default: 1)", "N"),
        DEVICE_OPTION(&device), END_OF_OPTIONS};
    g_auto(GStrv) operands = parse_arguments(
        &(usage){"classay equihash solve", "--params N,K --input HEX --nonce HEX",
                 "Prints every solution as NONCE_HEX SOLUTION_HEX.", .options = options},
        arguments);
    search state = {0};
    g_autoptr(GByteArray) input = operands ? parse_puzzle(&given, &state.puzzle) : NULL;
    uint64_t count = 1;
    const int status = input && parse_count("--count", count_text, 1, UINT64_MAX, &count)
                           ? solve(device, &state, count)
                           : EXIT_NOT_RUN;
    free_option_values(options);
    return status;
}

int equihash_command(char **arguments)
{
    static const command tools[] = {
        {"solve", solve_command, "find every solution of some nonces"},
        {"verify", equihash_verify_command, "check a solution, or block headers"},
        {NULL, NULL, NULL},
    };
    return dispatch("classay equihash", tools, arguments);
}

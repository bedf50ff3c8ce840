#include "equihash.h"

#include "text.h"

#include <errno.h>
#include <stdio.h>

/* A header is its input, a nonce, the solution's length as a CompactSize, and the solution. */
enum { HEADER_INPUT_BYTES = 108, LENGTH_AT = HEADER_INPUT_BYTES + CLASSAY_EQUIHASH_NONCE_SIZE };
enum { TWO_BYTE_LENGTH = 0xfd, MOST_LINE_BYTES = 4096 };

static bool print_verdict(const classay_equihash_puzzle *puzzle, const uint8_t *solution,
                          size_t given_size)
{
    const size_t size = classay_equihash_encoded_size(&puzzle->params);
    if (given_size != size) {
        printf("invalid: length: the solution has %zu bytes, not %zu\n", given_size, size);
        return false;
    }
    uint32_t indices[CLASSAY_EQUIHASH_MAX_INDICES];
    classay_equihash_decode(&puzzle->params, solution, indices);
    const classay_equihash_verdict found = classay_ref_equihash_verify(puzzle, indices);
    const bool is_valid = found.broken_rule == CLASSAY_EQUIHASH_VALID;
    printf("%s%s\n", is_valid ? "valid" : "invalid: ", is_valid ? "" : found.reason);
    return is_valid;
}

static bool verify_header(const classay_equihash_params *params, const char *hex, size_t line)
{
    g_autoptr(GByteArray) header = hex_decode(hex);
    const size_t digits = strspn(hex, G_CSET_DIGITS "abcdefABCDEF");
    if (hex[digits]) {
        printf("invalid: line %zu: character %zu (code %d) is not a hexadecimal digit\n", line,
               digits + 1, (unsigned char)hex[digits]);
        return false;
    }
    if (!header || header->len < LENGTH_AT + 3) {
        printf("invalid: line %zu: %zu digits are %s\n", line, digits,
               header ? "too few for a header" : "an odd number");
        return false;
    }

    const uint8_t *length = header->data + LENGTH_AT;
    const bool is_long = *length == TWO_BYTE_LENGTH;
    const size_t stated = is_long ? length[1] | (size_t)length[2] << 8 : *length;
    const size_t start = LENGTH_AT + (is_long ? 3 : 1);
    if (stated != header->len - start || is_long != (stated >= TWO_BYTE_LENGTH)) {
        printf("invalid: length: line %zu has %zu bytes of solution, and the field before them "
               "does not say so\n",
               line, header->len - start);
        return false;
    }
    classay_equihash_puzzle puzzle = {*params, header->data, HEADER_INPUT_BYTES, {0}};
    memcpy(puzzle.nonce, header->data + HEADER_INPUT_BYTES, sizeof puzzle.nonce);
    return print_verdict(&puzzle, header->data + start, stated);
}

/* Returns false at the end. A line that is too long is cut, and a NUL in it becomes a "?". */
static bool read_line(FILE *file, GString *line)
{
    g_string_truncate(line, 0);
    int letter = getc(file);
    for (; letter != EOF && letter != '\n' && line->len <= MOST_LINE_BYTES; letter = getc(file))
        g_string_append_c(line, (char)(letter ? letter : '?'));
    return letter != EOF || line->len > 0;
}

static int verify_lines(const classay_equihash_params *params, FILE *file, const char *name)
{
    size_t headers = 0;
    size_t valid = 0;
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t number = 1; read_line(file, line) && !ferror(stdout); number++) {
        if (line->len > MOST_LINE_BYTES)
            return complain(EXIT_FAILED, "%s:%zu: a line has at most %d bytes, and one header",
                            name, number, MOST_LINE_BYTES);
        if (number == 1 && (uint8_t)*line->str >= 0xfe)
            return complain(EXIT_FAILED, "%s is not UTF-8 text; if it is UTF-16, save it as UTF-8",
                            name);
        const char *hex =
            g_strstrip(line->str + (g_str_has_prefix(line->str, "\xef\xbb\xbf") ? 3 : 0));
        headers += *hex != '\0';
        valid += *hex && verify_header(params, hex, number);
    }
    if (ferror(file))
        return complain(EXIT_FAILED, "cannot read %s: %s", name, g_strerror(errno));
    if (headers == 0)
        return complain(EXIT_NOT_RUN, "%s holds no header", name);
    return valid == headers ? EXIT_SUCCESS : EXIT_FAILED;
}

static int verify_headers(const puzzle_options *given, const char *path)
{
    classay_equihash_params params;
    if (!parse_params(given, &params))
        return EXIT_NOT_RUN;
    if (!path || strcmp(path, "-") == 0)
        return verify_lines(&params, stdin, "the standard input");
    FILE *file = fopen(path, "rb");
    if (!file)
        return complain(EXIT_FAILED, "cannot read %s: %s", path, g_strerror(errno));
    const int status = verify_lines(&params, file, path);
    fclose(file);
    return status;
}

static int verify_one(const puzzle_options *given, const char *solution_hex)
{
    classay_equihash_puzzle puzzle;
    g_autoptr(GByteArray) input = parse_puzzle(given, &puzzle);
    g_autoptr(GByteArray) solution = input ? parse_hex("--solution", solution_hex) : NULL;
    if (!solution)
        return EXIT_NOT_RUN;
    return print_verdict(&puzzle, solution->data, solution->len) ? EXIT_SUCCESS : EXIT_FAILED;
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

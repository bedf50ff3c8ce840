#include "headers.h"

#include "text.h"

#include <errno.h>

/* A header is its input, a nonce, the solution's length as a CompactSize, and the solution. */
enum { HEADER_INPUT_BYTES = 108, LENGTH_AT = HEADER_INPUT_BYTES + CLASSAY_EQUIHASH_NONCE_SIZE };
enum { TWO_BYTE_LENGTH = 0xfd, MOST_LINE_BYTES = 4096 };

bool equihash_print_verdict(FILE *out, const classay_equihash_puzzle *puzzle,
                            const uint8_t *solution, size_t given_size)
{
    const size_t size = classay_equihash_encoded_size(&puzzle->params);
    if (given_size != size) {
        fprintf(out, "invalid: length: the solution has %zu bytes, not %zu\n", given_size, size);
        return false;
    }
    uint32_t indices[CLASSAY_EQUIHASH_MAX_INDICES];
    classay_equihash_decode(&puzzle->params, solution, indices);
    const classay_equihash_verdict found = classay_ref_equihash_verify(puzzle, indices);
    const bool is_valid = found.broken_rule == CLASSAY_EQUIHASH_VALID;
    fprintf(out, "%s%s\n", is_valid ? "valid" : "invalid: ", is_valid ? "" : found.reason);
    return is_valid;
}

static bool verify_header(FILE *out, const classay_equihash_params *params, const char *hex,
                          size_t line, size_t column)
{
    g_autoptr(GByteArray) header = hex_decode(hex);
    const size_t digits = strspn(hex, G_CSET_DIGITS "abcdefABCDEF");
    if (hex[digits]) {
        fprintf(out, "invalid: line %zu: character %zu (code %d) is not a hexadecimal digit\n",
                line, column + digits, (unsigned char)hex[digits]);
        return false;
    }
    if (!header || header->len < LENGTH_AT + 3) {
        fprintf(out, "invalid: line %zu: %zu digits are %s\n", line, digits,
                header ? "too few for a header" : "an odd number");
        return false;
    }

    const uint8_t *length = header->data + LENGTH_AT;
    const bool is_long = *length == TWO_BYTE_LENGTH;
    const size_t stated = is_long ? length[1] | (size_t)length[2] << 8 : *length;
    const size_t start = LENGTH_AT + (is_long ? 3 : 1);
    if (stated != header->len - start || is_long != (stated >= TWO_BYTE_LENGTH)) {
        fprintf(out,
                "invalid: length: line %zu has %zu bytes of solution, and the field before them "
                "does not say so\n",
                line, header->len - start);
        return false;
    }
    classay_equihash_puzzle puzzle = {*params, header->data, HEADER_INPUT_BYTES, {0}};
    memcpy(puzzle.nonce, header->data + HEADER_INPUT_BYTES, sizeof puzzle.nonce);
    return equihash_print_verdict(out, &puzzle, header->data + start, stated);
}

typedef struct {
    FILE *file;
    int last; /* the byte that ended the line before */
    size_t length;
    char text[MOST_LINE_BYTES + 2];
} line_reader;

/* Returns false at the end. A line that is too long is cut, and a NUL in it becomes a "?". */
static bool read_line(line_reader *in)
{
    int byte = getc(in->file);
    if (in->last == '\r' && byte == '\n')
        byte = getc(in->file);
    for (in->length = 0;
         byte != EOF && byte != '\n' && byte != '\r' && in->length <= MOST_LINE_BYTES;
         byte = getc(in->file))
        in->text[in->length++] = (char)(byte ? byte : '?');
    in->text[in->length] = '\0';
    in->last = byte;
    return byte != EOF || in->length > 0;
}

classay_status equihash_verify_headers(const classay_equihash_params *params, FILE *file,
                                       const char *name, FILE *out, size_t *invalid,
                                       classay_error *error)
{
    size_t headers = 0;
    *invalid = 0;
    line_reader in = {.file = file};
    for (size_t number = 1; read_line(&in) && !ferror(out); number++) {
        if (number == 1 && (uint8_t)*in.text >= 0xfe)
            return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                                "%s is not UTF-8 text; if it is UTF-16, save it as UTF-8", name);
        if (in.length > MOST_LINE_BYTES)
            return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                                "%s:%zu: a line has at most %d bytes, and one header", name, number,
                                MOST_LINE_BYTES);
        char *line = in.text + byte_order_mark_size(in.text);
        const size_t indent = strspn(g_strchomp(line), " \t");
        headers += *line != '\0';
        *invalid += *line && !verify_header(out, params, line + indent, number, indent + 1);
    }
    if (ferror(file))
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "cannot read %s: %s", name, g_strerror(errno));
    return headers > 0 ? CLASSAY_OK
                       : CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "%s holds no header", name);
}

#include "equihash/headers.h"
#include "parsers.h"
#include "text.h"

static void check_hex(const char *text)
{
    g_autoptr(GByteArray) bytes = hex_decode(text);
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    g_assert_cmpint(bytes != NULL, ==, !text[digits] && digits % 2 == 0);
    if (!bytes)
        return;
    g_autoptr(GString) again = g_string_new(NULL);
    hex_append(again, bytes->data, bytes->len);
    g_assert_cmpint(g_ascii_strcasecmp(again->str, text), ==, 0);
}

/* Returns how many are not blank. */
static size_t check_lines(const char *text)
{
    size_t count = 0;
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", 0);
    for (char **line = lines; *line; line++) {
        const char *hex = g_strstrip(*line + byte_order_mark_size(*line));
        check_hex(hex);
        count += *hex != '\0';
    }
    return count;
}

static classay_status verify(const classay_equihash_params *params, const char *path,
                             char **verdicts, size_t *invalid, classay_error *error)
{
    size_t size;
    FILE *file = fopen(path, "rb");
    FILE *out = open_memstream(verdicts, &size);
    const classay_status status = equihash_verify_headers(params, file, path, out, invalid, error);
    fclose(out);
    fclose(file);
    return status;
}

/* A file counts as accepted if every header in it is valid. */
classay_status fuzz_headers(const char *path, const GString *bytes, GString *meaning,
                            classay_error *error)
{
    classay_equihash_params params;
    equihash_parse_params(strstr(bytes->str, "fd4005") ? "200,9" : "48,5", NULL, &params, NULL);
    g_autofree char *verdicts = NULL;
    size_t invalid;
    const classay_status status = verify(&params, path, &verdicts, &invalid, error);
    if (status != CLASSAY_OK)
        return status;

    size_t lines = 0;
    size_t refusals = 0;
    for (const char *line = verdicts; *line; line = strchr(line, '\n') + 1, lines++)
        refusals += !g_str_has_prefix(line, "valid\n");
    g_assert_cmpuint(refusals, ==, invalid);
    if (strlen(bytes->str) == bytes->len)
        g_assert_cmpuint(lines, ==, check_lines(bytes->str));
    if (invalid > 0)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s: %s", path, verdicts);

    g_autoptr(GString) capitals = g_string_ascii_up(g_string_new(bytes->str));
    g_autofree char *again = NULL;
    g_assert_cmpint(verify(&params, put_other_file(capitals), &again, &invalid, NULL), ==,
                    CLASSAY_OK);
    g_assert_cmpstr(again, ==, verdicts);
    g_string_append(meaning, verdicts);
    return CLASSAY_OK;
}

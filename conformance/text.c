#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

number_text format_element(classay_type type, const void *array, size_t index)
{
    number_text out;
    const size_t room = sizeof out.text;
    if (type == CLASSAY_I32) {
        snprintf(out.text, room, "%" PRId32, ((const int32_t *)array)[index]);
    } else if (type == CLASSAY_U32) {
        snprintf(out.text, room, "%" PRIu32, ((const uint32_t *)array)[index]);
    } else if (type == CLASSAY_I64) {
        snprintf(out.text, room, "%" PRId64, ((const int64_t *)array)[index]);
    } else if (type == CLASSAY_U64) {
        snprintf(out.text, room, "%" PRIu64, ((const uint64_t *)array)[index]);
    } else {
        const double value = classay_load_real(type, array, index);
        snprintf(out.text, room, "%.*g", type == CLASSAY_F32 ? 9 : 17,
                 isnan(value) ? fabs(value) : value);
    }
    return out;
}

void append_elements(GString *text, const char *label, classay_type type, const void *array,
                     size_t count)
{
    g_string_append_printf(text, "%-20s", label);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, " %s", format_element(type, array, i).text);
    g_string_append_c(text, '\n');
}

unsigned index_of_name(const char *word, const char *const *names)
{
    unsigned index = 0;
    while (names[index] && strcmp(word, names[index]) != 0)
        index++;
    return index;
}

char *list_names(const char *const *names)
{
    GString *list = g_string_new(NULL);
    for (; *names; names++)
        g_string_append_printf(list, " %s", *names);
    return g_string_free(list, FALSE);
}

void add_words(GStrvBuilder *words, const char *const *list)
{
    for (; list && *list; list++)
        g_strv_builder_add(words, *list);
}

bool read_finite_float(const char *text, float *value)
{
    char *end;
    *value = (float)g_ascii_strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

size_t byte_order_mark_size(const char *text)
{
    return strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}

char *take_line(char **rest)
{
    char *line = *rest;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    return line;
}

GByteArray *hex_decode(const char *text)
{
    GByteArray *bytes = g_byte_array_new();
    for (; g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1]); text += 2) {
        const int value = g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]);
        g_byte_array_append(bytes, &(uint8_t){(uint8_t)value}, 1);
    }
    if (*text)
        g_clear_pointer(&bytes, g_byte_array_unref);
    return bytes;
}

void hex_append(GString *text, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_string_append_c(text, "0123456789abcdef"[bytes[i] / 16]);
        g_string_append_c(text, "0123456789abcdef"[bytes[i] % 16]);
    }
}

char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_new(NULL);
    for (char *place = valid; *place; place = g_utf8_next_char(place)) {
        const gunichar letter = g_utf8_get_char(place);
        const bool is_safe = letter == '\n' || letter == '\t' || g_unichar_isprint(letter);
        g_string_append_unichar(safe, is_safe ? letter : '?');
    }
    return g_string_free(safe, FALSE);
}

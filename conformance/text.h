/* Numbers and bytes as text, and text from outside made safe to show. */
#ifndef CLASSAY_TEXT_H
#define CLASSAY_TEXT_H

#include <classay/type.h>

#include <glib.h>

#include <stdint.h>

typedef struct {
    char text[32];
} number_text;

/* A real has enough digits to be read back to the same bits. */
number_text format_element(classay_type type, const void *array, size_t index);

/* Adds a line: the label, and `count` elements. */
void append_elements(GString *text, const char *label, classay_type type, const void *array,
                     size_t count);

/* Where a word is in a list that ends in NULL, or the list's length if it is not there. */
unsigned index_of_name(const char *word, const char *const *names);
char *list_names(const char *const *names); /* with a space before each, for g_free */

/* Adds the words up to the first NULL. The list itself may be NULL. */
void add_words(GStrvBuilder *words, const char *const *list);
#define ADD_WORDS(words, ...) add_words(words, (const char *[]){__VA_ARGS__, NULL})

/* Whether the text is wholly a finite number. It is read as a double and then rounded, as the
 * coursework does, which strtof would not always match. */
bool read_finite_float(const char *text, float *value);

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
size_t byte_order_mark_size(const char *text); /* 0 unless it starts with one */

/* Ends the first line of `rest` in place, at LF, CRLF or CR, and moves on. NULL at the end. */
char *take_line(char **rest);

/* Takes either case. Returns NULL unless the text is wholly pairs of hexadecimal digits. */
GByteArray *hex_decode(const char *text);
void hex_append(GString *text, const uint8_t *bytes, size_t count);

/* A copy in valid UTF-8, with "?" for what a terminal would obey or XML would refuse. */
char *printable(const char *text);

#endif

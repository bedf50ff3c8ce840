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

/* Takes either case. Returns NULL unless the text is wholly pairs of hexadecimal digits. */
GByteArray *hex_decode(const char *text);
void hex_append(GString *text, const uint8_t *bytes, size_t count);

/* A copy in valid UTF-8, with "?" for what a terminal would obey or XML would refuse. */
char *printable(const char *text);

#endif

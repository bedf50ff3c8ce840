#ifndef CLASSAY_MARKUP_H
#define CLASSAY_MARKUP_H

#include <glib.h>

#include <stdio.h>

/* Prints markup in which every argument stays text. */
G_GNUC_PRINTF(2, 3) static inline void print_markup(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fputs(markup, file);
}

#endif

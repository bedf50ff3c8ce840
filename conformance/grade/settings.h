/* Text in sections of KEY = VALUE lines, which remembers where each one stood. The first mistake
 * sticks, so readers check once. */
#ifndef CLASSAY_SETTINGS_H
#define CLASSAY_SETTINGS_H

#include <classay/status.h>

#include <glib.h>

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *key, *value;
    unsigned line;
    bool was_read;
} setting;

/* From "[KIND NAME]" on. The lines before any such heading have an empty kind. */
typedef struct {
    const char *kind, *name;
    unsigned line;
    GArray *settings;
    GPtrArray *asked_for; /* keys, for the message about an unknown one */
    struct settings_file *file;
} section;

typedef struct settings_file {
    const char *path;
    char *text; /* which all other strings point into */
    GPtrArray *sections;
    classay_error error;
} settings_file;

/* `text` is UTF-8. */
void settings_parse(settings_file *file, const char *path, const char *text);
void settings_clear(settings_file *file);
G_GNUC_PRINTF(3, 4)
void settings_refuse(settings_file *file, unsigned line, const char *format, ...);

/* The next line with this key after `previous`, or the first if that is NULL. */
const setting *section_next(section *self, const char *key, const setting *previous);

/* For a key that may stand only once. These give NULL or `usual` if it is not there. */
const setting *section_only(section *self, const char *key);
double section_real(section *self, const char *key, double usual, double least, double most);
uint64_t section_count(section *self, const char *key, uint64_t usual, uint64_t most);
unsigned section_choice(section *self, const char *key, const char *const *names, unsigned usual);

double setting_real(section *self, const setting *from, const char *word, double least,
                    double most);

/* A line that was never read is a mistake. */
void section_finish(section *self);

/* Adds the section to a text, without comments. */
void section_append(const section *self, GString *text);

#endif

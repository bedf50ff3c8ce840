#include "settings.h"

#include "text.h"

#include <inttypes.h>

void settings_refuse(settings_file *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (file->error.status == CLASSAY_OK)
        classay_set_error(&file->error, CLASSAY_BAD_ARGUMENT, "%s:%u: %s", file->path, line,
                          message);
}

static void free_section(void *stored)
{
    section *self = stored;
    g_array_unref(self->settings);
    g_ptr_array_unref(self->asked_for);
    g_free(self);
}

static void add_section(settings_file *file, const char *kind, const char *name, unsigned line)
{
    const section made = {
        kind, name, line, g_array_new(FALSE, FALSE, sizeof(setting)), g_ptr_array_new(), file};
    g_ptr_array_add(file->sections, g_memdup2(&made, sizeof made));
}

/* A "#" starts a comment where a shell would take it for one. */
static void cut_comment(char *line)
{
    char quote = 0;
    for (char *place = line; *place; place++) {
        if (!quote && *place == '#' && (place == line || g_ascii_isspace(place[-1]))) {
            *place = '\0';
            return;
        }
        if (*place == quote)
            quote = 0;
        else if (!quote && (*place == '"' || *place == '\'') && strchr(place + 1, *place))
            quote = *place;
    }
}

/* Text that is copied from a web page has these. A shell would take them for letters. */
static void refuse_odd_spaces(settings_file *file, char *line, unsigned number)
{
    size_t column = 1;
    for (; *line; line = g_utf8_next_char(line), column++)
        if (g_utf8_get_char(line) > 0x7f && g_unichar_isspace(g_utf8_get_char(line)))
            settings_refuse(
                file, number,
                "character %zu is U+%04X, which only looks like a space; type a plain one", column,
                g_utf8_get_char(line));
}

static void parse_line(settings_file *file, char *line, unsigned number)
{
    cut_comment(line);
    refuse_odd_spaces(file, line, number);
    if (!*g_strstrip(line))
        return;
    char *equals = strchr(line, '=');
    if (*line == '[' && g_str_has_suffix(line, "]")) {
        line[strlen(line) - 1] = '\0';
        char *kind = g_strstrip(line + 1);
        char *name = kind + strcspn(kind, " \t");
        if (*name)
            *name++ = '\0';
        add_section(file, kind, g_strdelimit(g_strchug(name), "\t", ' '), number);
    } else if (*line != '[' && equals) {
        *equals = '\0';
        const setting found = {g_strchomp(line), g_strchug(equals + 1), number, false};
        const section *current = file->sections->pdata[file->sections->len - 1];
        g_array_append_val(current->settings, found);
    } else {
        settings_refuse(file, number, "\"%.60s\" is neither KEY = VALUE nor a [heading]", line);
    }
}

void settings_parse(settings_file *file, const char *path, const char *text)
{
    *file =
        (settings_file){path, g_strdup(text), g_ptr_array_new_with_free_func(free_section), {0}};
    add_section(file, "", "", 1);
    unsigned number = 1;
    for (char *rest = file->text, *line; (line = take_line(&rest));)
        parse_line(file, line, number++);
}

void settings_clear(settings_file *file)
{
    g_clear_pointer(&file->sections, g_ptr_array_unref);
    g_clear_pointer(&file->text, g_free);
}

const setting *section_next(section *self, const char *key, const setting *previous)
{
    if (!g_ptr_array_find_with_equal_func(self->asked_for, key, g_str_equal, NULL))
        g_ptr_array_add(self->asked_for, GSIZE_TO_POINTER(g_intern_static_string(key)));
    const ptrdiff_t next = previous ? previous + 1 - &g_array_index(self->settings, setting, 0) : 0;
    for (guint i = (guint)next; i < self->settings->len; i++) {
        setting *found = &g_array_index(self->settings, setting, i);
        if (g_ascii_strcasecmp(found->key, key) == 0) {
            found->was_read = true;
            return found;
        }
    }
    return NULL;
}

const setting *section_only(section *self, const char *key)
{
    const setting *first = section_next(self, key, NULL);
    const setting *second = first ? section_next(self, key, first) : NULL;
    if (second)
        settings_refuse(self->file, second->line, "%s was given already, in line %u", key,
                        first->line);
    if (first && !*first->value)
        settings_refuse(self->file, first->line, "%s has no value", key);
    return first;
}

double setting_real(section *self, const setting *from, const char *word, double least, double most)
{
    char *end;
    const double value = g_ascii_strtod(word, &end);
    if (end != word && !*end && value >= least && value <= most)
        return value;
    settings_refuse(self->file, from->line, "%s must be a number from %g to %g, not \"%.40s\"%s",
                    from->key, least, most, word, *end == ',' ? "; write no commas" : "");
    return least;
}

double section_real(section *self, const char *key, double usual, double least, double most)
{
    const setting *found = section_only(self, key);
    return found ? setting_real(self, found, found->value, least, most) : usual;
}

uint64_t section_count(section *self, const char *key, uint64_t usual, uint64_t most)
{
    const setting *found = section_only(self, key);
    guint64 value = usual;
    if (found && !g_ascii_string_to_unsigned(found->value, 10, 1, most, &value, NULL))
        settings_refuse(self->file, found->line,
                        "%s must be a whole number from 1 to %" PRIu64 ", not \"%.40s\"", key, most,
                        found->value);
    return value;
}

unsigned section_choice(section *self, const char *key, const char *const *names, unsigned usual)
{
    const setting *found = section_only(self, key);
    if (!found)
        return usual;
    g_autofree char *word = g_ascii_strdown(found->value, -1);
    const unsigned index = index_of_name(word, names);
    if (names[index])
        return index;
    g_autofree char *choices = list_names(names);
    settings_refuse(self->file, found->line, "%s must be one of%s, not \"%.40s\"", key, choices,
                    found->value);
    return usual;
}

void section_finish(section *self)
{
    g_ptr_array_add(self->asked_for, NULL);
    g_autofree char *known = list_names((const char *const *)self->asked_for->pdata);
    g_ptr_array_remove(self->asked_for, NULL);
    for (guint i = 0; i < self->settings->len; i++) {
        const setting *found = &g_array_index(self->settings, setting, i);
        const section *top = self->file->sections->pdata[0];
        if (!found->was_read && self != top &&
            g_ptr_array_find_with_equal_func(top->asked_for, found->key, g_str_equal, NULL))
            settings_refuse(self->file, found->line, "%s belongs above the first heading",
                            found->key);
        else if (!found->was_read)
            settings_refuse(self->file, found->line, "\"%.40s\" is no setting here; there are%s",
                            found->key, known);
    }
}

void section_append(const section *self, GString *text)
{
    if (*self->kind)
        g_string_append_printf(text, "\n[%s %s]\n", self->kind, self->name);
    for (guint i = 0; i < self->settings->len; i++) {
        const setting *line = &g_array_index(self->settings, setting, i);
        const char *space = *line->value == '#' ? "" : " "; /* which would start a comment */
        g_string_append_printf(text, "%s =%s%s\n", line->key, space, line->value);
    }
}

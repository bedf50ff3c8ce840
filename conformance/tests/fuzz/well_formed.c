#include "well_formed.h"

#include "text.h"

static char *render(report_writer *writer, const json_t *subject)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    writer(file, subject);
    fclose(file);
    g_assert_true(g_utf8_validate_len(text, size, NULL));
    return text;
}

char *check_text(report_writer *writer, const json_t *subject)
{
    char *text = render(writer, subject);
    g_autofree char *safe = printable(text);
    g_assert_cmpstr(text, ==, safe);
    return text;
}

void check_json(report_writer *writer, const json_t *subject)
{
    g_autofree char *text = render(writer, subject);
    json_auto_t *again = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    g_assert_true(json_is_object(again));
}

#define TAG "/?[a-z][a-z0-9]*(?: [\\w-]+(?:=\"[^\"<>]*\")?)* ?/?>"
#define STRAY_BRACKET "<(?!" TAG "|!DOCTYPE html>)"
#define STRAY_AMPERSAND "&(?!#?\\w+;)"
#define NO_NUMBER " (?:c?[xy]|d|points|value)=\"[^\"]*(?:nan|inf)"

void check_html(report_writer *writer, const json_t *subject)
{
    static GRegex *faults;
    if (!faults)
        faults = g_regex_new("(?:" STRAY_BRACKET "|" STRAY_AMPERSAND "|" NO_NUMBER ").{0,80}",
                             G_REGEX_RAW, 0, NULL);
    g_autofree char *text = check_text(writer, subject);
    g_autoptr(GMatchInfo) found = NULL;
    if (g_regex_match(faults, text, 0, &found))
        g_error("the page has %s", g_match_info_fetch(found, 0));
    g_assert_true(g_str_has_suffix(text, "</html>\n"));
}

void check_csv(report_writer *writer, const json_t *subject)
{
    g_autofree char *text = check_text(writer, subject);
    size_t commas_a_row = 0;
    size_t commas = 0;
    bool is_quoted = false;
    for (const char *place = text; *place; place++) {
        is_quoted ^= *place == '"';
        commas += !is_quoted && *place == ',';
        if (is_quoted || *place != '\n')
            continue;
        commas_a_row = commas_a_row ? commas_a_row : commas;
        g_assert_cmpuint(commas, ==, commas_a_row);
        commas = 0;
    }
    g_assert_false(is_quoted);
}

typedef struct {
    const char *name;
    size_t count;
} tally;

static void count_element(GMarkupParseContext *context, const char *name, const char **keys,
                          const char **values, void *user, GError **failure)
{
    tally *wanted = user;
    wanted->count += strcmp(name, wanted->name) == 0;
}

size_t check_xml(report_writer *writer, const json_t *subject, const char *element)
{
    g_autofree char *text = check_text(writer, subject);
    tally wanted = {element, 0};
    static const GMarkupParser counter = {.start_element = count_element};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&counter, 0, &wanted, NULL);
    g_autoptr(GError) failure = NULL;
    if (g_markup_parse_context_parse(parser, text, -1, &failure))
        g_markup_parse_context_end_parse(parser, &failure);
    g_assert_no_error(failure);
    return wanted.count;
}

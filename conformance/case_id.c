#include "case_id.h"

#include "text.h"

#include <inttypes.h>

void case_id_refuse(case_id *id, const char *format, ...)
{
    if (id->error.status != CLASSAY_OK)
        return;
    id->error.status = CLASSAY_BAD_ARGUMENT;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(id->error.message, sizeof id->error.message, format, arguments);
    va_end(arguments);
}

void case_id_parse(case_id *id, const char *text)
{
    g_autofree char *input_part = g_strndup(text, strcspn(text, "@"));
    g_auto(GStrv) parts = g_strsplit(input_part, "/", 3);
    const bool is_whole = g_strv_length(parts) == 3 && g_utf8_validate(text, -1, NULL);
    *id = (case_id){
        .algorithm = g_strdup(is_whole ? parts[0] : ""),
        .flavour = g_strdup(is_whole ? parts[1] : ""),
        .unread = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    if (!is_whole) {
        case_id_refuse(id, "a case id reads like dot/sdot/n=1000, and a glob like 'dot/*'");
        return;
    }
    g_auto(GStrv) settings = g_strsplit(parts[2], ",", 0);
    for (char **setting = settings; *setting; setting++) {
        const size_t length = strcspn(*setting, "=");
        if (!(*setting)[length])
            case_id_refuse(id, "\"%s\" is not KEY=VALUE", *setting);
        else if (!g_hash_table_insert(id->unread, g_strndup(*setting, length),
                                      g_strdup(*setting + length + 1)))
            case_id_refuse(id, "%.*s is given twice", (int)length, *setting);
    }
}

classay_status case_id_finish(case_id *id, classay_error *error)
{
    GHashTableIter settings;
    void *key;
    g_hash_table_iter_init(&settings, id->unread);
    if (g_hash_table_iter_next(&settings, &key, NULL))
        case_id_refuse(id, "%s has no setting \"%s\"", id->algorithm, (const char *)key);
    g_hash_table_unref(id->unread);
    g_free(id->algorithm);
    g_free(id->flavour);
    if (id->error.status != CLASSAY_OK)
        *error = id->error;
    return id->error.status;
}

char *case_text(case_id *id, const char *key)
{
    char *value = g_strdup(g_hash_table_lookup(id->unread, key));
    g_hash_table_remove(id->unread, key);
    return value;
}

bool case_read_integer(const char *text, int64_t *value)
{
    if (!g_str_has_prefix(text, "2^"))
        return g_ascii_string_to_signed(text, 10, -INT64_MAX, INT64_MAX, value, NULL);
    char *rest;
    const uint64_t exponent = g_ascii_strtoull(text + 2, &rest, 10);
    int64_t addend = 0;
    if (!g_ascii_isdigit(text[2]) || exponent > 62 ||
        (*rest && !g_ascii_string_to_signed(rest, 10, INT32_MIN, INT32_MAX, &addend, NULL)))
        return false;
    *value = (INT64_C(1) << exponent) + addend;
    return true;
}

int64_t case_integer(case_id *id, const char *key, int64_t usual, int64_t least, int64_t most)
{
    g_autofree char *text = case_text(id, key);
    int64_t value = usual;
    if (!text || (case_read_integer(text, &value) && value >= least && value <= most))
        return value;
    case_id_refuse(id, "%s must be an integer from %" PRId64 " to %" PRId64, key, least, most);
    return usual;
}

float case_real(case_id *id, const char *key, float usual)
{
    g_autofree char *text = case_text(id, key);
    float value = usual;
    if (text && !read_finite_float(text, &value))
        case_id_refuse(id, "%s must be a finite number", key);
    return value;
}

unsigned case_name(case_id *id, const char *word, const char *const *names)
{
    const unsigned index = index_of_name(word, names);
    if (names[index])
        return index;
    g_autofree char *choices = list_names(names);
    case_id_refuse(id, "\"%s\" is not one of%s", word, choices);
    return 0;
}

unsigned case_choice(case_id *id, const char *key, const char *const *names, unsigned usual)
{
    g_autofree char *text = case_text(id, key);
    return text ? case_name(id, text, names) : usual;
}

const char *case_variant(const char *text)
{
    const char *at = strchr(text, '@');
    return at ? at + 1 : "";
}

char *case_algorithm(const char *text)
{
    return g_strndup(text, strcspn(text, "/"));
}

#include "mutate.h"

#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-.^_"

static const char *const awkward_words[] = {"0",
                                            "1",
                                            "-1",
                                            "-0.0",
                                            "2.5",
                                            "1e-320",
                                            "1e-30",
                                            "1e30",
                                            "1.7e308",
                                            "-1.7e308",
                                            "nan",
                                            "2^62",
                                            "32768",
                                            "1073741824",
                                            "4294967295",
                                            "4294967296",
                                            "9223372036854775807",
                                            "-9223372036854775808",
                                            "18446744073709551616",
                                            "null",
                                            "true",
                                            "[]",
                                            "{}",
                                            "\"\"",
                                            "{1|2}",
                                            "*",
                                            "#",
                                            "'",
                                            "<&>",
                                            "\\\"",
                                            "\\n",
                                            "\\u001b",
                                            "\\uffff",
                                            "\xc2\xa0",
                                            "\xef\xbb\xbf",
                                            "\r"};

typedef struct {
    size_t start, length;
} span;

static bool is_in_word(char byte)
{
    return byte && strchr(WORD, byte);
}

static bool is_in_line(char byte)
{
    return byte != '\n';
}

static span choose_run(const GString *bytes, bool (*belongs)(char), random_source *source)
{
    size_t start = random_below(source, bytes->len + 1);
    while (start < bytes->len && !belongs(bytes->str[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(bytes->str[start - 1]))
        start--;
    while (end < bytes->len && belongs(bytes->str[end]))
        end++;
    return (span){start, end - start};
}

static void replace(GString *bytes, span old, const char *with, size_t length)
{
    g_autofree char *copy = g_memdup2(with, length + 1); /* `with` may lie in `bytes` */
    g_string_erase(bytes, (gssize)old.start, (gssize)old.length);
    g_string_insert_len(bytes, (gssize)old.start, copy, (gssize)length);
}

void mutate(GString *bytes, random_source *source)
{
    bool (*belongs)(char) = random_below(source, 3) ? is_in_word : is_in_line;
    const span run = choose_run(bytes, belongs, source);
    const span other = choose_run(bytes, belongs, source);
    const size_t place = random_below(source, bytes->len + 1);
    const char *word = awkward_words[random_below(source, G_N_ELEMENTS(awkward_words))];
    switch (random_below(source, 10)) {
    case 0:
        g_string_truncate(bytes, place);
        break;
    case 1:
        g_string_overwrite_len(bytes, place, &(char){(char)random_bits(source)}, 1);
        break;
    case 2:
        g_string_insert(bytes, (gssize)place, word);
        break;
    case 3:
        replace(bytes, run, "", 0);
        break;
    case 4:
    case 5:
        replace(bytes, run, bytes->str + other.start, other.length);
        break;
    default:
        replace(bytes, run, word, strlen(word));
    }
}

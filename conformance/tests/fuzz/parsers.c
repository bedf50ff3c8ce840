#include "parsers.h"

#include "text.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct parser {
    const char *name;
    parser_check *check;
    bool has_lines, names_its_file;
} parsers[] = {
    {"baseline", fuzz_baseline, true, true}, {"case_id", fuzz_case_id, false, false},
    {"grades", fuzz_grades, true, true},     {"headers", fuzz_headers, true, true},
    {"npy", fuzz_npy, false, true},          {"results", fuzz_results, true, true},
    {"rubric", fuzz_rubric, true, true},     {"vectors", fuzz_vectors, true, true},
    {"world", fuzz_world, true, false},
};

static const struct parser *chosen;
static char *folder, *input_path, *other_path;

static void remove_folder(void)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

/* GLib would go on after a warning, and end an error with a signal that libFuzzer misses. */
static void abort_with(const char *domain, GLogLevelFlags level, const char *message, void *user)
{
    fprintf(stderr, "%s\n", message);
    abort();
}

const char *choose_parser(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++)
        if (g_strcmp0(name, parsers[i].name) == 0)
            chosen = &parsers[i];
    g_assert_nonnull(chosen);
    g_log_set_default_handler(abort_with, NULL);
    folder = g_dir_make_tmp("classay-fuzz-XXXXXX", NULL);
    g_assert_nonnull(folder);
    atexit(remove_folder);
    other_path = g_build_filename(folder, "other", NULL);
    return input_path = g_build_filename(folder, "input.json", NULL);
}

/* Replacing or emptying a file would make some file systems write it to the disk. */
static const char *put_file(const char *path, const GString *bytes)
{
    const int file = open(path, O_WRONLY | O_CREAT, 0600);
    g_assert_cmpint(write(file, bytes->str, bytes->len), ==, (gssize)bytes->len);
    g_assert_no_errno(ftruncate(file, (off_t)bytes->len));
    close(file);
    return path;
}

const char *put_other_file(const GString *bytes)
{
    return put_file(other_path, bytes);
}

/* With a byte-order mark, CRLF, tabs, blank lines and no last newline. */
static GString *retype(const GString *clean)
{
    GString *text = g_string_new(BYTE_ORDER_MARK "\r\n");
    for (size_t i = 0; i < clean->len; i++) {
        if (clean->str[i] != '\n')
            g_string_append_c(text, clean->str[i]);
        else if (i + 1 < clean->len)
            g_string_append(text, "\t\r\n\r\n\t");
    }
    return text;
}

bool parser_accepts(const GString *bytes)
{
    classay_error error = {0};
    g_autoptr(GString) meaning = g_string_new(NULL);
    if (chosen->check(put_file(input_path, bytes), bytes, meaning, &error) != CLASSAY_OK) {
        g_assert_cmpint(error.status, !=, CLASSAY_OK);
        g_assert_cmpstr(error.message, !=, "");
        g_assert_true(!chosen->names_its_file || strstr(error.message, folder));
        return false;
    }
    if (chosen->has_lines && !strstr(bytes->str, "HPCEHeatWorldV0Binary") &&
        !strstr(bytes->str, BYTE_ORDER_MARK)) {
        g_autoptr(GString) retyped = retype(bytes);
        g_autoptr(GString) again = g_string_new(NULL);
        if (chosen->check(put_file(input_path, retyped), retyped, again, &error) != CLASSAY_OK)
            g_error("refused once it is retyped: %s", error.message);
        g_assert_cmpstr(again->str, ==, meaning->str);
    }
    return true;
}

equihash_vectors *built_in_vectors(void)
{
    static equihash_vectors vectors;
    if (!vectors.all)
        g_assert_cmpint(equihash_vectors_load(&vectors, NULL, NULL), ==, CLASSAY_OK);
    return &vectors;
}

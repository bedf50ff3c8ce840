#include "files.h"

#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static classay_status io_failure(const char *action, const char *path, classay_error *error)
{
    return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "cannot %s %s: %s", action, path,
                        g_strerror(errno));
}

static classay_status refuse_size(const char *path, size_t most_bytes, classay_error *error)
{
    g_autofree char *limit = most_bytes >> 20 ? g_strdup_printf("%zu MiB", most_bytes >> 20)
                                              : g_strdup_printf("%zu KiB", most_bytes >> 10);
    return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s is past the limit of %s", path, limit);
}

/* Stops early at a NUL, since no text has one. */
static classay_status read_bytes(FILE *file, const char *path, size_t most_bytes, char **bytes,
                                 size_t *size, classay_error *error)
{
    struct stat about;
    if (fstat(fileno(file), &about) == 0 && (size_t)about.st_size > most_bytes)
        return refuse_size(path, most_bytes, error);
    for (bool has_more = true; has_more;) {
        const size_t wanted = MIN(*size / 4 + BUFSIZ, most_bytes + 1 - *size);
        char *larger = g_try_realloc(*bytes, *size + wanted + 1);
        if (!larger)
            return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "no memory to read %s", path);
        *bytes = larger;
        const size_t got = fread(larger + *size, 1, wanted, file);
        has_more = got == wanted && !memchr(larger + *size, '\0', got);
        larger[ *size += got] = '\0';
        if (*size > most_bytes)
            return refuse_size(path, most_bytes, error);
    }
    return ferror(file) ? io_failure("read", path, error) : CLASSAY_OK;
}

static size_t line_number_at(const char *text, const char *place)
{
    size_t number = 1;
    for (; text < place; text++)
        number += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return number;
}

classay_status read_text_up_to(size_t most_bytes, const char *path, char **text,
                               classay_error *error)
{
    *text = NULL;
    FILE *file = fopen(path, "rb");
    if (!file)
        return io_failure("read", path, error);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    const classay_status status = read_bytes(file, path, most_bytes, &bytes, &size, error);
    fclose(file);
    if (status != CLASSAY_OK)
        return status;

    const char *fault;
    if (!g_utf8_validate_len(bytes, size, &fault))
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "%s:%zu: byte 0x%02x is not UTF-8 text; if the file is UTF-16 or "
                            "another encoding, save it as UTF-8",
                            path, line_number_at(bytes, fault), (unsigned char)*fault);
    const size_t mark = byte_order_mark_size(bytes);
    memmove(bytes, bytes + mark, size + 1 - mark);
    *text = g_steal_pointer(&bytes);
    return CLASSAY_OK;
}

classay_status read_text_file(const char *path, char **text, classay_error *error)
{
    return read_text_up_to(MAX_TEXT_FILE_BYTES, path, text, error);
}

classay_status parse_json(const char *text, const char *path, json_t **document,
                          classay_error *error)
{
    json_error_t fault;
    *document = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (!*document && !*fault.text) /* which is all that Jansson says of it */
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "no memory to read %s", path);
    if (!*document)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s:%d:%d: not valid JSON: %s", path,
                            fault.line, fault.column, fault.text);
    return CLASSAY_OK;
}

classay_status read_json_file(const char *path, json_t **document, classay_error *error)
{
    g_autofree char *text = NULL;
    const classay_status status = read_text_file(path, &text, error);
    return status == CLASSAY_OK ? parse_json(text, path, document, error) : status;
}

char *resolve_path(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    char *whole = realpath(path, NULL);
    char *parent = realpath(directory, NULL);
    char *resolved = whole || !parent ? g_canonicalize_filename(whole ? whole : path, NULL)
                                      : g_build_filename(parent, name, NULL);
    free(whole);
    free(parent);
    return resolved;
}

/* Or -1. Whoever opened it has decided whether to keep what the file behind it held. */
static int descriptor_named(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    return g_regex_match_simple("^/(dev|proc/self)/fd/\\d{1,9}$", path, G_REGEX_RAW, 0)
               ? (int)g_ascii_strtoll(strrchr(path, '/') + 1, NULL, 10)
               : -1;
}

classay_status output_open(output_file *file, const char *path, classay_error *error)
{
    *file = (output_file){0};
    struct stat old;
    const gboolean exists = stat(path, &old) == 0;
    const int inherited = descriptor_named(path);
    if (inherited >= 0) {
        file->is_stdout = inherited == STDOUT_FILENO;
        file->path = g_strdup(file->is_stdout ? "the standard output" : path);
        file->stream = fdopen(fcntl(inherited, F_DUPFD_CLOEXEC, 0), "wb");
    } else if (exists ? !S_ISREG(old.st_mode) : g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
        file->path = g_strdup(path);
        file->stream = fopen(path, "wbe");
    } else if (*path && (!exists || access(path, W_OK) == 0)) {
        /* The draft lies beside the file that a link leads to, and takes its permissions. */
        file->path = resolve_path(path);
        g_autofree char *directory = g_path_get_dirname(file->path);
        char *draft = g_build_filename(directory, ".classay-XXXXXX", NULL);
        const int descriptor =
            g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, exists ? (int)(old.st_mode & 0777) : 0666);
        if (descriptor >= 0) {
            file->draft = g_steal_pointer(&draft);
            file->stream = fdopen(descriptor, "wb");
        }
        g_free(draft);
    }
    return file->stream ? CLASSAY_OK : io_failure("write", path, error);
}

classay_status outputs_open(output_file *files, const char *const *paths, size_t count,
                            classay_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (paths[i] && output_open(&files[i], paths[i], error) != CLASSAY_OK)
            return CLASSAY_IO_ERROR;
        for (size_t j = 0; j < i && (files[i].draft || files[i].is_stdout); j++)
            if (g_strcmp0(files[i].path, files[j].path) == 0)
                return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "two outputs would both go to %s",
                                    files[i].path);
    }
    return CLASSAY_OK;
}

classay_status check_not_an_input(const char *output, const char *input, classay_error *error)
{
    struct stat a;
    struct stat b;
    if (output && input && stat(output, &a) == 0 && stat(input, &b) == 0 && S_ISREG(a.st_mode) &&
        a.st_dev == b.st_dev && a.st_ino == b.st_ino)
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT,
                            "%s is an input, so it is not written over", output);
    return CLASSAY_OK;
}

classay_status output_close(output_file *file, classay_error *error)
{
    FILE *stream = g_steal_pointer(&file->stream);
    if (!stream)
        return CLASSAY_OK;
    const bool had_failed = ferror(stream);
    return fclose(stream) != 0 || had_failed ? io_failure("write", file->path, error) : CLASSAY_OK;
}

classay_status output_publish(output_file *file, classay_error *error)
{
    const classay_status status = output_close(file, error);
    if (status != CLASSAY_OK || !file->draft)
        return status;
    if (rename(file->draft, file->path) != 0)
        return io_failure("write", file->path, error);
    g_clear_pointer(&file->draft, g_free);
    return CLASSAY_OK;
}

classay_status make_folder(const char *path, int mode, classay_error *error)
{
    return g_mkdir_with_parents(path, mode) == 0 ? CLASSAY_OK : io_failure("make", path, error);
}

void output_clear(output_file *file)
{
    g_clear_pointer(&file->stream, fclose);
    if (file->draft)
        unlink(file->draft);
    g_clear_pointer(&file->draft, g_free);
    g_clear_pointer(&file->path, g_free);
}

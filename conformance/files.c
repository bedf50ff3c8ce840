#include "files.h"

#include <glib.h>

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

classay_status read_text_file(const char *path, char **text, classay_error *error)
{
    *text = NULL;
    FILE *file = fopen(path, "rb");
    if (!file)
        return io_failure("read", path, error);
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[1 << 16];
    for (size_t got;
         bytes->len <= MAX_TEXT_FILE_BYTES && (got = fread(block, 1, sizeof block, file));)
        g_string_append_len(bytes, block, (gssize)got);
    const classay_status status = ferror(file) ? io_failure("read", path, error) : CLASSAY_OK;
    fclose(file);
    if (status != CLASSAY_OK)
        return status;

    if (bytes->len > MAX_TEXT_FILE_BYTES)
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE, "%s is past the limit of %d MiB", path,
                            MAX_TEXT_FILE_BYTES >> 20);
    if (!g_utf8_validate_len(bytes->str, bytes->len, NULL))
        return CLASSAY_FAIL(error, CLASSAY_BAD_FILE,
                            "%s is not UTF-8 text; if it is UTF-16 or another encoding, save it as "
                            "UTF-8",
                            path);
    *text = g_strdup(bytes->str + (g_str_has_prefix(bytes->str, "\xef\xbb\xbf") ? 3 : 0));
    return CLASSAY_OK;
}

classay_status parse_json(const char *text, const char *path, json_t **document,
                          classay_error *error)
{
    json_error_t fault;
    *document = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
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

classay_status output_open(output_file *file, const char *path, classay_error *error)
{
    *file = (output_file){0};
    struct stat old;
    const gboolean exists = stat(path, &old) == 0;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        file->path = g_strdup("the standard output");
        file->is_stdout = true;
        file->stream = fdopen(dup(STDOUT_FILENO), "wb");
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
    return stream && (ferror(stream) | fclose(stream)) ? io_failure("write", file->path, error)
                                                       : CLASSAY_OK;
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
